"""Approvals and their states. Each function needs a write transaction. Nothing here sends.

open → approved | rejected | expired
approved → sending | rejected | expired
sending → done | failed | unknown
unknown → done | failed        by a person, never by sending again
"""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any, Literal

import psutil
import sqlalchemy as sa

from orchestrator.gateway.tables import approvals
from servers.common.errors import InputError

Status = Literal["open", "approved", "rejected", "expired", "sending", "done", "failed", "unknown"]
LIVE: tuple[Status, ...] = ("open", "approved", "sending", "unknown")
_GRACE = timedelta(seconds=5)  # for a sender to record what came back at its deadline
_A = approvals.c


@dataclass(frozen=True)
class Approval:
    id: str
    tool: str
    arguments: dict[str, Any]
    status: Status
    note: str
    opened_at: datetime
    moved_at: datetime
    until: datetime
    """When it expires, or when it turns unknown if it is being sent."""


_SHOWN = sa.select(*(_A[each.name] for each in fields(Approval))).order_by(_A.nr.desc())


@dataclass(frozen=True)
class Wanted:
    tool: str
    arguments: dict[str, Any]
    """As a person sees them, without the server's secrets."""
    digest: str
    """Of the tool and its exact arguments."""
    server: str
    """A digest of where the call would go."""
    lifetime: float


def join(connection: sa.Connection, call: Wanted, now: datetime) -> Approval:
    """The approval that answers for this call: the last one while it stands, or else a new one."""
    _lapse(connection, now)
    same, elsewhere = _A.digest == call.digest, _A.server != call.server
    _move(connection, same & elsewhere & _A.status.in_(("open", "approved")), "expired", now)
    latest = _SHOWN.where(same & (~elsewhere | _A.status.in_(LIVE))).limit(1)
    for last in _load(connection, latest):
        if _stands(connection, last, now):
            return last
    earlier = _load(connection, _SHOWN.where(same & _A.sent_at.is_not(None)).limit(1))
    notes = (f"The same call was sent before: {it.id}, {it.status}. {it.note}" for it in earlier)
    while _load(connection, _SHOWN.where(_A.id == (new_id := secrets.token_hex(3)))):
        pass
    connection.execute(
        approvals.insert().values(
            id=new_id,
            **vars(call),
            status="open",
            note="".join(notes).strip(),
            opened_at=now,
            moved_at=now,
            until=now + timedelta(seconds=call.lifetime),
        )
    )
    return get(connection, new_id, now)


def get(connection: sa.Connection, approval_id: str, now: datetime) -> Approval:
    _lapse(connection, now)
    if not (found := _load(connection, _SHOWN.where(_A.id == approval_id))):
        raise InputError(f"There is no approval {approval_id}.")
    return found[0]


def listed(connection: sa.Connection, now: datetime, ended: int | None = None) -> list[Approval]:
    """Newest first: the live ones, and the `ended` others that moved last, or all."""
    _lapse(connection, now)
    recent = sa.select(_A.nr).where(_A.status.not_in(LIVE)).order_by(_A.moved_at.desc())
    return _load(connection, _SHOWN.where(_A.status.in_(LIVE) | _A.nr.in_(recent.limit(ended))))


def result(connection: sa.Connection, approval_id: str) -> str | None:
    stored: str | None = connection.scalar(sa.select(_A.result).where(_A.id == approval_id))
    return stored


def decide(connection: sa.Connection, approval_id: str, status: Status, now: datetime) -> Approval:
    """A person's step. A yes can be taken back for as long as nothing was sent."""
    sources: dict[Status, Sequence[Status]] = {
        "approved": ["open"],
        "rejected": ["open", "approved"],
        "done": ["unknown"],
        "failed": ["unknown"],
    }
    if (was := get(connection, approval_id, now).status) not in sources[status]:
        raise InputError(f"Approval {approval_id} is {was}, not {sources[status][0]}.")
    if was == "unknown":
        note = f"Settled by a person as {'done' if status == 'done' else 'undone'}."
        end(connection, approval_id, status, now, note=note, sent=status == "done")
    else:
        _move(connection, _A.id == approval_id, status, now)
    return get(connection, approval_id, now)


def claim(connection: sa.Connection, approval_id: str, deadline: datetime, now: datetime) -> bool:
    """True for one caller alone, among all gateways on this state."""
    _lapse(connection, now)
    approved = (_A.id == approval_id) & (_A.status == "approved")
    values = {"until": deadline + _GRACE, "sent_at": now, "sender": _process(os.getpid())}
    return _move(connection, approved, "sending", now, **values)


def end(
    connection: sa.Connection,
    approval_id: str,
    status: Status,
    now: datetime,
    *,
    note: str = "",
    result: str | None = None,
    sent: bool = True,
) -> None:
    """Its time starts again, so that a late approval still covers the client's retries."""
    this = (_A.id == approval_id) & _A.status.in_(("sending", "unknown"))
    until = now + timedelta(seconds=connection.scalar(sa.select(_A.lifetime).where(this)) or 0)
    values = {"note": note, "result": result, "until": until} | ({} if sent else {"sent_at": None})
    _move(connection, this, status, now, **values)
    outdated = _A.result.is_not(None) & (_A.until < now)
    connection.execute(approvals.update().where(outdated).values(result=None))


def _stands(connection: sa.Connection, approval: Approval, now: datetime) -> bool:
    if approval.status not in ("done", "rejected"):
        return approval.status in LIVE
    overtaken = connection.scalar(sa.select(sa.exists().where(_A.sent_at > approval.moved_at)))
    return now < approval.until and not overtaken


def _lapse(connection: sa.Connection, now: datetime) -> None:
    """Apply what time and crashes have decided. No process has to be running for that."""
    query = sa.select(_A.id, _A.status, _A.until, _A.sender)
    for row in connection.execute(query.where(_A.status.in_(LIVE[:3]))).all():
        if row.status == "sending" and (row.until <= now or not _alive(row.sender)):
            note = "The gateway ended before it had recorded an answer."
            _move(connection, _A.id == row.id, "unknown", now, note=note)
        elif row.until <= now:
            _move(connection, _A.id == row.id, "expired", now)


def _move(
    connection: sa.Connection,
    which: sa.ColumnElement[bool],
    status: Status,
    now: datetime,
    **values: object,
) -> bool:
    change = approvals.update().where(which).values(status=status, moved_at=now, **values)
    return bool(connection.execute(change).rowcount)


def _load(connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> list[Approval]:
    return [Approval(*row) for row in connection.execute(query)]


def _process(pid: int) -> str | None:
    """With its start, since a pid is used again. None if it has ended."""
    try:
        process = psutil.Process(pid)
        ended = process.status() == psutil.STATUS_ZOMBIE
        return None if ended else f"{pid} {process.create_time() - psutil.boot_time():.0f}"
    except psutil.Error:
        return None


def _alive(sender: str) -> bool:
    return _process(int(sender.split()[0])) == sender
