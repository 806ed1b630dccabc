"""Whether a run could be stored now."""

import shutil
from pathlib import Path
from uuid import uuid4

import sqlalchemy as sa

from orchestrator.desk.desk import Desk
from orchestrator.store import workers

# On a full disk, a small write can still succeed in space that SQLite's log already has.
_LEAST_FREE_BYTES = 20_000_000


async def obstacle(desk: Desk) -> str | None:
    """What would keep a run from being stored. A database that refuses a write raises."""
    url = desk.database.engine.url
    if url.get_backend_name() == "sqlite" and url.database:
        free = shutil.disk_usage(Path(url.database).parent).free
        if free < _LEAST_FREE_BYTES:
            return f"Der Datenträger der Datenbank ist voll ({free // 1_000_000} MB frei)."

    def write_and_undo(connection: sa.Connection) -> None:
        workers.beat(connection, name := uuid4().hex, desk.clock())
        workers.forget(connection, [name])

    await desk.database.write(write_and_undo)
    return None
