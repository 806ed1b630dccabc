"""Opening approvals, and moving them through their states. Nothing here sends anything.

    open → rejected | expired | sending
    sending → held | failed | unknown
    unknown → held | failed
    held → released | expired

A release is an approval of its own, and ends as `released` where a hold ends as `held`. So is an
adjustment: `held` says that it was made, and it ends with its hold.
"""

import uuid
from collections.abc import Sequence
from datetime import datetime, time, timedelta

import sqlalchemy as sa

from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import SUPERSEDED, Conflict
from orchestrator.desk.events import Moved
from orchestrator.desk.records import (
    Approval,
    ApprovalStatus,
    Page,
    Run,
    load_approval,
    load_approvals,
    load_case,
    load_run,
    paged,
)
from orchestrator.harness import Trace
from orchestrator.harness.trace import note
from orchestrator.store import approvals, cases, runs
from orchestrator.store.database import exclusive
from orchestrator.trip.entwurf import Position
from orchestrator.trip.status import REGELN
from servers.common.clock import BERLIN
from servers.lieferanten.schema import Vorreservierung


async def open_hold(desk: Desk, run_id: str, position_id: str, *, by: str) -> Approval:
    def change(connection: sa.Connection) -> Approval:
        run = load_run(connection, run_id)
        require_newest(connection, run, lock=True)
        if REGELN[load_case(connection, run.case_id).status].holds == "loesen":
            raise Conflict("Der Kunde hat abgelehnt; vorreserviert wird nichts mehr.")
        position = run.entwurf and run.entwurf.position(position_id)
        if not position or position.status != "confirmed":
            raise Conflict("Vorreservieren lässt sich nur eine bestätigte Position.")
        if position.gebucht:
            raise Conflict("Diese Position ist schon fest gebucht.")
        if position.getippt:
            raise Conflict("Eine eigene Zeile buchen Sie selbst beim Lieferanten.")
        if not (opened := propose_hold(connection, desk, run.case_id, run_id, position, by)):
            raise Conflict("Für diese Position gibt es schon eine Freigabe oder Vorreservierung.")
        return opened

    return await desk.database.write(change)


async def open_release(desk: Desk, hold_id: str, *, by: str) -> Approval:
    def change(connection: sa.Connection) -> Approval:
        exclusive(connection, load_approval(connection, hold_id).case_id)
        hold = load_approval(connection, hold_id)
        if not hold.stands:
            raise Conflict("Lösen lässt sich nur eine bestehende Vorreservierung.")
        if not (opened := propose_release(connection, desk, hold, hold.run_id, by)):
            raise Conflict("Für das Lösen gibt es schon eine Freigabe.")
        return opened

    return await desk.database.write(change)


async def get(desk: Desk, approval_id: str) -> Approval:
    return await desk.database.read(load_approval, approval_id)


async def page(
    desk: Desk, *, limit: int, before: int | None = None, statuses: Sequence[ApprovalStatus] = ()
) -> Page[Approval]:
    rows = await desk.database.read(
        approvals.page, limit=limit + 1, before=before, statuses=statuses
    )
    return paged([Approval.of(row) for row in rows], limit)


async def holds(desk: Desk, limit: int = 500) -> list[Approval]:
    """What is held now, by expiry."""
    return [Approval.of(row) for row in await desk.database.read(approvals.holds, limit)]


def move(
    connection: sa.Connection,
    /,
    desk: Desk,
    approval_id: str,
    sources: Sequence[ApprovalStatus],
    status: ApprovalStatus,
    **values: object,
) -> Approval | None:
    """Take one step and note it in the run's trace. None if someone else was faster."""
    row = approvals.move(connection, approval_id, sources, status=status, **values)
    if row and row["kind"] == "hold" and status in ("released", "expired"):
        approvals.end_adjustments(connection, row)
        for each in load_approvals(connection, row["case_id"]):
            if each.hold_id == approval_id and each.status == "open":
                reason = "Die Vorreservierung besteht nicht mehr."
                move(connection, desk, each.id, ["open"], "expired", reason=reason)
    return _noted(connection, desk, row) if row else None


def expire_open(
    connection: sa.Connection, desk: Desk, case_id: str, reason: str, kind: str | None = None
) -> None:
    for approval in load_approvals(connection, case_id):
        if approval.status == "open" and kind in (None, approval.kind):
            move(connection, desk, approval.id, ["open"], "expired", reason=reason)


def require_newest(connection: sa.Connection, run: Run, *, lock: bool = False) -> None:
    """This is also why a second click changes nothing: the first one made a newer run."""
    if lock:
        exclusive(connection, run.case_id)
    case = cases.get(connection, run.case_id)
    if not case or case["run_id"] != run.id:
        raise Conflict(SUPERSEDED)
    if run.active:
        raise Conflict("Der Lauf ist noch nicht zu Ende.")


def propose_release(
    connection: sa.Connection, desk: Desk, hold: Approval, run_id: str, by: str
) -> Approval | None:
    return _open(
        connection,
        desk,
        case_id=hold.case_id,
        run_id=run_id,
        position=hold.position,
        kind="release",
        auftrag=hold.vorreservierung.model_dump_json(),
        angebot=hold.angebot.model_dump_json(),
        hold_id=hold.id,
        until=hold.until,
        created_by=by,
    )


def propose_adjust(
    connection: sa.Connection, desk: Desk, hold: Approval, position: Position, run_id: str, by: str
) -> Approval | None:
    vorreservierung = hold.vorreservierung.model_copy(update={"bedarf": position.bedarf})
    return _open(
        connection,
        desk,
        case_id=hold.case_id,
        run_id=run_id,
        position=hold.position,
        kind="adjust",
        auftrag=vorreservierung.model_dump_json(),
        angebot=(position.angebot or hold.angebot).model_dump_json(),
        hold_id=hold.id,
        created_by=by,
    )


def propose_hold(
    connection: sa.Connection, desk: Desk, case_id: str, run_id: str, position: Position, by: str
) -> Approval | None:
    if not (angebot := position.angebot):
        return None
    departure = datetime.combine(position.bedarf.anreise, time(23, 59), BERLIN)
    until = min(desk.clock() + timedelta(days=desk.betrieb.optionstage), departure)
    vorreservierung = Vorreservierung(
        lieferant=angebot.lieferant, angebot=angebot.id, bedarf=position.bedarf, bis=until
    )
    return _open(
        connection,
        desk,
        case_id=case_id,
        run_id=run_id,
        position=position.id,
        kind="hold",
        auftrag=vorreservierung.model_dump_json(),
        angebot=angebot.model_dump_json(),
        until=until,
        created_by=by,
    )


def _open(connection: sa.Connection, desk: Desk, **values: object) -> Approval | None:
    """None if the need has a live approval of this kind: the unique index says so."""
    try:
        with connection.begin_nested():
            row = approvals.insert(
                connection, id=uuid.uuid4().hex, status="open", created_at=desk.clock(), **values
            )
    except sa.exc.IntegrityError:
        return None
    return _noted(connection, desk, row)


def _noted(connection: sa.Connection, desk: Desk, row: runs.Row) -> Approval:
    approval = Approval.of(row)
    trace = Trace(clock=desk.clock)
    shown = {"id", "position", "status", "created_by", "decided_by", "reason"}
    note(trace, Moved, action=approval.kind, **approval.model_dump(include=shown))
    runs.append(connection, approval.run_id, trace.events)
    return approval
