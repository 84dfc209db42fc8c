"""A player's undo of their own latest move."""

from datetime import timedelta

from bot.storage.models import Decider, StepKind, StepRow
from bot.table.autopilot import plans_in
from bot.table.game import Game
from bot.table.history import draws_of
from bot.table.messages import Caller, Message, Refusal
from bot.table.requests.log import retold
from bot.table.requests.rewind import go_back_to
from bot.table.table import Table
from bot.table.timekeeping import deadline_time, overtime_left, time_allowed, time_used

_ASK_A_MODERATOR = "A moderator can still use `/admin undo`."


async def take_back(table: Table, caller: Caller, revision: int | None = None) -> Message:
    """With a revision, only if that is the move that would go."""
    async with table.open(caller) as game:
        seat = game.require_player(caller)
        game.require_unpaused()
        step = await _own_latest_move(game, caller, seat)
        if revision not in (None, step.revision):
            raise Refusal("That is no longer your latest move. `/undo` takes back the one that is.")
        assert step.parent is not None
        line = retold(game, step)[0]
        game.story.say(f"↩️ Taken back: {line}")
        used = _time_used_on(game, step)
        _charge_for_anothers_time(game, seat)
        await go_back_to(game, StepKind.UNDO, Decider.PLAYER, caller.user_id, step.parent)
        await _restore_clock(game, caller, used)
        note = ""
        for plan in await plans_in(game, caller.user_id):
            if (plan.turn, plan.phase) == (game.state.turn, game.state.phase):
                plan.suspended = True  # It would at once answer in the move's place.
                note = "\n-# Your plan for this phase is on hold until you confirm it in `/plan`."
    return Message(f"✓ Taken back: {line}{note}")


async def _own_latest_move(game: Game, caller: Caller, seat: int) -> StepRow:
    # Undone steps count too: what they showed, such as a bid limit at work, has been seen.
    step, *later = await game.history.steps(range(game.row.head, game.row.revision + 1))
    if step.kind is not StepKind.MOVE:
        raise Refusal("You have no move to take back.")
    own = (Decider.PLAYER, Decider.PLAN)
    if step.seat != seat or any(
        each.user_id != caller.user_id or each.decider not in own for each in (step, *later)
    ):
        raise Refusal(
            f"A move can be taken back only until someone else decides. {_ASK_A_MODERATOR}"
        )
    if any(map(draws_of, (step, *later))):
        raise Refusal(f"That move revealed cubes or dice, so it stands. {_ASK_A_MODERATOR}")
    return step


def _time_used_on(game: Game, step: StepRow) -> timedelta:
    """Counting any time for which the game has waited for the same player since."""
    since = time_used(game.row, game.now) if game.state.due == step.seat else timedelta()
    return timedelta(seconds=step.seconds_used or 0) + since


def _charge_for_anothers_time(game: Game, seat: int) -> None:
    """The next player's time will start again, which must not put off their deadline for ever."""
    if game.row.deadline_at and game.state.due != seat:
        lost = time_used(game.row, game.now)
        if lost > overtime_left(game.seats[seat]):
            raise Refusal(f"This game can wait no longer for you, so it stands. {_ASK_A_MODERATOR}")
        game.seats[seat].overtime_seconds += int(lost.total_seconds())


async def _restore_clock(game: Game, caller: Caller, used: timedelta) -> None:
    row = game.row
    if row.deadline_seconds and game.seat_of(caller.user_id) == game.state.due:
        row.runs_out_at = game.now + time_allowed(row) - used
        deadline = deadline_time(
            row, game.seats[game.state.seat], await game.person(caller.user_id)
        )
        if deadline and deadline <= game.now:
            raise Refusal(
                f"Your time for that decision has run out, so it stands. {_ASK_A_MODERATOR}"
            )
