"""The words for what a correction changed, before and after."""

from collections.abc import Sequence

from bot.table.messages.spans import Name, Words
from engine import Board, Hex, Tile
from engine.actions import Holding, MoveCube, SetClimber, SetHolding, SetTile
from engine.events import Corrected
from engine.text import listed


def what_changed(event: Corrected, board: Board, names: Sequence[Name]) -> Words:
    match event.change, event.reverse:
        case SetHolding(seat, holding, new), SetHolding(amount=old):
            unit = "$" if holding is Holding.CASH else ""
            goes = "go" if holding is Holding.SHARES else "goes"
            return names[seat], f"'s {holding} {goes} from {unit}{old} to {unit}{new}."
        case MoveCube(colour, start, end), _:
            start, end = (board.name_of(each) if each else "the bag" for each in (start, end))
            return f"A {colour} cube goes from {start} to {end}."
        case SetClimber() as now, SetClimber() as was:
            finish = " They no longer count as having finished." * event.undoes_finish
            return names[now.seat], f"'s {_climber(board, was, now)}.{finish}"
        case SetTile(place, tile), SetTile(tile=lifted):
            return _tile(board, place, lifted, tile), _links(board, event)
    raise AssertionError(f"No words for {event!r}")


def places_changed(event: Corrected) -> list[Hex]:
    """Where a piece went to, then where it came from."""
    match event.change, event.reverse:
        case MoveCube(_, start, end), _:
            return [place for place in (end, start) if place]
        case SetClimber(city=city), SetClimber(city=old):
            return list(dict.fromkeys((city, old)))
        case SetTile(place), _:
            return [place]
    return []


def _climber(board: Board, was: SetClimber, now: SetClimber) -> str:
    deeds = []
    if now.city != was.city:
        deeds.append(f"goes from {board.name_of(was.city)} to {board.name_of(now.city)}")
    if now.summited != was.summited:
        deeds.append(f"{'now' if now.summited else 'no longer'} counts as having summited")
    return f"{now.side.title()} climber {listed(deeds)}"


def _tile(board: Board, place: Hex, old: Tile, new: Tile) -> str:
    around = [board.name_of(each or "") for each in board.grid.neighbours[place]]
    was, now = (listed(f"{around[a]} to {around[b]}" for a, b in tile) for tile in (old, new))
    if not new:
        return f"The tile on {place}, joining {was}, goes back in the box."
    if not old:
        return f"{place} gets a tile joining {now}."
    return f"The tile on {place} now joins {now}, instead of {was}."


def _links(board: Board, event: Corrected) -> str:
    return "".join(
        f" {listed(map(board.name_of, link))} are {state} linked."
        for state, links in (("no longer", event.unlinked), ("now", event.linked))
        for link in links
    )
