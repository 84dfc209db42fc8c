"""Each picture in words, for those who cannot see it."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from textwrap import shorten
from typing import TYPE_CHECKING

from engine import Board, CityKind, Climber, Hex, Side, State, Terrain, standings
from engine.text import counted, listed
from render.changes import Changes
from render.seats import FIGURES, SeatLabel, figures_of, ranked, status_of, verdict

if TYPE_CHECKING:  # A process that draws boards has no use for the computer players.
    from engine.computer.review import Review

LONGEST_ALT = 1024

_LONGEST_NAME = 32
_MOST_CHANCES_TOLD = 12
_KINDS = {CityKind.BASE: "Base Camp", CityKind.SUMMIT: "Summit"}
_GROUNDS = {
    Terrain.DEATH_ZONE: "Death Zone",
    Terrain.IMPASSABLE: "rock",
    Terrain.ROUTE: "Summit route",
}


def describe_game(
    state: State, seats: Sequence[SeatLabel], caption: str, changes: Changes, side: Side | None
) -> str:
    names = [_name(seat) for seat in seats]
    view = f"Close view of {side.title()}" if side else f"The {_plain(state.board.name)} board"
    order = [standing.seat for standing in standings(state)] if state.result else state.order
    return _paragraph(
        [
            f"{view}: {caption}",
            verdict(state, names),
            *(_player(state, seat, seats[seat], side) for seat in order),
            *_news(state.board, names, changes),
            f"{counted(len(state.links), 'link')} built",
        ]
    )


def describe_close_up(
    state: State,
    seats: Sequence[SeatLabel],
    caption: str,
    changes: Changes,
    seat: int | None,
    cities: Iterable[Hex],
) -> str:
    return _paragraph(
        [
            f"Close-up: {caption}",
            "" if seat is None else _player(state, seat, seats[seat], None),
            *_news(state.board, [_name(each) for each in seats], changes),
            *(_city(state, seats, city) for city in cities),
        ]
    )


def describe_table(state: State, seats: Sequence[SeatLabel], caption: str) -> str:
    def row(seat: int) -> str:
        figures = zip(FIGURES, figures_of(state, seat), strict=True)
        facts = [*(f"{name.lower()} {figure}" for name, figure in figures), status_of(state, seat)]
        return f"{_name(seats[seat])} ({seats[seat].colour}): {', '.join(filter(None, facts))}"

    rows = (row(seat) for _, seat in ranked(state))
    return _paragraph(
        [f"The players, beside the {_plain(state.board.name)} board: {caption}", *rows]
    )


def describe_hex(state: State, seats: Sequence[SeatLabel], place: Hex) -> str:
    """A hex's city or label, and then its track, cubes and climbers."""
    board = state.board
    if place not in board.city_at:
        tile = state.tiles.get(place, ())
        ends = (map(board.name_of, _ends(state, place, track)) for track in tile)
        tracks = (f"Track from {one} to {other}" for one, other in ends)
        return _paragraph([describe_ground(board, place), *tracks])
    city, trails = board.city_at[place], state.trails_from(place)
    links = [board.name_of(trail.city) for trail in trails if trail.city]
    loose = [trail.hexes[-1] for trail in trails if not trail.city]
    cubes = [f"{count} {colour}" for colour, count in sorted(Counter(state.cubes[place]).items())]
    climbers = [
        f"{_name(label)}'s {climber.side.title()} climber{' (summited)' * climber.summited}"
        for label, player in zip(seats, state.players, strict=True)
        for climber in player.climbers
        if climber.at == place
    ]
    return _paragraph(
        [
            describe_ground(board, place),
            f"Track to {listed(dict.fromkeys(links))}" if links else "No link",
            f"Unfinished track to {listed(loose)}" if loose else "",
            *_summit_routes(state, seats, place),
            f"Cubes: {listed(cubes)}" if cubes else "No cubes",
            f"Here: {listed(climbers)}" if climbers else "",
            f"Takes {listed(state.accepts(place), 'or') or 'no cubes'}",
            f"{city.side.title()}, {city.feet:,} ft",
        ]
    )


def describe_ground(board: Board, place: Hex) -> str:
    """What is printed on a hex."""
    facts = [place, _GROUNDS.get(board.terrain[place])]
    if city := board.city_at.get(place):
        zone = "Death Zone" if place in board.death_zone else ""
        facts = [_plain(city.name), place, _KINDS.get(city.kind), zone]
    return ", ".join(filter(None, (*facts, _walls(board, place))))


def _walls(board: Board, place: Hex) -> str:
    beyond = listed(_plain(board.name_of(each)) for each in board.walled_off(place))
    return beyond and f"thick line toward {beyond}"


def _ends(state: State, place: Hex, track: tuple[int, int]) -> Iterator[Hex]:
    """The city that each end of a track leads to, or else the hex at which it stops short."""
    for edge in track:
        trail = state.network.follow(place, edge)
        yield trail.city or trail.stop or place


def _summit_routes(state: State, seats: Sequence[SeatLabel], place: Hex) -> Iterator[str]:
    for route in state.board.routes:
        if place in route.link:
            other = state.board.name_of(route.step if place == route.summit else route.summit)
            players = zip(seats, state.players, strict=True)
            owners = listed(_name(seat) for seat, each in players if route.side in each.claims)
            yield f"Summit route to {other}, claimed by {owners or 'nobody'}"


def describe_board(board: Board) -> str:
    sentences = [f"The {_plain(board.name)} board, {board.grid.columns} by {board.grid.rows} hexes"]
    for side in Side:
        cities = sorted((city.feet, city.name) for city in board.cities if city.side is side)
        sentences.append(f"{side.title()}, going up: {listed(_plain(name) for _, name in cities)}")
    if board.walls:
        sentences.append(f"Track cannot cross its {counted(len(board.walls), 'thick line')}")
    return _paragraph(sentences)


def describe_altitudes(states: Sequence[State], seats: Sequence[SeatLabel]) -> str:
    sentences = ["A chart of each climber's altitude by turn"]
    for seat, label in enumerate(seats):
        feats = [feat for side in Side if (feat := _feat(states, seat, side))]
        sentences.append(f"{_name(label)}: {listed(feats) or 'did not climb'}")
    return _paragraph(sentences)


def describe_chances(review: "Review", seats: Sequence[SeatLabel]) -> str:
    *turns, end = review.chances
    every = (len(turns) - 1) // _MOST_CHANCES_TOLD + 1
    when = "each turn" if every == 1 else f"one turn in {every}"
    sentences = [
        f"A chart of each player's chance of winning, at the start of {when} and at the end"
    ]
    for seat, label in enumerate(seats):
        figures = ", ".join(f"{chances[seat]:.0%}" for chances in (*turns[::every], end))
        marks = dict.fromkeys(f"turn {each.position.turn}" for each in review.mistakes_of(seat))
        costly = f"; costly decisions in {listed(marks)}" if marks else ""
        sentences.append(f"{_name(label)}: {figures}{costly}")
    return _paragraph(sentences)


def describe_ranking(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    entries = (", ".join([place, _plain(name), *figures]) for place, name, *figures in rows)
    return _paragraph([f"{title}: a table of {listed(filter(None, headings))}", *entries])


def describe_rating(name: str, history: Sequence[tuple[date, int]]) -> str:
    ratings = [rating for _, rating in history]
    first, last = written(history[0][0]), written(history[-1][0])
    return _paragraph(
        [
            f"A chart of the rating of {_plain(name)} over {counted(len(history), 'game')}",
            f"It went from {ratings[0]} on {first} to {ratings[-1]} on {last}",
            f"Its lowest was {min(ratings)}, and its highest {max(ratings)}",
        ]
    )


def _feat(states: Sequence[State], seat: int, side: Side) -> str:
    """The most that a climber achieved, or nothing if it never stood on the mountain."""
    heights = []
    for state in states:
        for climber in state.players[seat].climbers:
            if climber.side is side and climber.summited:
                return f"summited in {side.title()} in turn {state.turn}"
            if climber.side is side and climber.at:
                heights.append(state.board.city_at[climber.at].feet)
    return f"reached {max(heights):,} ft in {side.title()}" if heights else ""


def _player(state: State, seat: int, label: SeatLabel, side: Side | None) -> str:
    player, who = state.players[seat], f"{_name(label)} ({label.colour})"
    if player.out:
        return f"{who} is out"
    places = [
        _whereabouts(state.board, climber)
        for climber in player.climbers
        if side in (None, climber.side)
    ]
    means = f"${player.cash}, income {player.income}, engine {player.engine}"
    return f"{who}: {means}" + (f", at {listed(places)}" if places else "")


def _city(state: State, seats: Sequence[SeatLabel], city: Hex) -> str:
    cubes = [f"{count} {colour}" for colour, count in Counter(state.cubes[city]).items()]
    climbers = [
        _name(seat)
        for seat, player in zip(seats, state.players, strict=True)
        if any(climber.at == city for climber in player.climbers)
    ]
    takes = listed(state.accepts(city), "or") or "no cubes"
    words = f"{_plain(state.board.name_of(city))} takes {takes}, has {listed(cubes) or 'none'}"
    here = f"here: {listed(climbers)}" if climbers else ""
    return "; ".join(filter(None, (words, here, _walls(state.board, city))))


def _whereabouts(board: Board, climber: Climber) -> str:
    place = _plain(board.name_of(climber.at or ""))
    return f"{place} (summited)" if climber.summited else place


def _news(board: Board, names: Sequence[str], changes: Changes) -> Iterator[str]:
    if changes.tiles:
        yield f"New track on {listed(sorted(changes.tiles))}"
    if changes.tiles_gone:
        yield f"Track gone from {listed(sorted(changes.tiles_gone))}"
    for seat, side in changes.claims:
        yield f"{names[seat]} claimed the {side.title()} Summit route"
    for climb in changes.climbs:
        start, end = board.name_of(climb.route[0]), board.name_of(climb.route[-1])
        yield f"{names[climb.seat]} went from {start} to {end}"
    if changes.cubes:
        yield f"New cubes on {listed(map(board.name_of, changes.cubes))}"
    if changes.cubes_gone:
        yield f"Cubes gone from {listed(map(board.name_of, changes.cubes_gone))}"


def _name(seat: SeatLabel) -> str:
    return _plain(seat.name) or seat.colour.title()


def _plain(name: str) -> str:
    return _one_line(name)[:_LONGEST_NAME]


def _one_line(words: str) -> str:
    spaced = " ".join(words.split())
    if spaced.isprintable():
        return spaced
    return "".join(each for each in spaced if unicodedata.category(each) not in ("Cc", "Cf", "Cs"))


def _paragraph(sentences: Iterable[str]) -> str:
    """Join sentences, leaving out empty ones, and cut them to the length of an alt text."""
    words = _one_line(" ".join(f"{sentence}." for sentence in sentences if sentence))
    if len(words) <= LONGEST_ALT // 2:
        return " ".join(words.split())
    # An emoji is two characters to anything that counts in UTF-16.
    doubles = sum(ord(each) > 0xFFFF for each in words[:LONGEST_ALT])
    return shorten(words, max(LONGEST_ALT - doubles, LONGEST_ALT // 2), placeholder="…")


def written(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
