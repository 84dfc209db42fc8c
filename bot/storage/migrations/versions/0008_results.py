"""Keep what ratings need."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for table, column in (("game", "had_hints"), ("seat", "is_rated")):
        op.add_column(
            table, sa.Column(column, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("game", sa.Column("ending", sa.String(), nullable=True))
    op.create_index("ix_game_ending", "game", ["ending", "status"])
    has_ended = sa.text("ending IS NOT NULL")
    op.create_index(
        "ix_game_ended_at",
        "game",
        ["server_id", "status", "ended_at", "id", "revision", "ending"],
        sqlite_where=has_ended,
        postgresql_where=has_ended,
    )
    op.execute("UPDATE game SET had_hints = hints WHERE revision >= 0")
