"""The server's only state: which approvals have been used. All replicas share it."""

from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from servers.common.database import Moment, open_database

_SPENT = sa.Table(
    "spent_approvals",
    sa.MetaData(),
    sa.Column("id", sa.String(200), primary_key=True),
    sa.Column("spent_at", Moment, nullable=False),
)


def open_store(url: str) -> sa.Engine:
    return open_database(url, "lieferanten", Path(__file__).parent / "migrations")


def spend(engine: sa.Engine, approval_id: str, at: datetime) -> bool:
    """Commit the use of an approval. False if it was used before, on whichever replica."""
    try:
        with engine.begin() as connection:
            connection.execute(_SPENT.insert().values(id=approval_id, spent_at=at))
    except sa.exc.IntegrityError:
        return False
    return True
