"""Playing a line for real: which moves are made and which are planned, before and after."""

from collections.abc import Iterator
from itertools import takewhile

from bot.table.messages.controls import Dismiss, PlayLine, ShowPlan, ShowSandbox, Sure, Try
from bot.table.messages.message import Button, Message, Tone
from bot.table.messages.people import Stamp
from bot.table.messages.spans import Item, Strong, Words, item, joined, lines
from bot.table.model.game import Game
from bot.table.model.lines import Division
from bot.table.model.sandboxes import Visit
from bot.table.views.plans import intent
from bot.table.views.tried import accounts_in_words, in_brief
from engine.text import counted


def proposal(visit: Visit, division: Division, *, replaces_a_plan: bool) -> Message:
    """It searches the position, so keep it off the event loop."""
    parts = [Strong("Play this line for real?"), *_parts(visit.game, division)]
    remarks = list(_warnings(visit, division))
    if replaces_a_plan:
        remarks.append("This replaces your plan for those phases.")
    if division.left_over:
        remarks.append(f"Left in your sandbox: {counted(division.left_over, 'other move')}.")
    verb = "Play it" if division.now else "Plan it"
    buttons = [
        Button(verb, Try(visit.version, Sure(PlayLine())), Tone.MAIN),
        Button("Back to your line", Try(visit.version, Dismiss())),
    ]
    return Message(lines([*parts, *remarks]), [buttons], Stamp(visit.game.id), is_question=True)


def receipt(game: Game, division: Division, told: list[Words]) -> Message:
    played = [("✓ ", line) for line in told]
    planned = [("✓ Planned:", list(_plan(game, division)))] if division.planned else []
    buttons = [Button("Your plan", ShowPlan()), Button("Try it", ShowSandbox())]
    rows = [] if game.state.result else [buttons]
    return Message(lines([*played, *planned]), rows, Stamp(game.id))


def _parts(game: Game, division: Division) -> Iterator[Words]:
    if not game.is_live:
        yield "The game is paused, so nothing is played until it resumes."
    if division.now:
        yield "To play now:", [item(in_brief(step)) for step in division.now]
    if division.planned:
        yield "To plan, in private:", list(_plan(game, division))
    if division.unplannable:
        yield "I will ask you for:", [item(in_brief(step)) for step in division.unplannable]


def _plan(game: Game, division: Division) -> Iterator[Item]:
    return (item(intent(game.state, order)) for order in division.planned.values())


def _warnings(visit: Visit, division: Division) -> Iterator[Words]:
    moves = [*division.now, *division.later]
    sandbox = visit.sandbox.as_seat(moves[0].before.seat)
    earlier = takewhile(lambda step: step is not moves[-1], sandbox.line if division.later else ())
    if rivals := sorted({step.before.seat for step in earlier} - {sandbox.seat}):
        yield (
            "This supposes moves by ",
            joined(map(visit.game.who, rivals)),
            ", who may play otherwise.",
        )
    ledger = sandbox.accounts(moves[0].before.turn)
    if any(step.danger for step in division.now):
        yield "⚠️ After that you could go out of the game, for want of this turn's expenses."
    elif ledger and ledger.shortfall:
        closing = accounts_in_words(sandbox, ledger)
        yield f"⚠️ With no other moves, you would close the turn {closing}."
    if risky := next((step for step in division.later if step.danger), None):
        yield f"A plan never risks putting you out, so it may stop and ask at: {in_brief(risky)}."
    if division.now and division.now[-1].reveals_chance:
        yield "🎲 Cubes or dice follow, and then it cannot be taken back."
