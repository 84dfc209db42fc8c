"""Keep each person's sandbox, and each game's pinned message."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("game", sa.Column("pinned_message_id", sa.BigInteger(), nullable=True))
    op.add_column("game", sa.Column("pin_stage", sa.String(16), nullable=True))
    op.add_column("game", sa.Column("pin_shown", sa.String(), nullable=True))
    op.add_column(
        "game", sa.Column("pin_changes", sa.Integer(), nullable=False, server_default="0")
    )
    op.create_table(
        "sandbox",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("person", sa.String(), nullable=False),
        sa.Column("head", sa.Integer(), nullable=False),
        sa.Column("line", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name=op.f("fk_sandbox_game_id")),
        sa.PrimaryKeyConstraint("game_id", "person", name=op.f("pk_sandbox")),
    )
