"""Leagues, their members, and the tables that each round seats them at."""

from datetime import datetime

from sqlalchemy import JSON, BigInteger
from sqlmodel import Field

from bot.storage.kinds import Status
from bot.storage.models.base import Row, Typed, word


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
    round: int = 0
    """The latest to be drawn."""
    round_announced: int = 0
    set_up: str | None = None
    """The secret that lays out every table of that round."""
    holdup: str | None = None
    """Why it cannot go on, once that has been announced."""


class MemberRow(Row, table=True):
    __tablename__ = "league_member"

    id: int = Field(default=None, primary_key=True)
    league_id: int = Field(foreign_key="league.id", index=True)
    person: str | None = Field(index=True)
    """None once they have been erased."""
    name: str = Field(sa_type=Typed)
    has_left: bool = False


class LeagueTableRow(Row, table=True):
    """It is drawn with its round, and has a game only once its thread has been opened."""

    __tablename__ = "league_table"

    league_id: int = Field(foreign_key="league.id", primary_key=True)
    round: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    members: list[int] = Field(sa_type=JSON)
    """By seat. One alone has a bye."""
    game_id: int | None = Field(default=None, foreign_key="game.id", unique=True)
