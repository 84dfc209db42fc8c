import pytest

from tests.bench.waits import Planning, waits_per_turn

pytestmark = pytest.mark.long


async def test_plans_bring_a_four_player_turn_down_to_thirteen_waits(tmp_path):
    assert 10 < await waits_per_turn(tmp_path / "plans.db", seed=1, planning=Planning.OPENING) <= 13


async def test_with_planned_moves_too_it_needs_at_most_eight(tmp_path):
    assert 4 <= await waits_per_turn(tmp_path / "plans.db", seed=1, planning=Planning.MOVES) <= 8
