import asyncio

from bot.table.right_of_way import RightOfWay


async def test_background_work_waits_for_every_command_in_hand():
    road = RightOfWay()
    with road.taken():
        with road.taken():
            waiting = asyncio.create_task(road.give_way())
            await asyncio.sleep(0)
        await asyncio.sleep(0)
        assert not waiting.done()
    await asyncio.sleep(0)

    assert waiting.done()


async def test_a_command_that_never_ends_does_not_stop_background_work():
    road = RightOfWay()
    with road.taken():
        done, _ = await asyncio.wait([asyncio.create_task(road.give_way())], timeout=30)

    assert done
