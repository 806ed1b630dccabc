"""A case's accepted runs and dates, what each revision changed, and holds that are adjusted."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("cases", sa.Column("annahmen", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("cases", sa.Column("termine", sa.Text(), nullable=True))
    op.add_column("cases", sa.Column("letzter_termin", sa.Date(), nullable=True))
    op.add_column("cases", sa.Column("letzte_option", sa.Date(), nullable=True))
    op.add_column("runs", sa.Column("vergleich", sa.Text(), nullable=True))
    op.execute(
        """UPDATE cases SET annahmen = coalesce((
            SELECT '[{"run_id": "' || runs.id || '"}]' FROM runs
            WHERE runs.case_id = cases.id AND runs.status = 'drafted'
            ORDER BY runs.revision DESC LIMIT 1
        ), '[]') WHERE status = 'accepted'"""
    )
    op.execute(
        "UPDATE cases SET suchtext ="
        " replace(replace(replace(suchtext, 'ä', 'ae'), 'ö', 'oe'), 'ü', 'ue')"
    )
    op.drop_index("one_live_approval", "approvals")
    live = sa.text("status IN ('open', 'sending', 'unknown') OR status = 'held' AND kind = 'hold'")
    op.create_index(
        "one_live_approval",
        "approvals",
        ["case_id", "position", "kind"],
        unique=True,
        sqlite_where=live,
        postgresql_where=live,
    )
