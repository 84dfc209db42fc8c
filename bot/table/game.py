"""One game, as it is held for the length of a transaction."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import NamedTuple

from msgspec import json
from sqlmodel.ext.asyncio.session import AsyncSession

from bot.storage.models import (
    Decider,
    GameRow,
    Pause,
    PersonRow,
    SeatRow,
    Status,
    StepKind,
    StepRow,
)
from bot.storage.packing import pack
from bot.table.history import History
from bot.table.messages import Caller, NotYourTurn, Refusal, Stamp
from bot.table.news import News, Notice
from bot.table.story import ALTITUDES, Moment, Story
from bot.table.timekeeping import runs_out, time_used
from bot.table.wording.narration import Narrator
from bot.table.wording.results import final_standings
from bot.table.wording.text import bold, tidy_name
from engine import Board, SecretChance, State, apply, encode_state, notate
from engine.actions import Action, Remove
from engine.chance import Draw, fingerprint
from engine.events import Departure, Event, PlayerLeft
from engine.saving import encode_events
from engine.state import Ending

ASIDES = {Decider.MODERATOR: "by a moderator", Decider.DEADLINE: "my move, as time ran out"}
OUT_OF_REACH = (Pause.CHANNEL_GONE, Pause.SERVER_GONE)

_BY_PEOPLE = (Decider.PLAYER, Decider.PLAN, Decider.MODERATOR)
_PLAYERS_MAY_LIFT = (Pause.UNATTENDED, Pause.UNDONE)
_DONE_FOR_THEM = {Decider.MODERATOR: News.MOVED_FOR, Decider.DEADLINE: News.TIMED_OUT}
_WAITS_KEPT = 100


def new_secret() -> str:
    return secrets.token_hex(16)


async def person_row(session: AsyncSession, guild_id: int, user_id: int) -> PersonRow:
    """Someone's saved wishes, or else the defaults, unsaved."""
    saved = await session.get(PersonRow, (guild_id, user_id))
    return saved or PersonRow(guild_id=guild_id, user_id=user_id)


class Played(NamedTuple):
    seat: int | None
    action: Action
    state: State
    events: list[Event]
    draws: list[Draw]


@dataclass
class Game:
    session: AsyncSession
    now: datetime
    row: GameRow
    seats: list[SeatRow]
    board: Board
    position: State | None = None
    """None in the lobby."""
    story: Story = field(init=False)
    history: History = field(init=False)
    caller_id: int | None = field(default=None, init=False)
    notices: list[Notice] = field(default_factory=list, init=False)
    _people: dict[int, PersonRow] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.story = Story(self.row)
        self.history = History(self.session, self.row, self.board)

    @property
    def state(self) -> State:
        if self.position is None:
            raise Refusal("The game has not started. Use `/game join`, then `/game start`.")
        return self.position

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.row.id, self.row.revision)

    @property
    def names(self) -> list[str]:
        """People who share a name are told apart by colour."""
        names = [seat.name for seat in self.seats]
        return [f"{s.name} ({s.colour})" if names.count(s.name) > 1 else s.name for s in self.seats]

    @property
    def narrator(self) -> Narrator:
        return Narrator(self.board, self.names)

    @property
    def is_live(self) -> bool:
        return self.row.status is Status.RUNNING and self.row.pause is None

    @property
    def is_stalled(self) -> bool:
        """Whether it is paused until any player resumes it."""
        return self.row.status is Status.RUNNING and self.row.pause in _PLAYERS_MAY_LIFT

    @property
    def people_playing(self) -> list[int]:
        numbers = self.position.order if self.position else range(len(self.seats))
        return [user for number in numbers if (user := self.seats[number].user_id) is not None]

    @property
    def public_seed(self) -> int:
        """From the posted hash, so that it tells a computer nothing about the dice."""
        return int(fingerprint(self.row.secrets[-1])[:8], 16)

    async def person(self, user_id: int) -> PersonRow:
        if user_id not in self._people:
            self._people[user_id] = await person_row(self.session, self.row.guild_id, user_id)
        return self._people[user_id]

    def report(self, news: News, *about: int | None, detail: str = "") -> None:
        self.notices.append(Notice(news, tuple(filter(None, about)), detail))

    def who(self, seat: int) -> str:
        return bold(self.names[seat])

    def seat_of(self, user_id: int) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat.user_id == user_id), None)

    def hear_from(self, caller: Caller) -> None:
        """Any request shows a player's current name, and that the channel exists."""
        self.caller_id = caller.user_id
        if (seat := self.seat_of(caller.user_id)) is not None:
            self.seats[seat].name = tidy_name(caller.name)
        self.row.top_channel_id = caller.top_channel_id or self.row.top_channel_id
        if self.row.pause in OUT_OF_REACH:
            self.unpause()

    def unpause(self) -> None:
        self.row.pause = None
        self.ask_afresh()

    def stall(self, pause: Pause = Pause.UNATTENDED) -> None:
        self.row.pause = pause
        self.restart_wait()
        self.report(News.STALLED)

    def require_running(self) -> None:
        if self.state.result or self.row.status is not Status.RUNNING:
            raise Refusal("This game is over. Start another with `/game new`.")

    def require_unpaused(self) -> None:
        if self.row.pause is Pause.MODERATOR:
            raise Refusal("The game is paused until a moderator uses `/admin resume`.")
        if self.is_stalled:
            raise Refusal("The game is paused. Any player can tap Resume, or use `/game start`.")

    def require_player(self, caller: Caller) -> int:
        """The caller's seat, in a running game that they are still in."""
        self.require_running()
        seat = self.seat_of(caller.user_id)
        if seat is None:
            raise NotYourTurn(
                "You are not in this game. You can watch with `/board` and `/status`."
            )
        if self.state.players[seat].out:
            raise NotYourTurn(
                "You are out of this game. You can watch with `/board` and `/status`."
            )
        return seat

    def chance(self) -> SecretChance:
        return SecretChance(self.row.secrets[-1])

    def attempt(self, seat: int | None, action: Action) -> Played:
        """What an action would lead to. Nothing changes until that is kept."""
        chance = self.chance()
        state, events = apply(self.state, seat, action, chance)
        return Played(seat, action, state, events, chance.draws)

    def act(
        self, seat: int | None, action: Action, decider: Decider, user_id: int | None = None
    ) -> list[Event]:
        return self.keep(self.attempt(seat, action), decider, user_id)

    def keep(self, played: Played, decider: Decider, user_id: int | None = None) -> list[Event]:
        """Save an action as a step, and tell the channel."""
        before, (seat, action, state, events, draws) = self.state, played
        step = self.add_step(StepKind.MOVE, decider, user_id, state, events, draws)
        step.seat, step.action = seat, notate(action)

        phase_ends = count()
        for told in self.narrator.tell(events, ASIDES.get(decider, "")):
            if isinstance(told, str):
                self.story.say(told)
            else:
                self.story.show(told.position.phase, Moment(step.revision, next(phase_ends)))
        self._report_what_befell(played, decider)
        if state.result:
            self.announce_ending()

        if seat == before.due and self.row.deadline_at:
            used = int(time_used(self.row, self.now).total_seconds())
            step.seconds_used = min(used, self.row.deadline_seconds)
            self.charge_overtime()
        self._keep_time(before, seat, decider)
        return events

    def _report_what_befell(self, played: Played, decider: Decider) -> None:
        news = News.REMOVED if isinstance(played.action, Remove) else _DONE_FOR_THEM.get(decider)
        if news and played.seat is not None:
            self.report(news, self.seats[played.seat].user_id)
        for event in played.events:
            if isinstance(event, PlayerLeft) and event.reason is Departure.BANKRUPT:
                self.report(News.BANKRUPT, self.seats[event.seat].user_id)

    def charge_overtime(self) -> None:
        """Count against whoever is due any time for which the deadline has waited for them."""
        row = self.row
        if (
            row.deadline_at
            and row.due_user_id
            and (seat := self.seat_of(row.due_user_id)) is not None
        ):
            overtime = min(self.now, row.deadline_at) - runs_out(row)
            self.seats[seat].overtime_seconds += max(int(overtime.total_seconds()), 0)

    def _keep_time(self, before: State, seat: int | None, decider: Decider) -> None:
        row, state = self.row, self.state
        was_due = seat == before.due
        if decider in _BY_PEOPLE:
            row.attended_turn = before.turn
        if state.result:
            row.motions, row.pause = {}, None
        if was_due and decider is Decider.PLAYER and row.asked_at:
            waited = int((self.now - row.asked_at).total_seconds())
            mover = self.seats[before.seat]
            mover.waits = [*mover.waits, waited][-_WAITS_KEPT:]

        same_wait = (state.turn, state.phase, state.due) == (before.turn, before.phase, before.due)
        if not same_wait or (was_due and decider is not Decider.PLAYER):
            self.ask_afresh()
        elif was_due:
            self.ask_afresh(ping=False)

    def ask_afresh(self, *, ping: bool = True) -> None:
        """Begin a new wait for whoever is due."""
        self.restart_wait()
        self.row.asked_at = self.now if ping else None
        self.story.prompt(ping=ping)

    def restart_wait(self) -> None:
        self.row.waiting_since = self.row.reminded_at = self.now
        self.row.reminders_sent, self.row.runs_out_at = 0, None

    def add_step(
        self,
        kind: StepKind,
        decider: Decider,
        user_id: int | None,
        state: State,
        events: Sequence[Event] = (),
        draws: Sequence[Draw] = (),
    ) -> StepRow:
        row = self.row
        step = StepRow(
            game_id=row.id,
            revision=row.revision + 1,
            parent=None if kind is StepKind.START else row.head,
            kind=kind,
            decider=decider,
            user_id=user_id,
            seat=None,
            action=None,
            at=self.now,
            secret=len(row.secrets) - 1,
            draws=json.encode(draws),
            events=pack(encode_events(events)),
            state=pack(encode_state(state)),
        )
        self.session.add(step)
        self.position = state
        row.revision = row.head = step.revision
        self.set_status(Status.OVER if state.result else Status.RUNNING)
        if kind is not StepKind.START:
            self._note_results()
        return step

    def _note_results(self) -> None:
        result = self.state.result
        for number, (seat, player) in enumerate(zip(self.seats, self.state.players, strict=True)):
            seat.summits = player.summits if result else None
            seat.won = result is not None and result.winner == number

    def set_status(self, status: Status) -> None:
        self.row.status = status
        self.row.holds_channel = self.row.channel_id if status is Status.RUNNING else None

    def draw_secret(self, secret: str | None = None) -> None:
        secret = secret or new_secret()
        self.row.secrets = [*self.row.secrets, secret]
        self.story.say(
            "-# The dice are sealed, and their secret will be shown at the end. "
            f"Its SHA-256 is `{fingerprint(secret)}`."
        )

    def announce_ending(self) -> None:
        assert self.state.result
        self.report(News.ENDED, detail=self.narrator.outcome(self.state.result))
        for line in final_standings(self.state, self.names):
            self.story.say(line)
        self.story.say(f"-# The dice secret was `{self.row.secrets[-1]}`.")
        self.story.show("end", Moment(self.row.revision))
        ending = self.state.result.ending
        has_closed_a_turn = self.state.turn > 1 if not self.row.past else ending is Ending.FINISHED
        if has_closed_a_turn:
            self.story.say("How the climb went:")
            self.story.show(ALTITUDES, Moment(self.row.head))
