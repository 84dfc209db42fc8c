import hashlib

import pytest

from engine import Phase


@pytest.mark.long
@pytest.mark.parametrize(("players", "board"), [(2, "everest"), (3, "short"), (4, "short")])
async def test_a_whole_game_by_slash_commands_with_a_restart_and_an_undo(club, players, board):
    await club.start(players, secret="whole", board=board)
    await club.play_until(lambda state: state.turn == 2 and state.phase is Phase.BUILD)
    await club.restart()

    before = await club.play_until(lambda state: state.turn == 3)
    await club.play("shares 1")
    await club.tap(club.moderator, await club.say(club.moderator, "admin undo"), "Undo")
    assert await club.state() == before

    end = await club.play_until(lambda state: state.result)

    assert end.result.winner in end.finishers
    assert f"🏆 **{club.people[end.result.winner].name}** wins Everest!" in club.story
    assert hashlib.sha256(b"whole").hexdigest() in club.story
    assert "The dice secret was `whole`." in club.story
    expected = ["turn-01-start.png"]
    for turn in range(1, end.turn + 1):
        phases = ["restored"] * (turn == 3) + ["shares", "auction", "actions"]
        phases += ["climbers"] * (turn == 1) + ["build", "move", "close"]
        expected += [f"turn-{turn:02}-{phase}.png" for phase in phases]
    boards = [name for name in club.pictures if name.startswith("turn-")]
    assert boards == [*expected, f"turn-{end.turn:02}-end.png"]
    assert "You are in" in (await club.say(club.spectator, "game new")).content
