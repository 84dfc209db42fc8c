"""Whole games, move by move, with the standings after every turn."""

import pytest

from engine import Phase, apply, parse_action, standings
from engine.events import PhaseEnded
from engine.state import Ending, Result
from tests.engine.transcript import FILES, NAMES, chance_for, opening, read_turns

ROW = "| {:5} | {:6} | {:>4} | {:>6} | {:>6} | {:>6} | {:>6} | {:>5} | {:30} |"
HEADING = ROW.format(
    "place", "player", "cash", "income", "shares", "engine", "oxygen", "score", "climbers"
)


def table(state):
    return [HEADING, *(row(state, standing) for standing in standings(state))]


def row(state, standing):
    player = state.players[standing.seat]
    figures = (f"${player.cash}", player.income, player.shares, player.engine, player.oxygen)
    climbers = ", ".join(
        state.board.name_of(climber.at) + "*" * climber.summited
        for climber in player.climbers
        if climber.at
    )
    name = NAMES[standing.seat]
    return ROW.format(standing.place, name, *figures, standing.score.total, climbers or "out")


@pytest.mark.parametrize("players", FILES, ids=FILES.get)
def test_a_whole_game_has_the_standings_that_its_transcript_gives(players):
    state, chance = opening(players), chance_for(players)

    for number, turn in enumerate(read_turns(players), start=1):
        for seat, text in turn.moves:
            assert state.turn == number, text
            state, events = apply(state, seat, parse_action(text, state), chance)
        ends = [event.position for event in events if isinstance(event, PhaseEnded)]
        [close] = [position for position in ends if position.phase is Phase.CLOSE]
        assert table(close.on(state.board)) == turn.standings, f"after turn {number}"

    winner = standings(state)[0]
    assert state.result == Result(Ending.FINISHED, winner.seat)
    assert winner.summited == winner.home == 2
