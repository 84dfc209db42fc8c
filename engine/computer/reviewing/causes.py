"""What the move made took from the player, or gave to a rival."""

from collections.abc import Iterator

from engine import events as ev
from engine.computer.reviewing.findings import Sentence
from engine.computer.reviewing.turns import Comparison, further
from engine.rules.build import TILE_COST
from engine.rules.move import effort_of, fee
from engine.state import Phase


def want_of_claim_money(lines: Comparison) -> Iterator[Sentence]:
    if not (builder := lines.made.after(Phase.BUILD)):
        return
    for claim in lines.better.own(ev.RouteClaimed):
        short = claim.cost - builder.cash
        if claim.side not in builder.claims and 0 < short <= _money_lost(lines):
            yield lines.seat, f" would then be ${short} short of the {claim.side.title()} claim."
            return


def want_of_fee(lines: Comparison) -> Iterator[Sentence]:
    made, better = lines.made, lines.better
    if not (builder := made.after(Phase.BUILD)):
        return
    price, delivered = fee(builder), len(made.cubes)
    short = price * (delivered + 1) - builder.cash
    is_to_blame = short <= _money_lost(lines) or fee(better.player) < price
    if short > 0 and is_to_blame and delivered < len(better.cubes):
        delivery = "a second delivery" if delivered else "a delivery"
        yield lines.seat, f" would then lack the ${price} fee for {delivery}."


def lost_cube(lines: Comparison) -> Iterator[Sentence]:
    if lines.made.own(ev.BidMade) and not lines.better.own(ev.BidMade):
        return  # Going later saves no cube.
    moved = lines.made.end_of(Phase.MOVE) or lines.made.state
    for cube in sorted(set(lines.better.cubes) - set(lines.made.cubes)):
        city, colour = cube
        for rival, then, otherwise in lines.rivals:
            is_gone = colour not in moved.cubes[city]
            if is_gone and then.cubes.count(cube) > otherwise.cubes.count(cube):
                name = lines.board.name_of(city)
                yield rival, f" could then take the {colour} cube at {name} first."


def lost_action(lines: Comparison) -> Iterator[Sentence]:
    """By dropping out, or by leaving it to a rival who gets further with it."""
    if not (wanted := lines.better.special):
        return
    has_dropped = lines.start.phase is Phase.AUCTION and not lines.made.own(ev.BidMade)
    for rival, then, _ in lines.rivals if has_dropped else lines.helped_rivals():
        if then.special is wanted:
            yield rival, f" could then take {wanted.label}{' first' * has_dropped}."


def want_of_track(lines: Comparison) -> Iterator[Sentence]:
    made, better = lines.made, lines.better
    if lines.start.phase is not Phase.BUILD and _money_lost(lines) < TILE_COST:
        return
    for link in better.travelled:
        if link in better.built and link not in made.state.links:
            one, other = map(lines.board.name_of, link)
            yield lines.seat, f" would then have no link between {one} and {other}."
            return


def want_of_claim(lines: Comparison) -> Iterator[Sentence]:
    if lines.start.phase is Phase.BUILD:
        for claim in lines.better.own(ev.RouteClaimed):
            if claim.side not in lines.made.player.claims:
                yield lines.seat, f" would then have no claim to the {claim.side.title()} route."


def want_of_power(lines: Comparison) -> Iterator[Sentence]:
    made, better = lines.made, lines.better
    poorer, richer = (each.after(Phase.BUILD) or lines.start.player for each in (made, better))
    for route in better.routes:
        if effort_of(lines.start, route) > made.player.engine + poorer.oxygen:
            means = "oxygen" if richer.oxygen > poorer.oxygen else "engine"
            start, end = map(lines.board.name_of, (route[0], route[-1]))
            yield lines.seat, f" would then lack the {means} to go from {start} to {end}."
            return


def want_of_cube(lines: Comparison) -> Iterator[Sentence]:
    """The colour is left out, as it may depend on the draw."""
    better = lines.better
    for cube in better.placed:
        if cube in better.cubes and cube not in lines.made.cubes:
            name = lines.board.name_of(cube[0])
            yield lines.seat, f" would then have no Resupply cube to carry from {name}."


def weaker_engine(lines: Comparison) -> Iterator[Sentence]:
    made, better = lines.made, lines.better
    is_weaker = lines.start.phase is Phase.MOVE and made.player.engine < better.player.engine
    if is_weaker and further(lines.board, better.next_spots, made.next_spots):
        yield lines.seat, f" would then still have engine {made.player.engine}."


def bare_city(lines: Comparison) -> Iterator[Sentence]:
    made, moved = lines.made, lines.made.end_of(Phase.MOVE)
    if lines.start.phase is not Phase.MOVE or not moved:
        return
    elsewhere = {*lines.board.base_camps, *(city for city, _ in lines.better.spots)}
    for *_, city in made.routes[:1]:
        if city in dict(made.spots) and city not in elsewhere and not moved.cubes[city]:
            yield lines.seat, f" would then be at {lines.board.name_of(city)}, with no cube left."


def given_track(lines: Comparison) -> Iterator[Sentence]:
    if lines.start.phase is not Phase.BUILD:
        return
    for rival, then, otherwise in lines.helped_rivals():
        for link in lines.made.built:
            if link in then.travelled and link not in otherwise.state.links:
                one, other = map(lines.board.name_of, link)
                yield rival, f" could then use the link between {one} and {other}."
                break


def needless_track(lines: Comparison) -> Iterator[Sentence]:
    if lines.start.phase is not Phase.BUILD:
        return
    for rival, _, otherwise in lines.rivals:
        for link in sorted(set(lines.made.built) & set(otherwise.built))[:1]:
            one, other = map(lines.board.name_of, link)
            yield rival, f" could have been left to pay for the link between {one} and {other}."


def given_cube(lines: Comparison) -> Iterator[Sentence]:
    for rival, then, otherwise in lines.helped_rivals():
        for cube in lines.made.placed:
            if cube in then.cubes and cube not in otherwise.cubes:
                name = lines.board.name_of(cube[0])
                yield rival, f" could then take the Resupply cube at {name}."


def _money_lost(lines: Comparison) -> int:
    """By the decision itself, rather than by what was bought later."""
    if lines.start.phase is Phase.BUILD:
        return sum(each.cost for each in lines.made.own(ev.TrackBuilt))
    poorer, richer = lines.made.after(Phase.AUCTION), lines.better.after(Phase.AUCTION)
    return richer.cash - poorer.cash if poorer and richer else 0


CAUSES = (
    want_of_claim_money,
    want_of_fee,
    lost_cube,
    lost_action,
    want_of_track,
    want_of_claim,
    want_of_power,
    want_of_cube,
    weaker_engine,
    bare_city,
    given_track,
    given_cube,
    needless_track,
)
"""Those that explain most come first."""
