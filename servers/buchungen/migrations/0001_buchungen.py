"""The bookings."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "buchungen",
        sa.Column("nummer", sa.Text, primary_key=True),
        sa.Column("kunde", sa.Text, nullable=False),
        sa.Column("kontakt", sa.Text, nullable=False),
        sa.Column("ziel", sa.Text, nullable=False),
        sa.Column("anreise", sa.Date, nullable=False),
        sa.Column("abreise", sa.Date, nullable=False),
        sa.Column("personen", sa.Integer, nullable=False),
        sa.Column("unterkunft", sa.Text, nullable=False),
    )
