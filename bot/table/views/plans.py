"""The private form on which a player sees and changes their plan."""

from collections.abc import Mapping

from bot.table.messages import controls
from bot.table.messages.message import Button, Menu, Message, Option, Row, Tone
from bot.table.messages.people import Stamp
from bot.table.messages.spans import Item, Strong, Words, item, note
from bot.table.model.game import Game
from bot.table.model.orders import NO_BUILD, BidLimit, Builds, FirstFreeAction, Moves, Order, Shares
from bot.table.model.plans import Plan, Slot
from bot.table.views.planned_steps import steps_page
from engine import Phase, Special, State, decision, skip_to
from engine.decisions import IssuingShares
from engine.notation import Step
from engine.text import counted

_PHASES = (Phase.SHARES, Phase.AUCTION, Phase.ACTIONS, Phase.BUILD, Phase.MOVE)
_PAGES = {Phase.SHARES: "Shares, bid, action", Phase.BUILD: "Builds", Phase.MOVE: "Moves"}
_LIMITS = (*range(1, 21), 25, 30)
_HOW_I_BID = "I raise by $1 at a time, then use Turn Order Pass if you can, then drop out."


def plan_form(
    game: Game,
    seat: int,
    plans: Mapping[Slot, Plan],
    phase: Phase | None = None,
    *,
    is_falling_back: bool = False,
) -> Message:
    """The whole plan, with the controls for a phase, or else for the player's next decision.

    It searches the position, so keep it off the event loop.
    """
    ahead = {each: skip_to(game.state, seat, each) for each in _PHASES}
    slots = [slot for slot in plans if slot.turn >= ahead[slot.phase].turn]
    slots.sort(key=lambda slot: (slot.turn, _PHASES.index(slot.phase)))
    orders = {
        slot.phase: plans[slot].order
        for slot in slots
        if slot.turn == ahead[slot.phase].turn and not plans[slot].problem
    }
    phase = phase or min(_PHASES, key=lambda each: ahead[each].turn)
    shown = phase if phase in _PAGES else Phase.SHARES
    if shown is Phase.SHARES:
        page = Message((), _opening_menus(ahead, orders.get(Phase.ACTIONS)))
    else:
        page = steps_page(game.state, seat, shown, orders, is_falling_back=is_falling_back)
    buttons = [
        Button(label, controls.ShowPlanPage(each), enabled=each is not shown)
        for each, label in _PAGES.items()
    ]
    if any(plans[slot].is_on_hold for slot in slots):
        buttons.append(Button("Confirm plan", controls.ConfirmPlan(), Tone.MAIN))
    buttons.append(Button("Cancel plan", controls.CancelPlan(), Tone.DANGER, enabled=bool(slots)))
    words = (
        (Strong("Your plan"), ", which only you can see"),
        [_line(game.state, slot.turn, plans[slot]) for slot in slots]
        or "\nNothing is planned. Whatever you choose below is saved at once.",
        page.words,
        note("If a part cannot be played, I stop and alert you, and your plan says why."),
    )
    return Message(words, [*page.controls, buttons], Stamp(game.id))


def _opening_menus(ahead: Mapping[Phase, State], actions: Order | None) -> list[Row]:
    def menu(phase: Phase, what: str, options: list[Option]) -> Menu:
        ask_me = Option("Ask me when the time comes", controls.Unplan(phase), is_essential=True)
        return Menu(f"Turn {ahead[phase].turn}: {what}", [*options, ask_me])

    preferred = actions.preferences if isinstance(actions, FirstFreeAction) else ()
    return [
        menu(Phase.SHARES, "shares to issue", _share_options(ahead[Phase.SHARES])),
        menu(Phase.AUCTION, "bid limit", _limit_options()),
        menu(
            Phase.ACTIONS,
            "add your next choice of action" if preferred else "first choice of action",
            [Option(s.label, controls.PlanAction(s)) for s in Special if s not in preferred],
        ),
    ]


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
        case Builds() if order == NO_BUILD:
            return "no build"
        case Builds(texts) | Moves(texts):
            phase = Phase.BUILD if isinstance(order, Builds) else Phase.MOVE
            return ", then ".join(Step.stored_as(t).spelled(state.board, phase) for t in texts)


def _share_options(state: State) -> list[Option]:
    asked = decision(state)
    assert isinstance(asked, IssuingShares)
    labels = (f"{counted(n, 'share')}: +${n * asked.price}" for n in range(1, asked.most + 1))
    return [Option(label, controls.PlanShares(n)) for n, label in enumerate(["No shares", *labels])]


def _limit_options() -> list[Option]:
    limits = (Option(f"Up to ${n}", controls.PlanBidLimit(n), _HOW_I_BID) for n in _LIMITS)
    return [Option("Do not bid", controls.PlanBidLimit(0)), *limits]
