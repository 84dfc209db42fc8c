"""Naming a move in the few characters that a control can carry."""

import re
from itertools import chain
from string import ascii_letters
from zlib import crc32

from engine.actions import Build, Deliver, Move, Path
from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.tiles import SHAPES, Tile, tile_of
from engine.board import Side
from engine.choices import offers
from engine.notation.loose.reading import read_typed
from engine.notation.names import unclear
from engine.notation.writing import notate
from engine.rules.move import trips
from engine.rules.paths import lays_for
from engine.state import Phase, State

_LONGEST_NOTATION = 60
_LINKS_TRIED = 50_000

_SIDES, _COLOURS = list(Side), list(Colour)
_CODE = re.compile(
    r"~(?:(?P<checksum>[0-9a-f]{1,8})"
    r"|(?P<side>[01])(?P<colour>[0-4]):(?P<cities>[A-Za-z]{2,52})"
    r"|(?P<tiles>(?:[A-Z]{1,2}[0-9]{1,2}=(?:[0-5]{2}){1,2}){1,3}))$"
)


def code_for(state: State, move: Move) -> str:
    """Names any legal move: a long build by its tiles, a long route by a letter for each city."""
    text = notate(move)
    match move:
        case Build(paths) if len(text) > _LONGEST_NOTATION:
            lays = lays_for(state, paths)
            return "~" + "".join(f"{lay.hex}={_digits(lay.tile)}" for lay in lays)
        case Deliver(side, colour, route) if len(text) > _LONGEST_NOTATION:
            letters = dict(zip(state.board.city_at, ascii_letters, strict=False))
            cities = "".join(letters[city] for city in route)
            return f"~{_SIDES.index(side)}{_COLOURS.index(colour)}:{cities}"
    return text


def read_move(text: str, state: State) -> Move:
    """The one move that a text means for the seat that is due, by a code at its end or in words.

    Raises `IllegalAction` if there is any doubt. A code or canonical text may give an illegal move.
    """
    found = _CODE.search(text)
    if found is None:
        return read_typed(text, state)
    move: Move | None
    if found["checksum"]:
        move = _with_checksum(state, found[0])
    elif found["tiles"]:
        move = _build_laying(state, found["tiles"])
    else:
        cities = dict(zip(ascii_letters, state.board.city_at, strict=False))
        route = tuple(cities.get(letter, "") for letter in found["cities"])
        side, colour = _SIDES[int(found["side"])], _COLOURS[int(found["colour"])]
        move = Deliver(side, colour, route) if all(route) else None
    if move is None:
        raise unclear("That choice is no longer on offer.")
    return move


def _with_checksum(state: State, code: str) -> Move | None:
    """An older menu may hold any route, not only the one now offered for its outcome."""
    journeys = trips(state) if state.phase is Phase.MOVE else {}
    others = (
        Deliver(side, colour, route)
        for (side, colour), trip in journeys.items()
        for route in trip.routes(_LINKS_TRIED // len(journeys))
    )
    moves = chain(offers(state).moves, others)
    return next((move for move in moves if _checksum(move) == code), None)


def _checksum(move: Move) -> str | None:
    """How the first release named a move that was too long for its notation."""
    text = notate(move)
    return f"~{crc32(text.encode()):x}" if len(text) > _LONGEST_NOTATION else None


def _digits(tile: Tile) -> str:
    return "".join(f"{one}{other}" for one, other in tile)


def _build_laying(state: State, code: str) -> Build | None:
    tiles: dict[Hex, Tile] = {
        place: tile_of((int(one), int(other)) for one, other in re.findall("(.)(.)", digits))
        for place, digits in re.findall("([A-Z]+[0-9]+)=([0-9]+)", code)
    }
    if not tiles.keys() <= state.board.ground or not SHAPES.keys() >= set(tiles.values()):
        return None
    network = state.network._replace(tiles={**state.tiles, **tiles})
    paths: list[Path] = []
    for place, tile in tiles.items():
        for track in (track for track in tile if track not in state.tiles.get(place, ())):
            trails = (network.follow(place, edge) for edge in track)
            back, ahead = sorted(trails, key=lambda trail: trail.city is None)
            if not back.city or not ahead.stop:
                return None
            path = (back.city, *reversed(back.hexes), place, *ahead.hexes, ahead.stop)
            if path not in paths and path[::-1] not in paths:
                paths.append(path)
    return Build(tuple(paths))
