from collections import defaultdict
from datetime import timedelta

import pytest

from engine import Phase
from engine.computer import choose
from tests.bot.club import labels_of
from tests.bot.thumb import Thumb


@pytest.mark.long
async def test_a_whole_game_with_buttons_and_menus_alone(club):
    ann, bo, *_ = club.people
    await club.say(ann, "game new")
    await club.tap(bo, club.prompt, "Join")
    with club.sealed("thumbs"):
        await club.tap(ann, club.prompt, "Start")

    most_taps = defaultdict(int)
    while not (state := await club.state()).result:
        club.now += timedelta(minutes=1)
        thumb = Thumb(club, await club.due())
        kind = await thumb.decide(state, choose(state).move)
        assert thumb.screen.content.startswith("✓"), thumb.screen.content
        most_taps[kind] = max(most_taps[kind], thumb.taps)

    assert state.result.winner in state.finishers
    for phase in (Phase.SHARES, Phase.AUCTION, Phase.ACTIONS, Phase.CLIMBERS, Phase.BUILD):
        assert most_taps[phase] == 1
    assert most_taps["a link"] == 2
    assert most_taps["other track"] <= 6
    assert 1 <= most_taps[Phase.MOVE] <= 3
    assert [label for post in club.posts for label in labels_of(post)] == [
        "Review the game",
        "Rematch",
    ]
    assert "Summit routes +2" in club.story
    assert club.pictures[-1] == "altitudes.png"
