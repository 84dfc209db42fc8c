"""The private form on which a player sees and changes their plan."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from bot.table.messages import controls
from bot.table.messages.message import Button, Menu, Message, Option, Tone
from bot.table.messages.people import Stamp
from bot.table.messages.spans import Command, Item, Strong, Words, item, note
from bot.table.model.game import Game
from bot.table.model.orders import BidLimit, Builds, FirstFreeAction, Moves, Order, Shares
from bot.table.model.plans import Plan, Slot
from bot.table.views.asking import UNLISTED_ROUTES
from bot.table.views.choices import detour
from engine import IllegalAction, Phase, Special, State, decision, offers, rehearse, skip_to
from engine.actions import ImproveEngine, Pass
from engine.decisions import IssuingShares, Moving
from engine.notation import describe, notate, read_move
from engine.text import counted

_PHASES = (Phase.SHARES, Phase.AUCTION, Phase.ACTIONS, Phase.BUILD, Phase.MOVE)
_LIMITS = (*range(1, 21), 25, 30)
_HOW_I_BID = "I raise by $1 at a time, then use Turn Order Pass if you can, then drop out."


def plan_form(game: Game, seat: int, plans: Mapping[Slot, Plan]) -> Message:
    """It searches the position, so keep it off the event loop."""
    ahead = {phase: skip_to(game.state, seat, phase) for phase in _PHASES}
    slots = [slot for slot in plans if slot.turn >= ahead[slot.phase].turn]
    slots.sort(key=lambda slot: (slot.turn, _PHASES.index(slot.phase)))
    orders = {
        slot.phase: plans[slot].order
        for slot in slots
        if slot.turn == ahead[slot.phase].turn and not plans[slot].problem
    }

    def menu(phase: Phase, what: str, options: list[Option]) -> Menu:
        ask_me = Option("Ask me when the time comes", controls.Unplan(phase), is_essential=True)
        return Menu(f"Turn {ahead[phase].turn}: {what}", [*options, ask_me])

    actions, moves = orders.get(Phase.ACTIONS), orders.get(Phase.MOVE)
    preferred = actions.preferences if isinstance(actions, FirstFreeAction) else ()
    queued = moves.texts if isinstance(moves, Moves) else ()
    move_options, is_complete = _move_options(ahead[Phase.MOVE], queued)
    menus = [
        menu(Phase.SHARES, "shares to issue", _share_options(ahead[Phase.SHARES])),
        menu(Phase.AUCTION, "bid limit", _limit_options()),
        menu(
            Phase.ACTIONS,
            "add your next choice of action" if preferred else "first choice of action",
            [Option(s.label, controls.PlanAction(s)) for s in Special if s not in preferred],
        ),
        menu(Phase.MOVE, "queue a move", move_options),
    ]
    buttons = [
        Button("Ask me about building", controls.Unplan(Phase.BUILD))
        if Phase.BUILD in orders
        else Button(f"No build in turn {ahead[Phase.BUILD].turn}", controls.PlanNoBuild()),
        Button("Cancel plan", controls.CancelPlan(), Tone.DANGER, enabled=bool(slots)),
    ]
    if any(plans[slot].is_on_hold for slot in slots):
        buttons.insert(0, Button("Confirm plan", controls.ConfirmPlan(), Tone.MAIN))
    words = (
        (Strong("Your plan"), ", which only you can see"),
        [_line(game.state, slot.turn, plans[slot]) for slot in slots]
        or "\nNothing is planned. Whatever you choose below is saved at once.",
        note("If a part is no longer legal, I skip it and ping you, and this form says why."),
        ()
        if is_complete
        else note(UNLISTED_ROUTES, " Use ", Command("plan", "moves:"), " for that."),
    )
    return Message(words, [*menus, buttons], Stamp(game.id))


def _line(state: State, turn: int, plan: Plan) -> Item:
    remark: Words = ()
    if plan.problem:
        remark = " ⚠️ ", Strong("Not played."), f" {plan.problem}"
    elif plan.is_on_hold:
        remark = " ⏸️ ", Strong("On hold"), " after an undo, until you confirm it."
    return item(f"Turn {turn}: {intent(state, plan.order)}.", remark)


def intent(state: State, order: Order) -> str:
    """An order in words, such as "issue 2 shares"."""
    match order:
        case Shares(count):
            return f"issue {counted(count, 'share')}"
        case BidLimit(dollars):
            return f"bid up to ${dollars}" if dollars else "do not bid"
        case FirstFreeAction(preferences):
            return "take " + ", or else ".join(special.label for special in preferences)
        case Builds(("pass",)):
            return "no build"
        case Builds(texts):
            steps = (text.replace("pass", "finish building").replace(";", " and") for text in texts)
            return ", then ".join(" ".join(map(state.board.name_of, s.split())) for s in steps)
        case Moves(texts):
            return ", then ".join(" ".join(map(state.board.name_of, t.split())) for t in texts)


def _share_options(state: State) -> list[Option]:
    asked = decision(state)
    assert isinstance(asked, IssuingShares)
    labels = (f"{counted(n, 'share')}: +${n * asked.price}" for n in range(1, asked.most + 1))
    return [Option(label, controls.PlanShares(n)) for n, label in enumerate(["No shares", *labels])]


def _limit_options() -> list[Option]:
    limits = (Option(f"Up to ${n}", controls.PlanBidLimit(n), _HOW_I_BID) for n in _LIMITS)
    return [Option("Do not bid", controls.PlanBidLimit(0)), *limits]


def _move_options(state: State, queued: Sequence[str]) -> tuple[list[Option], bool]:
    """What could follow the queued moves on today's track, and whether that is all."""
    asked, engine = decision(state), notate(ImproveEngine())
    assert isinstance(asked, Moving)
    if asked.number + len(queued) > asked.rounds:
        return [], True
    options = [Option("Pass", controls.PlanMove(notate(Pass())))]
    if asked.may_improve and not any(text.startswith(engine) for text in queued):
        options.insert(0, Option("Improve your engine", controls.PlanMove(engine)))
    with suppress(IllegalAction):
        for text in queued:
            state = rehearse(state, read_move(text, state)).state
        if state.due is not None:
            moves = offers(state).moves
            climbs = (move for move in moves if not isinstance(move, ImproveEngine | Pass))
            options += (
                Option(describe(state, move), controls.PlanMove(notate(move)), detour(state, move))
                for move in climbs
            )
            return options, offers(state).is_complete
    return options, True
