"""Queries on runs and their events."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from orchestrator.harness import Json
from orchestrator.store.tables import events, runs

ACTIVE = ("queued", "running")
Row = sa.RowMapping

_SUMMARY = [column for column in runs.c if column.name not in ("auftrag", "entwurf")]

# What every run executes is built once: building a statement takes longer than running it.
_INSERT = runs.insert().returning(*_SUMMARY)
_APPEND = events.insert()
_QUEUED = sa.select(sa.func.count()).where(runs.c.status == "queued")
_BY_ID = sa.select(runs).where(runs.c.id == sa.bindparam("run_id"))
_ROUNDS = (
    sa.select(events.c.agent, sa.func.count())
    .where(events.c.run_id == sa.bindparam("run_id"), events.c.kind == "request")
    .group_by(events.c.agent)
)
_OWNED = sa.update(runs).where(
    runs.c.id == sa.bindparam("run_id"),
    runs.c.attempt == sa.bindparam("owner"),
    runs.c.status == "running",
)
_TAKE = (
    sa.update(runs)
    .where(runs.c.id == sa.bindparam("run_id"), sa.or_(*(runs.c.status == each for each in ACTIVE)))
    .values(attempt=runs.c.attempt + 1)
    .returning(runs)
)


def insert(connection: sa.Connection, **values: object) -> Row:
    """The new row, without its documents."""
    return connection.execute(_INSERT, values).mappings().one()


def get(connection: sa.Connection, run_id: str) -> Row | None:
    return connection.execute(_BY_ID, {"run_id": run_id}).mappings().first()


def revision(connection: sa.Connection, case_id: str, number: int) -> Row | None:
    query = sa.select(runs).where(runs.c.case_id == case_id, runs.c.revision == number)
    return connection.execute(query).mappings().first()


def last_draft(connection: sa.Connection, case_id: str, before: int) -> Row | None:
    """The newest run with a draft among the revisions before this one."""
    query = sa.select(runs).where(runs.c.case_id == case_id, runs.c.revision < before)
    query = query.where(runs.c.entwurf.is_not(None)).order_by(runs.c.revision.desc()).limit(1)
    return connection.execute(query).mappings().first()


def by_key(connection: sa.Connection, key: str) -> Row | None:
    query = sa.select(runs).where(runs.c.idempotency_key == key)
    return connection.execute(query).mappings().first()


def page(
    connection: sa.Connection,
    *,
    limit: int | None,
    before: int | None = None,
    status: str | None = None,
    case_id: str | None = None,
) -> Sequence[Row]:
    """Newest first, without the documents. `before` is the `nr` of an earlier page's last row."""
    query = sa.select(*_SUMMARY).order_by(runs.c.nr.desc()).limit(limit)
    if before is not None:
        query = query.where(runs.c.nr < before)
    if status:
        query = query.where(runs.c.status == status)
    if case_id:
        query = query.where(runs.c.case_id == case_id)
    return connection.execute(query).mappings().all()


def count_queued(connection: sa.Connection) -> int:
    return connection.scalar(_QUEUED) or 0


def untouched(connection: sa.Connection, status: str, since: datetime) -> list[tuple[str, int]]:
    """The id and attempt of each run that has been in this state, unchanged, since then."""
    query = sa.select(runs.c.id, runs.c.attempt)
    query = query.where(runs.c.status == status, runs.c.touched_at < since)
    return [(run_id, attempt) for run_id, attempt in connection.execute(query)]


def update_active(connection: sa.Connection, run_id: str, **values: object) -> Row | None:
    """Change a run that has not ended, and take it from any worker that has it."""
    return connection.execute(_TAKE, {"run_id": run_id, **values}).mappings().first()


def update_owned(connection: sa.Connection, run_id: str, attempt: int, **values: Any) -> bool:
    """False if the run was cancelled, deleted or taken over since this attempt began."""
    return bool(connection.execute(_OWNED, {"run_id": run_id, "owner": attempt, **values}).rowcount)


def append(connection: sa.Connection, run_id: str, new: Sequence[Json]) -> None:
    rows = [
        {"run_id": run_id, "kind": e["kind"], "agent": e.get("agent"), "data": json.dumps(e)}
        for e in new
    ]
    if rows:
        connection.execute(_APPEND, rows)


def trace(connection: sa.Connection, run_id: str, skip: int = 0) -> list[Json]:
    query = sa.select(events.c.data).where(events.c.run_id == run_id).order_by(events.c.nr)
    return [json.loads(data) for data in connection.scalars(query.offset(skip))]


def pulse(connection: sa.Connection, run_id: str) -> tuple[str, int] | None:
    count = sa.select(sa.func.count()).where(events.c.run_id == run_id).scalar_subquery()
    query = sa.select(runs.c.status, count).where(runs.c.id == run_id)
    row = connection.execute(query).first()
    return row and (row[0], row[1])


def rounds(connection: sa.Connection, run_id: str) -> dict[str, int]:
    return {row[0]: row[1] for row in connection.execute(_ROUNDS, {"run_id": run_id})}
