"""What a moderator has been shown, and has yet to confirm."""

from sqlmodel import Field

from bot.storage.models.base import Row, Typed


class DraftRow(Row, table=True):
    """The reason that a person last gave for a preview. It is too long for a button to hold."""

    __tablename__ = "draft"

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    person: str = Field(primary_key=True)
    reason: str = Field(sa_type=Typed)
