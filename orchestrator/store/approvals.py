"""Queries on approvals."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from orchestrator.store.runs import Row
from orchestrator.store.tables import approvals

_OF_CASE = (
    sa.select(approvals)
    .where(approvals.c.case_id == sa.bindparam("case_id"))
    .order_by(approvals.c.nr)
)


def insert(connection: sa.Connection, **values: object) -> Row:
    return connection.execute(approvals.insert().returning(approvals), values).mappings().one()


def move(
    connection: sa.Connection, approval_id: str, sources: Sequence[str], **values: object
) -> Row | None:
    """One atomic step of the state machine. None if the approval is in none of these states."""
    change = sa.update(approvals).values(values).returning(approvals)
    change = change.where(approvals.c.id == approval_id, approvals.c.status.in_(sources))
    return connection.execute(change).mappings().first()


def end_adjustments(connection: sa.Connection, hold: Row) -> None:
    """The adjustments that were made to a hold end as it has."""
    made = (approvals.c.hold_id == hold["id"]) & (approvals.c.status == "held")
    change = sa.update(approvals).where(approvals.c.case_id == hold["case_id"], made)
    connection.execute(change.values(status=hold["status"]))


def get(connection: sa.Connection, approval_id: str) -> Row | None:
    query = sa.select(approvals).where(approvals.c.id == approval_id)
    return connection.execute(query).mappings().first()


def of_case(connection: sa.Connection, case_id: str) -> Sequence[Row]:
    return connection.execute(_OF_CASE, {"case_id": case_id}).mappings().all()


def page(
    connection: sa.Connection, *, limit: int, before: int | None, statuses: Sequence[str]
) -> Sequence[Row]:
    """Newest first."""
    query = sa.select(approvals).order_by(approvals.c.nr.desc()).limit(limit)
    if before is not None:
        query = query.where(approvals.c.nr < before)
    if statuses:
        query = query.where(approvals.c.status.in_(statuses))
    return connection.execute(query).mappings().all()


def holds(connection: sa.Connection, limit: int) -> Sequence[Row]:
    """The one that expires first comes first."""
    query = sa.select(approvals).where(approvals.c.status == "held", approvals.c.kind == "hold")
    query = query.order_by(approvals.c.until.asc().nulls_last(), approvals.c.nr).limit(limit)
    return connection.execute(query).mappings().all()


def due(connection: sa.Connection, now: datetime) -> Sequence[Row]:
    """Those whose state time has overtaken, and those whose outcome is unknown."""
    status = approvals.c.status
    query = sa.select(approvals).where(
        (status == "unknown")
        | (status == "sending") & (approvals.c.deadline < now)
        | status.in_(("open", "held")) & (approvals.c.until <= now)
    )
    return connection.execute(query).mappings().all()
