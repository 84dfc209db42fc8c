"""Lobbies, invitations, the queue and leagues. A row that names a game is deleted with it."""

from datetime import datetime

from sqlalchemy import JSON, BigInteger
from sqlmodel import Field, false, true

from bot.storage.kinds import Exit, Status
from bot.storage.models.base import Row, Typed, word


class LobbyRow(Row, table=True):
    """A game that is gathering. The row lasts until it starts or is called off."""

    __tablename__ = "lobby"

    game_id: int = Field(foreign_key="game.id", ondelete="CASCADE", primary_key=True)
    person: str | None = None
    """Its creator, if they opened it without taking a seat."""
    name: str | None = Field(default=None, sa_type=Typed)
    starts_with: int | None = None
    """The number of players at which it starts by itself."""
    wake_at: datetime
    is_nudged: bool = False


class InvitationRow(Row, table=True):
    __tablename__ = "invitation"

    id: int = Field(default=None, primary_key=True)
    game_id: int = Field(foreign_key="game.id", ondelete="CASCADE", index=True)
    person: str
    name: str = Field(sa_type=Typed)


class RematchRow(Row, table=True):
    __tablename__ = "rematch"

    game_id: int = Field(foreign_key="game.id", ondelete="CASCADE", primary_key=True)
    rematch_id: int = Field(foreign_key="game.id", ondelete="CASCADE", index=True)


class QueueRow(Row, table=True):
    __tablename__ = "queue_entry"

    server_id: int = Field(sa_type=BigInteger, primary_key=True)
    person: str = Field(primary_key=True)
    name: str = Field(sa_type=Typed)
    front: str
    channel_id: int = Field(sa_type=BigInteger)
    top_channel_id: int = Field(sa_type=BigInteger)
    is_private: bool
    counts: list[int] = Field(sa_type=JSON)
    paces: list[str] = Field(sa_type=JSON)
    boards: list[str] = Field(sa_type=JSON, sa_column_kwargs={"server_default": '["everest"]'})
    made_at: datetime
    knows_of_holdup: bool = False
    """They have been told that they fit a table which cannot be opened yet."""
    knows_of_passing_over: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """They have been told that they get no table while they are away."""


class TagRow(Row, table=True):
    """What a forum's post was last tagged for. It is deleted once that is a game being over."""

    __tablename__ = "forum_tag"

    game_id: int = Field(foreign_key="game.id", ondelete="CASCADE", primary_key=True)
    status: Status = Field(sa_type=word(Status))
    was_refused: bool
    """Whether tagging was refused, in which case the post has been told why."""


class LeagueRow(Row, table=True):
    __tablename__ = "league"

    id: int = Field(default=None, primary_key=True)
    front: str
    server_id: int = Field(sa_type=BigInteger, index=True)
    channel_id: int = Field(sa_type=BigInteger)
    """Where it is announced."""
    top_channel_id: int = Field(sa_type=BigInteger)
    """Where its threads are opened."""
    title: str = Field(sa_type=Typed)
    status: Status = Field(default=Status.LOBBY, sa_type=word(Status))
    created_at: datetime
    board: bytes
    rounds: int | None
    """None goes on until a moderator ends it."""
    deadline_seconds: int
    is_two_player: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    excuses_absence: bool = Field(default=True, sa_column_kwargs={"server_default": true()})
    """Whether tie-breaks allow for absent opponents. Leagues that ended without that keep so."""
    round: int = 0
    """The latest round to be drawn."""
    round_announced: int = 0
    round_summed_up: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """The latest round whose standings have been announced."""
    is_held: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """Whether it waits for a moderator once this round is over."""
    is_lost: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """Whether its channel has been deleted."""
    set_up: str | None = None
    """The secret that lays out every table of that round."""
    holdup: str | None = None
    """Why it cannot go on, once that has been announced."""
    holdup_told_at: datetime | None = None


class OrganiserRow(Row, table=True):
    """Who is alerted when a league needs a moderator: whoever opened it."""

    __tablename__ = "league_organiser"

    league_id: int = Field(foreign_key="league.id", ondelete="CASCADE", primary_key=True)
    person: str = Field(index=True)
    name: str = Field(sa_type=Typed)


class MemberRow(Row, table=True):
    __tablename__ = "league_member"

    id: int = Field(default=None, primary_key=True)
    league_id: int = Field(foreign_key="league.id", index=True)
    person: str | None = Field(index=True)
    """None once they have been erased."""
    name: str = Field(sa_type=Typed)
    exit: Exit | None = Field(default=None, sa_type=word(Exit))


class AdjustmentRow(Row, table=True):
    """Points that a moderator has given to a member, or taken away."""

    __tablename__ = "league_adjustment"

    id: int = Field(default=None, primary_key=True)
    league_id: int = Field(foreign_key="league.id", ondelete="CASCADE", index=True)
    member_id: int = Field(foreign_key="league_member.id", ondelete="CASCADE")
    points: int
    reason: str = Field(sa_type=Typed)


class LeagueTableRow(Row, table=True):
    """One table of a league's round. It has a game only once its thread has been opened."""

    __tablename__ = "league_table"

    league_id: int = Field(foreign_key="league.id", primary_key=True)
    round: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    members: list[int] = Field(sa_type=JSON)
    """The members' ids, by seat. One alone has a bye."""
    game_id: int | None = Field(default=None, foreign_key="game.id", unique=True)
    told: str | None = None
    """A word for each thing that the league's channel has heard of it, and that is still so."""
