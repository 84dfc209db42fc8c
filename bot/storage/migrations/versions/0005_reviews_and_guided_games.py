"""Keep each game's review, sandboxes that start in the past, and which games are guided."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "game", sa.Column("is_guided", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("sandbox", sa.Column("start", sa.Integer(), nullable=True))
    op.create_table(
        "review",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("head", sa.Integer(), nullable=False),
        sa.Column("findings", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name=op.f("fk_review_game_id")),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_review")),
    )
