"""Alembic runs this file, on the connection that `bot.storage.schema` hands it."""

from alembic import context

from bot.storage.models import Row

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
