"""Queries on cases."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Literal, get_args

import sqlalchemy as sa

from orchestrator.store.runs import Row
from orchestrator.store.tables import approvals, cases, mails

Attention = Literal["needs_info", "unconfirmed", "open_approval", "unknown", "expiring"]

_INSERT = cases.insert()
_BY_ID = sa.select(cases).where(cases.c.id == sa.bindparam("case_id"))
_UPDATE = sa.update(cases).where(cases.c.id == sa.bindparam("case_id"))


def insert(connection: sa.Connection, **values: object) -> None:
    connection.execute(_INSERT, values)


def update(connection: sa.Connection, case_id: str, **values: object) -> None:
    connection.execute(_UPDATE, {"case_id": case_id, **values})


def delete(connection: sa.Connection, case_id: str) -> None:
    connection.execute(sa.delete(cases).where(cases.c.id == case_id))


def get(connection: sa.Connection, case_id: str) -> Row | None:
    return connection.execute(_BY_ID, {"case_id": case_id}).mappings().first()


def add_mails(connection: sa.Connection, case_id: str, message_ids: set[str]) -> None:
    known = connection.scalars(sa.select(mails.c.message_id).where(mails.c.case_id == case_id))
    for each in message_ids - set(known):
        connection.execute(mails.insert(), {"case_id": case_id, "message_id": each})


def with_mail(connection: sa.Connection, message_ids: Collection[str]) -> Sequence[Row]:
    having = sa.select(mails.c.case_id).where(mails.c.message_id.in_(message_ids))
    query = sa.select(cases).where(cases.c.id.in_(having)).order_by(cases.c.nr.desc())
    return connection.execute(query).mappings().all()


def numbered(connection: sa.Connection, numbers: Collection[int]) -> Sequence[Row]:
    query = sa.select(cases).where(cases.c.nr.in_(numbers)).order_by(cases.c.nr.desc())
    return connection.execute(query).mappings().all()


def kunden(connection: sa.Connection, case_ids: Collection[str]) -> dict[str, str]:
    rows = connection.execute(sa.select(cases.c.id, cases.c.kunde).where(cases.c.id.in_(case_ids)))
    return {row.id: row.kunde for row in rows}


def page(
    connection: sa.Connection,
    *,
    soon: datetime,
    limit: int,
    before: int | None,
    words: Sequence[str],
    nr: int | None,
    status: str | None,
    attention: Attention | None,
) -> Sequence[Row]:
    """Newest first, each with a column for every kind of attention."""
    flags = _flags(soon)
    query = sa.select(cases, *(flag.label(f"is_{name}") for name, flag in flags.items()))
    query = query.where(*(cases.c.suchtext.contains(word, autoescape=True) for word in words))
    if before is not None:
        query = query.where(cases.c.nr < before)
    if nr is not None:
        query = query.where(cases.c.nr == nr)
    if status:
        query = query.where(cases.c.status == status)
    if attention:
        query = query.where(flags[attention])
    return connection.execute(query.order_by(cases.c.nr.desc()).limit(limit)).mappings().all()


def with_dates(connection: sa.Connection, since: date) -> Sequence[Row]:
    """Those that may have something due from this day on."""
    last = cases.c.letzter_termin
    promised = cases.c.status.in_(("sent", "accepted")) & (last.is_(None) | (last >= since))
    held = cases.c.id.in_(
        sa.select(approvals.c.case_id).where(
            approvals.c.until.is_not(None), approvals.c.status == "held"
        )
    )
    query = sa.select(cases).where(promised | held | (cases.c.letzte_option >= since))
    return connection.execute(query).mappings().all()


def counts(connection: sa.Connection, soon: datetime) -> dict[Attention, int]:
    count = sa.select(sa.func.count()).select_from(cases)
    return {name: connection.scalar(count.where(flag)) or 0 for name, flag in _flags(soon).items()}


def _flags(soon: datetime) -> dict[Attention, sa.ColumnElement[bool]]:
    def has(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
        return cases.c.id.in_(sa.select(approvals.c.case_id).where(*conditions))

    undecided = cases.c.status.in_(("open", "sent"))
    flags = (
        undecided & (cases.c.run_status == "needs_info"),
        undecided & cases.c.unconfirmed,
        has(approvals.c.status == "open"),
        has(approvals.c.status == "unknown"),
        has(approvals.c.status == "held", approvals.c.until < soon),
    )
    return dict(zip(get_args(Attention), flags, strict=True))
