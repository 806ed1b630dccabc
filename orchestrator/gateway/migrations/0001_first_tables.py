"""Approvals, pinned definitions and the log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "approvals",
        sa.Column("nr", sa.Integer(), primary_key=True),
        sa.Column("id", sa.String(), nullable=False, unique=True),
        sa.Column("tool", sa.String(), nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False, index=True),
        sa.Column("server", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False, index=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("lifetime", sa.Float(), nullable=False),
        sa.Column("opened_at", sa.DateTime(), nullable=False),
        sa.Column("moved_at", sa.DateTime(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), index=True),
        sa.Column("sender", sa.String()),
        sa.Column("result", sa.Text()),
    )
    op.create_table(
        "pins",
        sa.Column("tool", sa.String(), primary_key=True),
        sa.Column("definition", sa.JSON(), nullable=False),
        sa.Column("changed", sa.JSON()),
    )
    op.create_table(
        "calls",
        sa.Column("nr", sa.Integer(), primary_key=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("tool", sa.String(), nullable=False),
        sa.Column("arguments", sa.Text(), nullable=False),
        sa.Column("level", sa.String()),
        sa.Column("approval", sa.String()),
        sa.Column("class", sa.String(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("ms", sa.Integer(), nullable=False),
        sa.Column("raw", sa.Text()),
        sa.Column("got", sa.Text()),
    )
