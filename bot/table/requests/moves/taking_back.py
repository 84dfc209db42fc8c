"""A player's undo of their own latest move."""

from datetime import timedelta

from bot.storage.kinds import Decider, StepKind
from bot.table.messages.message import Message
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Command, Words, note
from bot.table.model.game import LEARNER, Game
from bot.table.model.history import Step
from bot.table.model.plans import Slot
from bot.table.model.steps import go_back_to
from bot.table.table import Table
from bot.table.views.history import retold
from engine import Ending

_NOT_THE_LATEST = (
    "That is no longer your latest move. ",
    Command("undo"),
    " takes back the one that is.",
)
_ON_HOLD = note(
    "Your plan for this phase is on hold until you confirm it in ", Command("plan"), "."
)


async def take_back(table: Table, caller: Caller, revision: int | None = None) -> Message:
    """With a revision, only if that is the move that would go or, for a learner, the last step."""
    async with table.open(caller) as game:
        going_back = _as_a_learner if caller.person == game.learner else _as_a_rival
        step = await going_back(game, caller, revision)
        plans, slot = await game.plans(), Slot(caller.person, game.state.turn, game.state.phase)
        if is_planned := slot in plans:
            plans.hold([slot])  # It would at once answer in the move's place.
        await table.save(game)
    return Message(("✓ Taken back: ", retold(game, step)[0], _ON_HOLD if is_planned else ()))


async def _as_a_rival(game: Game, caller: Caller, revision: int | None) -> Step:
    seat = game.require_player(caller)
    game.require_unpaused()
    step = await _own_latest_move(game, caller, seat)
    if revision not in (None, step.revision):
        raise Refusal(_NOT_THE_LATEST)
    used = timedelta(seconds=step.seconds_used) + _charge_for_the_wait_since(game, seat)
    await _go_back_before(game, caller, step)
    if seat == game.state.due:
        await _restore_clock(game, caller, used)
    return step


async def _as_a_learner(game: Game, caller: Caller, revision: int | None) -> Step:
    """The computer's replies go too, and so do any dice, and an ending that they led to."""
    game.require_unpaused()
    if (result := game.state.result) and result.ending is Ending.CALLED_OFF:
        raise Refusal("This game was called off. Start another with ", Command("learn"), ".")
    *replies, step = going = await _back_to_the_learners_move(game)
    if revision not in (None, step.revision, game.timeline.revision):
        raise Refusal(_NOT_THE_LATEST)
    too = note(game.who(-1), "'s moves since then are taken back too.") if replies else ()
    dice = note("The same dice will fall again.") if any(each.draws for each in going) else ()
    await _go_back_before(game, caller, step, too, dice)
    return step


async def _go_back_before(game: Game, caller: Caller, step: Step, *remarks: Words) -> None:
    assert step.parent is not None
    game.journal.say("↩️ Taken back: ", retold(game, step)[0], remarks)
    await go_back_to(game, step.parent, StepKind.UNDO, Decider.PLAYER, caller.person)


async def _back_to_the_learners_move(game: Game) -> list[Step]:
    """Latest first."""
    going: list[Step] = []
    for revision in (await game.history.line())[:0:-1]:
        going += await game.history.steps([revision])
        if going[-1].decider is Decider.MODERATOR:
            raise Refusal("A moderator's move stands, and so do those before it.", _recourse(game))
        if going[-1].seat == LEARNER:
            return going
    raise Refusal("You have no move to take back.")


async def _own_latest_move(game: Game, caller: Caller, seat: int) -> Step:
    # Undone steps count too: what they showed, such as a bid limit at work, has been seen.
    steps = await game.history.steps(range(game.timeline.head, game.timeline.revision + 1))
    if steps[0].kind is not StepKind.MOVE:
        raise Refusal("You have no move to take back.")
    if steps[0].correction:
        raise Refusal("A correction stands, and so do the moves before it.", _recourse(game))
    own = (Decider.PLAYER, Decider.PLAN)
    if steps[0].seat != seat or any(
        s.person != caller.person or s.decider not in own for s in steps
    ):
        raise Refusal("A move can be taken back only until someone else decides.", _recourse(game))
    if any(step.draws for step in steps):
        raise Refusal("That move revealed cubes or dice, so it stands.", _recourse(game))
    return steps[0]


def _charge_for_the_wait_since(game: Game, seat: int) -> timedelta:
    """Returns what was their own. Another's time will start again, so that counts as overtime."""
    used = game.clock.used if game.clock.deadline else timedelta()
    if game.state.due == seat:
        return used
    if used > game.seats[seat].overtime_left:
        raise Refusal("This game can wait no longer for you, so it stands.", _recourse(game))
    game.seats.charge_overtime(seat, used)
    return timedelta()


async def _restore_clock(game: Game, caller: Caller, used: timedelta) -> None:
    clock, seat = game.clock, game.seats[game.state.seat]
    if clock.allowed:
        clock.run_out_at(game.now + clock.allowed - used)
        if clock.has_come(clock.deadline_for(seat, await game.preferences(caller.person))):
            raise Refusal("Your time for that decision has run out, so it stands.", _recourse(game))


def _recourse(game: Game) -> Words:
    has_moderators = not game.channel.is_by_post
    return (" A moderator can still use ", Command("admin undo"), ".") if has_moderators else ()
