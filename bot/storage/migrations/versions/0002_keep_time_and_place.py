"""Keep what a fair clock needs, and the channel that a game's thread is in."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("game", sa.Column("top_channel_id", sa.BigInteger(), nullable=True))
    op.add_column("game", sa.Column("runs_out_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("step", sa.Column("seconds_used", sa.Integer(), nullable=True))
    op.add_column(
        "seat", sa.Column("overtime_seconds", sa.Integer(), nullable=False, server_default="0")
    )
    # Deadlines now have a warning and pauses a reminder. Waking such a game once sets its alarm.
    op.execute(
        "UPDATE game SET wake_at = waiting_since WHERE status = 'RUNNING' "
        "AND (deadline_at IS NOT NULL OR pause IN ('UNATTENDED', 'UNDONE'))"
    )
