"""Keep lobbies, invitations, rematches, the queue and forum tags."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "lobby",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("person", sa.String(), nullable=True),
        sa.Column("name", sa.String(), nullable=True),
        sa.Column("starts_with", sa.Integer(), nullable=True),
        sa.Column("wake_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("is_nudged", sa.Boolean(), nullable=False),
        _goes_with_game("lobby"),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_lobby")),
    )
    op.create_table(
        "invitation",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False, index=True),
        sa.Column("person", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        _goes_with_game("invitation"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_invitation")),
    )
    op.create_table(
        "rematch",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("rematch_id", sa.Integer(), nullable=False, index=True),
        _goes_with_game("rematch"),
        _goes_with_game("rematch", "rematch_id"),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_rematch")),
    )
    op.create_table(
        "queue_entry",
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("person", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("front", sa.String(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("top_channel_id", sa.BigInteger(), nullable=False),
        sa.Column("is_private", sa.Boolean(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.Column("paces", sa.JSON(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("knows_of_holdup", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("server_id", "person", name=op.f("pk_queue_entry")),
    )
    op.create_table(
        "forum_tag",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("was_refused", sa.Boolean(), nullable=False),
        _goes_with_game("forum_tag"),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_forum_tag")),
    )
    # An older lobby's alarm rings at once, which only begins its wait.
    op.execute("UPDATE game SET wake_at = created_at WHERE status = 'LOBBY' AND pause IS NULL")


def _goes_with_game(table: str, column: str = "game_id") -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], ["game.id"], name=name, ondelete="CASCADE")
