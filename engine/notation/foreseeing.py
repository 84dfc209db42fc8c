"""What a player could add to a plan, going by today's track and cubes. Not for an event loop."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from engine.actions import Build, Claim, Deliver, Move, Pass, Plod
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction
from engine.choices import offers
from engine.notation.loose.planned import read_queue
from engine.notation.loose.planned_builds import LIMIT, read_builds
from engine.notation.steps import Step, best_route
from engine.notation.suggesting import suggest
from engine.notation.writing import notate
from engine.rehearsal import next_turn_with, rehearse, skip_to
from engine.rules.build import BUILDS_PER_TURN, LATE_CLAIM_COST, TILE_COST
from engine.state import Phase, State

_ENOUGH_CASH = BUILDS_PER_TURN * LATE_CLAIM_COST
_MOST_TRIED = 40
_JOINT = re.compile(r"(?:\s*(?:[;,]|\b(?:or|else|otherwise|then|and)\b))+\s*", re.IGNORECASE)
_FALLING_BACK = re.compile("or|else|otherwise", re.IGNORECASE)


def foreseen(state: State, seat: int, phase: Phase, plan: Mapping[Phase, Sequence[str]]) -> State:
    """The position in Build or Move after a seat's planned steps, if the others stand still.

    Shares and income may yet come, so money is no object. Nobody is due if no move is left.
    """
    turns = {each: next_turn_with(state, seat, each) for each in (Phase.BUILD, phase)}
    for each in (each for each, turn in turns.items() if turn == turns[phase]):
        state = skip_to(state, seat, each)
        state = state.with_player(seat, cash=max(state.player.cash, _ENOUGH_CASH))
        for text in plan.get(each, ()):
            state = _after(state, Step.stored_as(text))
    return state


def _after(state: State, step: Step) -> State:
    for move in _meant(state, step):
        with suppress(IllegalAction):
            return rehearse(state, move).state if move else state
    return state


def _meant(state: State, step: Step) -> Iterator[Move | None]:
    """None for an alternative that would leave the builder as they are."""
    for alternative in step.alternatives if state.due is not None else ():
        with suppress(IllegalAction):
            is_idle = alternative.is_declining and state.phase is Phase.BUILD
            yield None if is_idle else alternative.move_in(state)


def suggest_plan(
    state: State, seat: int, phase: Phase, typed: str, builds: Sequence[str], length: int
) -> Iterator[str]:
    """Ways to complete the last alternative that is being typed, each with all that came before.

    Moves may use the track of the planned `builds`. Every text can be saved as it stands.
    """

    def read(text: str) -> list[str]:
        with suppress(IllegalAction):
            return (read_builds if phase is Phase.BUILD else read_queue)(text, state, seat)
        return []

    joints = reversed(list(_JOINT.finditer(LIMIT.sub(lambda found: "$" * len(found[0]), typed))))
    joint = next((each for each in joints if read(typed[: each.start()])), None)
    head, tail, earlier, failing = "", typed, [], Step(())
    if joint:
        head, tail = f"{typed[: joint.end()].rstrip()} ", typed[joint.end() :]
        earlier = read(typed[: joint.start()])
        if _FALLING_BACK.search(joint[0]):
            failing = Step.stored_as(earlier.pop())
    ahead = foreseen(state, seat, phase, {Phase.BUILD: builds, phase: earlier})
    limit = f" {found[0]}" if (found := LIMIT.search(tail)) else ""

    def completions() -> Iterator[str]:
        if read(typed):  # It may rest on track or cubes that are yet to come.
            yield typed.strip()
            if phase is Phase.BUILD and tail and not limit:
                yield from (f"{typed.strip()} up to ${n * TILE_COST}" for n in (1, 2))
        moves = suggest(ahead, "", LIMIT.sub("", tail).strip()) if ahead.due is not None else ()
        tried = set(_meant(ahead, failing))
        for move in islice((move for move in moves if move not in tried), _MOST_TRIED):
            named = head + _wording(ahead, move, state.board.name_of) + limit
            plain = head + _wording(ahead, move, str) + limit
            yield named if len(named) <= length and read(named) == read(plain) else plain

    seen: set[tuple[str, ...]] = {()}
    for text in completions():
        if len(text) <= length and (steps := tuple(read(text))) not in seen:
            seen.add(steps)
            yield text


def _wording(state: State, move: Move, name: Callable[[Hex], str]) -> str:
    """With no more detail than it takes, so that it still fits when the board has changed."""
    match move:
        case Build(((one, *_, other), *_)) if move in offers(state).moves:
            return f"{name(one)} to {name(other)}"
        case Build(paths):
            return "; ".join(" ".join(map(name, path)) for path in paths)
        case Claim(side):
            return f"claim {side.title()}"
        case Deliver(side, colour, route) if move == _best_like(state, move):
            return f"deliver {side.title()} {colour} to {name(route[-1])}"
        case Deliver(side, colour, route):
            return f"deliver {side.title()} {colour} {' '.join(map(name, route))}"
        case Plod(side, city):
            return f"plod {side.title()} to {name(city)}"
        case Pass() if state.phase is Phase.BUILD:
            return "finish building"
    return notate(move)


def _best_like(state: State, move: Deliver) -> Deliver:
    journey = move.climber, move.colour, move.route[-1]
    deliveries = (each for each in offers(state).moves if isinstance(each, Deliver))
    alike = [each for each in deliveries if (each.climber, each.colour, each.route[-1]) == journey]
    return best_route(state, alike or [move])
