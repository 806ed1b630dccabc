"""The learners, their attempts, and the cases that are still to be cleared."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "lab_seats",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("nonce", sa.Text),
        sa.Column("joined_at", sa.DateTime),
        sa.Column("switches", sa.JSON, nullable=False),
        sa.Column("game", sa.Text),
        sa.Column("escapes", sa.Integer, nullable=False),
    )
    op.create_table(
        "lab_attempts",
        sa.Column("nr", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("learner", sa.String, nullable=False, index=True),
        sa.Column("exercise", sa.Text),
        sa.Column("prediction", sa.Integer),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("run_id", sa.Text),
        sa.Column("case_id", sa.Text),
        sa.Column("holds", sa.Integer),
        sa.Column("outcome", sa.Text),
        sa.Column("reason", sa.Text),
    )
    op.create_table(
        "lab_leftovers",
        sa.Column("case_id", sa.String, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
    )
