"""The track that a list of places asks for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise, product

from engine.actions import Build, Path
from engine.analysis.links import Way, ways_linking
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, Rule, unclear
from engine.base.track import link_between
from engine.notation.intents import Mention, in_travel_order
from engine.notation.vocabulary import Pause, Role
from engine.rules.build import BUILDS_PER_TURN, allows, builds_left, construct
from engine.rules.tiles import lays_for, supplied_cities
from engine.state import Phase, State
from engine.text import counted, listed

_MOST_SPELLINGS = 4
_MOST_PATHS = 2 * BUILDS_PER_TURN


def build_named(state: State, mentions: Sequence[Mention]) -> Build:
    """The build that these places name. Raises `IllegalAction` if it is unclear or impossible."""
    paths = list(_paths(state, mentions))
    if len(paths) > _MOST_PATHS:
        raise unclear(f"That is more track than {BUILDS_PER_TURN} builds can lay.")
    return build_through(state, [_places(state, path) for path in paths])


def builds_near(state: State, mentions: Sequence[Mention], ways: list[Way]) -> list[Build]:
    """Legal builds that may have been meant: as named, by way of a third city, or among `ways`."""
    found: list[Build] = []
    spellings = product(*(mention.hexes for mention in mentions)) if len(mentions) > 1 else ()
    for hexes in islice(spellings, _MOST_SPELLINGS):
        spelled = [each._replace(hexes=(at,)) for each, at in zip(mentions, hexes, strict=True)]
        with suppress(IllegalAction):
            found.append(build_named(state, spelled))
        if not found and len(hexes) == 2 and set(hexes) <= state.board.city_at.keys():
            found += _by_a_third_city(state, *hexes, [(w.path[0], w.path[-1]) for w in ways])
    if legal := [build for build in found if allows(state, build)]:
        return sorted(legal, key=lambda build: len(lays_for(state, build.paths)))
    named = {place for mention in mentions for place in mention.hexes}
    nearest = sorted(ways, key=lambda way: -len(named.intersection(way.path)))
    return [way.build for way in nearest if not named or named.intersection(way.path)]


def _by_a_third_city(
    state: State, one: Hex, other: Hex, links: list[tuple[Hex, Hex]]
) -> Iterator[Build]:
    for link, (start, end) in product(links, ((one, other), (other, one))):
        if start in link and end not in link:
            (between,) = set(link) - {start}
            with suppress(IllegalAction):
                yield build_through(state, [[start, between, end]])


def _paths(state: State, mentions: Sequence[Mention]) -> Iterator[list[Mention]]:
    path: list[Mention] = []
    for mention, following in zip(mentions, [*mentions[1:], None], strict=True):
        if path and _begins_a_path(state, path, mention, following):
            yield path
            path = []
        path.append(mention)
    yield path


def _begins_a_path(
    state: State, path: list[Mention], mention: Mention, following: Mention | None
) -> bool:
    board = state.board
    last, place = path[-1].place(board), mention.place(board)
    if mention.pause is Pause.STOP:
        return True
    if len(path) < 2 or place not in board.city_at or path[0].role is Role.VIA:
        return False
    if last not in board.city_at and place in board.grid.neighbours[last]:
        return False
    if place == last:
        return True
    if following is None or (following.pause and following.role is not Role.TO):
        if mention.pause is Pause.AND and all(each.role is not Role.VIA for each in path):
            raise unclear(f"Which city is {board.name_of(place)} to be linked to?")
        return False
    if mention.role is Role.TO:
        return mention.pause is not None and following.role is Role.FROM
    is_a_new_pair = path[-1].role is Role.TO and following.role is Role.TO
    return mention.role is not Role.VIA and (mention.pause is not None or is_a_new_pair)


def _places(state: State, path: list[Mention]) -> list[Hex]:
    """A path's hexes in order, filled in if a link is named by only some that it crosses."""
    board, ordered = state.board, in_travel_order(path, names_its_start=True)
    named = [mention.place(board) for mention in ordered]
    crossed = {each.place(board) for each in ordered[1:-1] if each.role is Role.VIA}
    has_gaps = any(other not in board.grid.neighbours[one] for one, other in pairwise(named))
    cities = [place for place in named if place in board.city_at]
    if crossed and has_gaps and cities == [named[0], named[-1]]:
        for way in ways_linking(state, *cities):
            if set(named) <= set(way.path) and not way.asides:
                return list(way.path)
    return named


def build_through(state: State, parts: Iterable[list[Hex]]) -> Build:
    """A build of several parts: each a path, or only cities, to link in the cheapest way."""
    paths: list[Path] = []
    for named in parts:
        if (
            state.phase is Phase.BUILD
            and len(named) > 1
            and set(named) <= state.board.city_at.keys()
        ):
            for one, other in pairwise(named):
                paths += _cheapest_way(_once_built(state, paths), one, other).build.paths
        else:
            paths.append(_completed(state, named))
    return Build(tuple(paths))


def _once_built(state: State, paths: list[Path]) -> State:
    """The position that a later link starts from. Faults in these paths are for the rules."""
    with suppress(IllegalAction):
        state, _ = construct(state, Build(tuple(paths)))
    return state


def _completed(state: State, named: list[Hex]) -> Path:
    """A path that starts in open ground, with the track that leads there put in front."""
    cities = state.board.city_at
    if named[0] not in cities:
        return (*_track_leading_to(state, named[0], list(cities)), *named)
    if len(named) > 1 and named[1] not in state.board.exits[named[0]]:
        return (*(_track_leading_to(state, named[1], named[:1]) or named[:1]), *named[1:])
    return tuple(named)


def _track_leading_to(state: State, place: Hex, starts: list[Hex]) -> Path:
    """The one partial link from these cities that crosses or points at a hex, up to that hex."""
    leads = []
    for city in starts:
        for trail in state.trails_from(city):
            hexes = (*trail.hexes, trail.stop)
            if trail.city is None and place in hexes:
                leads.append((city, *trail.hexes[: hexes.index(place)]))
    if len(leads) > 1:
        options = (f'"{" ".join(map(state.board.name_of, (*lead, place)))}"' for lead in leads)
        raise unclear(f"More than one track leads to {place}. Start with {listed(options, 'or')}.")
    return leads[0] if leads else ()


def _cheapest_way(state: State, one: Hex, other: Hex) -> Way:
    if ways := ways_linking(state, one, other):
        return ways[0]
    names = f"{state.board.name_of(one)} and {state.board.name_of(other)}"
    if one == other:
        problem = "A link joins two different cities."
    elif link_between(one, other) in state.links:
        problem = f"{names} are already linked."
    elif not {one, other} <= state.board.takes_track:
        raise IllegalAction("No track enters a Summit: claim its route instead.", Rule.SUMMIT)
    elif supplied_cities(state).isdisjoint((one, other)):
        problem = f"{names} are both cut off from the Base Camps. Start from a city linked to one."
    else:
        problem = (
            f"There is no way to link {names} with {counted(builds_left(state), 'build')} and "
            f"${state.player.cash}. To build part of the way, name the hexes."
        )
    raise IllegalAction(problem, Rule.BUILDING)
