"""Keep the boards that somebody in the queue accepts. Those who are waiting accept `everest`."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    boards = sa.Column("boards", sa.JSON(), nullable=False, server_default='["everest"]')
    op.add_column("queue_entry", boards)
