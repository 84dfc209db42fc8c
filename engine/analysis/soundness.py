"""Whether a state that came from outside can be played on."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from engine.base.finance import MOST_SHARES
from engine.base.goods import ALL_CUBES, NEW_CITIES, Colour
from engine.base.track import SHAPES, link_between
from engine.board import CityKind, Side
from engine.game import PLAYER_COUNTS
from engine.rules.build import BUILDS_PER_TURN
from engine.rules.move import BEST_ENGINE, ROUNDS
from engine.state import Ending, Phase, Player, State

_PLAUSIBLE = 9999
"""Far beyond any real game's money and turns, yet small enough to list every bid."""


def first_flaw(state: State) -> str | None:
    """What does not add up in a state, in a few words. Its board must be known to be sound."""
    return next((what for what, is_sound in _checks(state) if not is_sound), None)


def _checks(state: State) -> Iterator[tuple[str, bool]]:
    """Each part of the state, and whether it is sound. A check may rely on those before it."""
    board, seats = state.board, set(range(len(state.players)))
    yield "the number of players", len(seats) in PLAYER_COUNTS
    yield "the turn", 1 <= state.turn <= state.last_turn <= _PLAUSIBLE
    yield "a player's holdings", all(map(_has_sound_holdings, state.players))
    playing = sorted(seat for seat in seats if not state.players[seat].out)
    yield "the player order", sorted(state.order) == playing
    yield "the finishers", set(state.finishers) <= set(playing)
    yield "whose turn it is", _has_sound_queue(state)
    yield "the result", _has_sound_result(state)
    yield "the climbers", all(_has_sound_climbers(state, seat) for seat in seats)
    yield "the auction", _has_sound_auction(state)

    sites = {city.hex for city in board.cities if city.kind is CityKind.NEW}
    letters = set(state.new_cities.values())
    yield "the New Cities", state.new_cities.keys() == sites and letters <= NEW_CITIES.keys()
    yield "the goods display", state.display.keys() == state.columns.keys()
    yield "the New Cities", len(letters) == len(sites)
    yield "the cubes", state.cubes.keys() == board.city_at.keys() and set(state.bag) == set(Colour)
    heaps = (*state.cubes.values(), *state.display.values(), state.drawn)
    cubes = Counter(cube for heap in heaps for cube in heap)
    yield "the cubes", all(0 <= state.bag[c] == count - cubes[c] for c, count in ALL_CUBES.items())
    yield "the Resupply draw", not state.drawn or state.phase is Phase.ACTIONS

    yield "the tiles", all(h in board.ground and tile in SHAPES for h, tile in state.tiles.items())
    ends = ((h, edge) for h, tile in state.tiles.items() for track in tile for edge in track)
    yield "the tiles", all(board.exits[place][edge] for place, edge in ends)
    yield "the tiles", min(state.tiles_left.values()) >= 0
    yield "the links", list(state.links) == state.network.links()
    yield "the builds", len(state.built) < BUILDS_PER_TURN
    routes = (climb.seat in seats and _is_a_route(state, climb.route) for climb in state.climbs)
    yield "this turn's moves", all(routes)


def _has_sound_holdings(player: Player) -> bool:
    return (
        0 <= player.cash <= _PLAUSIBLE
        and abs(player.income) <= _PLAUSIBLE
        and 0 <= player.shares <= MOST_SHARES
        and 1 <= player.engine <= BEST_ENGINE
        and 0 <= player.oxygen <= _PLAUSIBLE
        and len(set(player.claims)) == len(player.claims)
    )


def _has_sound_queue(state: State) -> bool:
    if state.result or state.phase is Phase.OVER:
        return bool(state.result) and state.phase is Phase.OVER and not state.queue
    turns_each = ROUNDS if state.phase in (Phase.CLIMBERS, Phase.MOVE) else 1
    turns = Counter(state.queue)
    return (
        state.phase is not Phase.CLOSE
        and turns.keys() <= set(state.order)
        and 0 < max(turns.values(), default=0) <= turns_each
    )


def _has_sound_result(state: State) -> bool:
    if state.result is None:
        return True
    out = [seat for seat, player in enumerate(state.players) if player.out]
    if not all(seat in out for seat in state.result.forfeits):
        return False
    winners = {
        Ending.FINISHED: state.finishers,
        Ending.LAST_PLAYER: state.order,
        Ending.FORFEITED: (None, *state.order),
    }
    return state.result.winner in winners.get(state.result.ending, (None,))


def _has_sound_climbers(state: State, seat: int) -> bool:
    player = state.players[seat]
    sides = [climber.side for climber in player.climbers]
    places = {None} if player.out else state.board.city_at.keys()
    if len(set(sides)) < len(sides) or any(each.at not in places for each in player.climbers):
        return False
    if player.out or state.result:
        return True
    if state.phase is Phase.CLIMBERS:
        return len(sides) + state.queue.count(seat) == len(Side)
    placed = state.turn > 1 or state.phase in (Phase.BUILD, Phase.MOVE)
    return len(sides) == (len(Side) if placed else 0)


def _has_sound_auction(state: State) -> bool:
    auction = state.auction
    if auction is None:
        return state.phase is not Phase.AUCTION
    return (
        state.phase is Phase.AUCTION
        and auction.bidders == state.queue
        and not auction.is_over
        and sorted(auction.order) == sorted(state.order)
        and all(
            s in state.order and 0 < b <= state.players[s].cash for s, b in auction.bids.items()
        )
    )


def _is_a_route(state: State, route: tuple[str, ...]) -> bool:
    links = {*state.links, *(each.link for each in state.board.routes)}
    return len(route) > 1 and all(link_between(*leg) in links for leg in pairwise(route))
