"""The race in words: how soon each player could finish, and how far each climber has to go."""

import asyncio
from collections.abc import Iterator, Sequence

from bot.commands import Topic, command
from bot.limits import Effort
from bot.messages.controls import ShowBoard, ShowRace, ShowSandbox
from bot.messages.message import Button, Message
from bot.messages.people import Caller, Stamp
from bot.messages.spans import Name, Strong, Words, flat, item, lines, note
from bot.storage.kinds import Status
from bot.table import Table
from bot.wording.carrying import climbers_cities, cubes_beside
from bot.wording.money import share_limit
from bot.wording.scenes import close_up, seat_labels
from engine import Climber, State, standings
from engine.analysis.finishes import Finish, Outlook, outlooks
from engine.analysis.race import Ascent, Count, Progress, progress
from engine.rules.build import TILE_COST, claim_cost
from engine.text import counted, listed

_ASSUMPTIONS = (
    "A finish counts all that a player could build, claim and choose. Only a rival's track or a "
    "new cube, from the dice or Resupply, can beat it. Each climber's moves are on today's track."
)
_TURNS_FOR_MEANS, _TURNS_FOR_HELP = 2, 5
"""How near a finish must be for the race to say what it takes, and what would beat it."""
_MOST_NAMED = 2


@command("race", Topic.THINKING, "How soon each player could finish", control=ShowRace)
async def race(table: Table, caller: Caller) -> Message:
    table.spend(caller, Effort.PICTURE)
    game = await table.stamped_game(caller)
    state, reader = game.state, game.seats.number_of(caller.person)
    seats = sorted(state.order, key=lambda seat: seat != reader)
    climbers = [city for seat in seats for city in climbers_cities(state, seat)]
    scene = close_up("now", state, seat_labels(game), seat=reader, about=climbers)
    reporting = table.workers.search(caller.server, race_report, state, game.seats.names, reader)
    if caller.is_watching:  # They have the map in front of them.
        report, picture = await reporting, None
    else:
        report, picture = await asyncio.gather(reporting, table.workers.draw(caller.server, scene))
    is_here = game.status is Status.RUNNING and game.channel == caller.channel
    buttons = [Button("Try it", ShowSandbox())] * is_here
    buttons.append(Button("Board", ShowBoard()))
    return Message(
        (Strong(f"The race in turn {state.turn}"), "\n", report), [buttons], Stamp(game.id), picture
    )


def race_report(state: State, names: Sequence[Name], reader: int | None) -> Words:
    """Say how far each player is from finishing. Slow: run it in a worker."""
    if state.result:
        return flat(lines(_at_the_end(state, names)))
    racers, ahead, parts = progress(state), outlooks(state), list[Words]()
    for standing in standings(state):
        seat = standing.seat
        heading = names[seat], ": ", Strong(f"score {standing.score.total}")
        if state.players[seat].out:
            parts.append((heading, ", out of the game."))
        elif seat in state.finishers:
            parts.append((heading, ". Has finished, so this turn is the last."))
        else:
            facts = [ascent_in_words(state, ascent) for ascent in racers[seat].ascents]
            facts += filter(None, [share_limit(state.players[seat])])
            outlook = _outlook(state, ahead[seat], racers[seat])
            parts.append((heading, ". ", outlook, [item(fact) for fact in facts]))
    if reader is not None and reader not in state.finishers:
        parts.append(cubes_beside(state, reader))
    return flat((lines(filter(flat, parts)), note(_ASSUMPTIONS)))


def _at_the_end(state: State, names: Sequence[Name]) -> Iterator[Words]:
    for standing in standings(state):
        player = state.players[standing.seat]
        yield (
            (names[standing.seat], ": ", Strong(f"score {standing.score.total}")),
            ", out of the game." if player.out else ".",
            [item(f"{_whereabouts(state, each)}.") for each in player.climbers if each.at],
        )


def _outlook(state: State, outlook: Outlook, racer: Progress) -> Words:
    """Say how soon a player could have both climbers home, and what would make it sooner."""
    alone = outlook.alone
    soonest = alone or outlook.helped
    if soonest is None:
        return "Cannot finish, as no track can get both climbers up and home."
    if state.finishers and not _could_finish_now(state, soonest, outlook):
        return "Cannot finish in this turn, the last."
    when = "this turn" if soonest.turn == state.turn else f"in turn {soonest.turn}"
    finish = "Could finish ", Strong(when), " at best" * (soonest.turn > state.turn)
    if alone is None:
        return finish, f", but only with {_help(state, outlook)}."
    late = ", which is too late" if is_too_late(state, alone.turn) else _means(state, alone, racer)
    is_near = alone.turn <= state.turn + _TURNS_FOR_HELP and outlook.helped
    return finish, f"{late}.", f" Sooner only with {_help(state, outlook)}." if is_near else ()


def _could_finish_now(state: State, soonest: Finish, outlook: Outlook) -> bool:
    if soonest.turn == state.turn + 1:  # Help is looked for only to save one turn.
        soonest = outlook.helped or soonest
    return soonest.turn <= state.turn


def _means(state: State, finish: Finish, racer: Progress) -> str:
    """Say what a finish that is near would take."""
    if finish.turn > state.turn + _TURNS_FOR_MEANS or not finish.is_buildable:
        return ""
    deeds = []
    if finish.links:
        tiles, name = sum(finish.links.values()), state.board.name_of
        links = listed(f"{name(one)} to {name(other)}" for one, other in finish.links)
        what = f"linking {links}" if len(finish.links) <= _MOST_NAMED else f"laying {tiles} tiles"
        deeds.append(f"{what} (${tiles * TILE_COST})")
    if finish.claims:
        sides = [side.title() for side in finish.claims]
        deeds.append(f"claiming {f'the {sides[0]} route' if len(sides) == 1 else 'both routes'}")
    if finish.oxygen:
        deeds.append("taking Oxygen" + f" {finish.oxygen} times" * (finish.oxygen > 1))
    if deeds:
        return f", by {listed(deeds)}"
    today = racer.to_finish
    is_sure = today and today.is_exact and today.turn == finish.turn
    return f", in {counted(today.moves, 'move')}" if today and is_sure else ""


def _help(state: State, outlook: Outlook) -> str:
    """Name the luck, or the rivals' doing, that a finish would take."""
    lucky = outlook.with_cubes or outlook.with_both
    if lucky is None:
        return "a rival's track"
    named = [f"{colour} at {state.board.name_of(city)}" for city, colour in lucky.cubes]
    cubes = "a new cube" if len(named) == 1 else "new cubes"
    track = "a rival's track or " if outlook.with_track else ""
    track = "a rival's track and " if outlook.with_both else track
    return f"{track}{cubes}, such as {listed(dict.fromkeys(named[:_MOST_NAMED]))}"


def is_too_late(state: State, turn: int) -> bool:
    return turn > (state.turn if state.is_last_turn else state.last_turn)


def ascent_in_words(state: State, ascent: Ascent) -> str:
    """Say where a climber is, and how far it has to go or what it lacks."""
    climber, where = ascent.climber, _whereabouts(state, ascent.climber)
    if ascent.to_home and not ascent.to_home.moves:
        return f"{where}."
    if climber.summited or ascent.to_summit:
        claim = f"needs {_claim(state, ascent)}, then " if ascent.lacks_claim else ""
        return f"{where}: {claim}{moves_to_go(ascent)}."
    so_far = ""
    if ascent.highest:
        city, moves = ascent.highest
        so_far = f" Can get up to {state.board.name_of(city)} in {_moves(moves)}."
    return f"{where}: {_missing(state, ascent)}.{so_far}"


def moves_to_go(ascent: Ascent) -> str:
    """Count the moves of a climber that has summited, or can."""
    up = f"Summit in {_moves(ascent.to_summit)}, " if ascent.to_summit else ""
    return up + _way_home(ascent)


def _whereabouts(state: State, climber: Climber) -> str:
    where = f"{climber.side.title()}, at {state.board.name_of(climber.at or '')}"
    if not climber.summited:
        return where
    return f"{where}, summited{' and home' if climber.at in state.board.base_camps else ''}"


def _way_home(ascent: Ascent) -> str:
    if ascent.to_home:
        return f"home in {_moves(ascent.to_home, ' in all' if ascent.to_summit else '')}"
    return f"no way home {'without more oxygen' if ascent.lacks_power else 'yet'}"


def _missing(state: State, ascent: Ascent) -> str:
    """Say what a climber lacks in order to reach a Summit."""
    step, summit = map(state.board.name_of, (ascent.route.step, ascent.route.summit))
    if ascent.tiles is None:
        return f"no track can reach {step}"
    needs = [_claim(state, ascent)] * ascent.lacks_claim
    if ascent.tiles:
        needs.insert(0, f"{counted(ascent.tiles, 'tile')} to {step}")
    elif ascent.lacks_cube:
        needs.append(f"a {listed(ascent.lacks_cube, 'or')} cube that can reach {summit}")
    elif ascent.lacks_power:
        needs.append("more oxygen, even with the best engine")
    else:
        needs.append("cubes to carry it higher")
    return f"needs {listed(needs)}"


def _claim(state: State, ascent: Ascent) -> str:
    return f"the claim (${claim_cost(state, ascent.route.side)})"


def _moves(count: Count, qualifier: str = "") -> str:
    moves = counted(count.moves, "move") + qualifier
    if not count.is_exact:
        return f"at least {moves} (too many routes to be sure)"
    return f"{moves} (engine to {count.improves_to})" if count.improves_to else moves
