"""Queries on the workers' heartbeats."""

from datetime import datetime

import sqlalchemy as sa

from orchestrator.store.tables import workers


def beat(connection: sa.Connection, worker: str, now: datetime) -> None:
    forget(connection, [worker])
    connection.execute(workers.insert(), {"id": worker, "seen_at": now})


def names(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(sa.select(workers.c.id)))


def lapsed(connection: sa.Connection, since: datetime) -> list[str]:
    return list(connection.scalars(sa.select(workers.c.id).where(workers.c.seen_at < since)))


def forget(connection: sa.Connection, ids: list[str]) -> None:
    connection.execute(sa.delete(workers).where(workers.c.id.in_(ids)))
