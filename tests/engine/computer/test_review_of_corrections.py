"""How a turn went after a correction is nobody's doing."""

from engine import Phase
from tests.engine.computer.test_review import TO_BUILDING, decisions_screened, played, reviewed


def test_only_the_decisions_after_a_turns_last_correction_are_judged():
    builds = "build Khumbu F12 Icefall", "correct tile F10 0-3", "build Western Cwm E9 E8", "pass"
    positions, actions = played(*TO_BUILDING, *builds, "pass", "resign")

    decisions, _ = decisions_screened(positions, actions)

    assert [(each.state.phase, each.number) for each in decisions] == [(Phase.BUILD, 13)]


def test_a_player_ruined_by_a_correction_is_blamed_for_nothing():
    review = reviewed(*played(*TO_BUILDING, "correct cash 0 0"))

    assert review.chances[-1] == (0, 1)
    assert (review.mistakes_of(0), review.falls) == ([], ())
