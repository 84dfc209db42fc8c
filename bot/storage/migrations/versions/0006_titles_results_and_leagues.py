"""Keep titles, each seat's result, announcements and leagues."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("game", sa.Column("is_private", sa.Boolean(), nullable=True))
    op.add_column("game", sa.Column("title", sa.String(), nullable=True))
    op.add_column("game", sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("seat", sa.Column("place", sa.Integer(), nullable=True))
    op.add_column("seat", sa.Column("score", sa.Integer(), nullable=True))
    with op.batch_alter_table("post") as post:
        post.alter_column("game_id", existing_type=sa.Integer(), nullable=True)
        post.add_column(sa.Column("buttons", sa.JSON(), nullable=True))
    op.create_table(
        "league",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("front", sa.String(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False, index=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("top_channel_id", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("board", sa.LargeBinary(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column("deadline_seconds", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("round_announced", sa.Integer(), nullable=False),
        sa.Column("set_up", sa.String(), nullable=True),
        sa.Column("holdup", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_league")),
    )
    op.create_table(
        "league_member",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("league_id", sa.Integer(), nullable=False, index=True),
        sa.Column("person", sa.String(), nullable=True, index=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("has_left", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["league_id"], ["league.id"], name=op.f("fk_league_member_league_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_league_member")),
    )
    op.create_table(
        "league_table",
        sa.Column("league_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("members", sa.JSON(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["league_id"], ["league.id"], name=op.f("fk_league_table_league_id")
        ),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name=op.f("fk_league_table_game_id")),
        sa.PrimaryKeyConstraint("league_id", "round", "number", name=op.f("pk_league_table")),
        sa.UniqueConstraint("game_id", name=op.f("uq_league_table_game_id")),
    )
