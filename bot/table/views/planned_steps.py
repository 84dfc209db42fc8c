"""The plan form's pages for builds and for moves. They search, so keep them off the event loop."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bot.table.messages import controls
from bot.table.messages.controls import Control
from bot.table.messages.message import Button, Menu, Message, Option, Row
from bot.table.messages.spans import Command, Words, note
from bot.table.model.orders import Order, steps_of
from bot.table.views.asking import UNLISTED_ROUTES
from bot.table.views.choices import detour
from engine import Phase, State, decision, offers, rehearse, skip_to
from engine.actions import Build, Claim, ImproveEngine, Pass
from engine.decisions import Building, Moving
from engine.notation import Step, describe, foreseen, notate

_PRICE_LIMITS = (3, 6)


class _Choice(NamedTuple):
    text: str
    label: str
    detail: str = ""


def steps_page(
    state: State, seat: int, phase: Phase, orders: Mapping[Phase, Order], *, is_falling_back: bool
) -> Message:
    """Its menu adds a step or, after "Or else", an alternative to the last one."""
    plan = {each: steps_of(order) for each, order in orders.items()}
    steps = plan.get(phase, ())
    last = Step.stored_as(steps[-1]) if steps else None
    failing = last if last and last.is_open and is_falling_back else None
    ahead = foreseen(state, seat, phase, {**plan, phase: steps[:-1] if failing else steps})
    is_building, noun = phase is Phase.BUILD, "build" if phase is Phase.BUILD else "move"

    def control(text: str) -> Control:
        if failing:
            return controls.PlanFallback(phase, text)
        return controls.PlanBuild(text) if is_building else controls.PlanMove(text)

    has_room = failing or len(steps) < _room(skip_to(state, seat, phase))
    choices: list[_Choice] = []
    if has_room and ahead.due is not None:
        choices += _builds(ahead, may_decline=bool(failing)) if is_building else _moves(ahead)
    tried = [each.text for each in failing.alternatives] if failing else []
    options = [Option(c.label, control(c.text), c.detail) for c in choices if c.text not in tried]
    title = f"Turn {ahead.turn}: {f'add another {noun}' if steps else f'choose a {noun}'}"
    rows: list[Row] = [Menu("Or else…" if failing else title, options, rows=2)] * bool(options)
    if last and is_building and not last.last.is_declining and not failing:
        rows.append(_price_limits(last.last._replace(limit=None).spelled(state.board, phase)))
    rows.append(_buttons(ahead.turn, phase, orders.get(phase), last, is_falling_back=bool(failing)))

    words: list[Words] = []
    if failing:
        words.append(f'\nIf "{failing.last.spelled(state.board, phase)}" fails, what instead?')
    if (state.phase, state.due) == (phase, seat):
        words.append(note(f"It is your turn to {noun}, so what you choose is played at once."))
    elif is_building and not steps:
        words.append(note("I make the builds that you list, in order, and then finish building."))
    if options and not offers(ahead).is_complete:
        words.append(note(UNLISTED_ROUTES, " Use ", Command("plan", "moves:"), " for that."))
    return Message(words, rows)


def _room(state: State) -> int:
    asked = decision(state)
    assert isinstance(asked, Building | Moving)
    return asked.builds_left if isinstance(asked, Building) else asked.rounds - asked.number + 1


def _builds(state: State, *, may_decline: bool) -> Iterator[_Choice]:
    """A link is planned by its cities, so that it is built in whatever way is cheapest by then."""
    if may_decline:
        yield _Choice("skip", "Skip it", "Go on with the rest of the plan.")
        yield _Choice(notate(Pass()), "Finish building")
    name = state.board.name_of
    for move in offers(state).moves:
        if isinstance(move, Build | Claim):
            cost = state.player.cash - rehearse(state, move).state.player.cash
            price = f"${cost} as things stand"
            if isinstance(move, Claim):
                yield _Choice(notate(move), f"Claim the {move.side.title()} route", price)
            else:
                one, *_, other = move.paths[0]
                yield _Choice(f"build {one} {other}", f"{name(one)} to {name(other)}", price)


def _moves(state: State) -> Iterator[_Choice]:
    moves = offers(state).moves
    if ImproveEngine() in moves:
        yield _Choice(notate(ImproveEngine()), "Improve your engine")
    yield _Choice(notate(Pass()), "Pass")
    for move in moves:
        if not isinstance(move, ImproveEngine | Pass):
            yield _Choice(notate(move), describe(state, move), detour(state, move))


def _price_limits(build: str) -> Menu:
    limits = (Option(f"Up to ${n}", controls.PlanPriceLimit(n)) for n in _PRICE_LIMITS)
    return Menu(f"Price limit: {build}", [*limits, Option("Any price", controls.PlanPriceLimit())])


def _buttons(
    turn: int, phase: Phase, order: Order | None, last: Step | None, *, is_falling_back: bool
) -> list[Button]:
    if is_falling_back:
        return [Button("Back", controls.ShowPlanPage(phase))]
    buttons = []
    if last:
        buttons.append(Button("Or else…", controls.ShowFallbacks(phase), enabled=last.is_open))
        buttons.append(Button("Remove last", controls.UnplanLast(phase)))
    if order:
        about = "building" if phase is Phase.BUILD else "moving"
        buttons.append(Button(f"Ask me about {about}", controls.Unplan(phase)))
    elif phase is Phase.BUILD:
        buttons.append(Button(f"No build in turn {turn}", controls.PlanNoBuild()))
    return buttons
