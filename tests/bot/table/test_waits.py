from tests.bench.waits import waits_per_turn


async def test_plans_bring_a_four_player_turn_down_to_thirteen_waits(tmp_path):
    assert 10 < await waits_per_turn(tmp_path / "plans.db", seed=1, planning=True) <= 13
