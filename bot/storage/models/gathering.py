"""People who are looking for a game, or are wanted for one.

A row that names a game is deleted with it.
"""

from datetime import datetime

from sqlalchemy import JSON, BigInteger
from sqlmodel import Field

from bot.storage.kinds import Status
from bot.storage.models.base import Row, Typed, word


class LobbyRow(Row, table=True):
    """It lasts until its game starts or is called off, as do the invitations."""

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
    made_at: datetime
    knows_of_holdup: bool = False
    """They have been told that they fit a table which cannot be opened yet."""


class TagRow(Row, table=True):
    """What a forum's post was last tagged for. It is deleted once that is a game being over."""

    __tablename__ = "forum_tag"

    game_id: int = Field(foreign_key="game.id", ondelete="CASCADE", primary_key=True)
    status: Status = Field(sa_type=word(Status))
    was_refused: bool
    """If so, the post has been told why."""
