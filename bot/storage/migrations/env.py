"""Alembic runs this file, on the connection that `bot.storage.schema` hands it."""

from typing import Literal

from alembic import context
from sqlalchemy import TypeDecorator

from bot.storage.models import Row


def plain_type(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration names only SQLAlchemy's own types, so that it outlives any of ours."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_as_batch=True,
    render_item=plain_type,
)
with context.begin_transaction():
    context.run_migrations()
