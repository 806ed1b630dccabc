"""The approvals that have been used."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "spent_approvals",
        sa.Column("id", sa.String(200), primary_key=True),
        sa.Column("spent_at", sa.DateTime, nullable=False),
    )
