import json
import re
from pathlib import Path

import pytest


@pytest.mark.long
def test_the_demo_plays_to_a_winner_and_saves_every_post_and_picture(everest):
    run = everest("demo", "--players", 2, "--seed", 3, "--out", "game")

    assert run.status == 0
    assert "wins Everest!" in run.out
    shown = re.findall(r"\]\((\S+\.png)\)", Path("game/channel.md").read_text(encoding="utf-8"))
    assert sorted(shown) == sorted(file.name for file in Path("game").glob("*.png"))
    export = json.loads(Path("game/game.json").read_bytes())
    assert export["state"]["result"]["ending"] == "finished"
    assert len(shown) >= 6 * export["state"]["turn"]
