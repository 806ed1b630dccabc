"""What became of a sent call. An unknown outcome is settled by reading, never by sending again."""

import asyncio
import time
from datetime import datetime, timedelta
from urllib.parse import quote

import sqlalchemy as sa
from pydantic import ValidationError

from orchestrator.desk import holds
from orchestrator.desk.approvals import move
from orchestrator.desk.desk import Desk
from orchestrator.desk.events import LookedUp, raw_and_failure
from orchestrator.desk.records import IN_FLIGHT, Approval, ApprovalStatus, load_approval, load_case
from orchestrator.harness import Failure, Json
from orchestrator.harness.trace import millis_since, note
from orchestrator.store import approvals, runs
from orchestrator.store.database import exclusive
from servers.common.errors import ErrorClass
from servers.lieferanten.schema import RESERVIERUNG_URI, Reservierung

GRACE = timedelta(seconds=60)
"""We assume that no supplier acts on a request later than this after its deadline."""
FIRST_INTERVAL = timedelta(seconds=5)
_LAST_INTERVAL = timedelta(minutes=1)


def record(
    connection: sa.Connection, desk: Desk, approval_id: str, answer: Json | Failure
) -> Approval:
    """Record the answer to the call itself."""
    if isinstance(answer, Failure):
        status: ApprovalStatus = "unknown" if answer.error is ErrorClass.UNKNOWN else "failed"
        # Only from `sending`: what a read has found out since counts for more.
        move(connection, desk, approval_id, ["sending"], status, reason=answer.reason)
    else:
        _apply(connection, desk, approval_id, answer, asked_at=None)
        reason = "Die Antwort des Lieferanten war nicht eindeutig."
        move(connection, desk, approval_id, ["sending"], "unknown", reason=reason)
    return load_approval(connection, approval_id)


async def settle(desk: Desk, case_id: str | None = None) -> None:
    """One pass over the approvals that time has overtaken. Any worker may run it at any time."""
    due = await desk.database.read(approvals.due, desk.clock())
    rows = [row for row in due if case_id in (None, row["case_id"])]
    await asyncio.gather(*(_settle(desk, Approval.of(row)) for row in rows))


async def _settle(desk: Desk, approval: Approval) -> None:
    write, now = desk.database.write, desk.clock()
    if approval.status in ("open", "held"):
        reason = "Die Frist ist abgelaufen."
        await write(move, desk, approval.id, [approval.status], "expired", reason=reason)
        return
    if approval.status == "sending":
        reason = "Bis zur Frist wurde keine Antwort festgehalten."
        await write(move, desk, approval.id, ["sending"], "unknown", reason=reason)
    elif approval.checked_at and approval.deadline:
        interval = min(max((now - approval.deadline) / 24, FIRST_INTERVAL), _LAST_INTERVAL)
        if now - approval.checked_at < interval:
            return
    uri = RESERVIERUNG_URI.format(
        lieferant=quote(approval.vorreservierung.lieferant, safe=""),
        schluessel=approval.schluessel,
    )
    start = time.monotonic()
    found = await desk.servers.lieferanten.resource(uri, desk.limits.deadline)
    raw, failure = raw_and_failure(found)
    trace = desk.sequel(approval.run_id)
    note(trace, LookedUp, id=approval.id, uri=uri, raw=raw, failure=failure, ms=millis_since(start))

    def change(connection: sa.Connection) -> None:
        exclusive(connection, approval.case_id)
        if not approvals.move(connection, approval.id, ["unknown"], checked_at=now):
            return  # another read, or the answer itself, has settled it meanwhile
        runs.append(connection, approval.run_id, trace.take())
        if raw is not None:
            _apply(connection, desk, approval.id, raw, asked_at=now)

    await write(change)
    await holds.update_expiries(desk, approval.case_id)


def _apply(
    connection: sa.Connection, desk: Desk, approval_id: str, found: Json, asked_at: datetime | None
) -> None:
    """Take over the supplier's record if it is conclusive. `asked_at` marks a read."""
    approval = load_approval(connection, approval_id)
    exclusive(connection, approval.case_id)
    try:
        reservierung = Reservierung.model_validate(found)
    except ValidationError:
        return
    hold_id = approval.schluessel
    if reservierung.schluessel != hold_id:
        return
    too_late = bool(asked_at and approval.deadline and asked_at > approval.deadline + GRACE)

    def end(status: ApprovalStatus, reason: str | None = None, **values: object) -> Approval | None:
        return move(connection, desk, approval.id, IN_FLIGHT, status, reason=reason, **values)

    settled = None
    match approval.kind, reservierung.status:
        case "hold", "held":
            settled = end("held", until=reservierung.bis, reference=reservierung.referenz)
        case "hold", "released" | "expired":
            end("expired", "Die Vorreservierung bestand und ist beim Lieferanten schon beendet.")
        case "hold", "not_found" if too_late:
            end("failed", "Beim Lieferanten ist nichts angekommen.")
        case "release", "released" | "expired" | "not_found":
            end("released")
            move(connection, desk, hold_id, ["held"], "released")
        case "release", "held" if too_late:
            settled = end("failed", "Die Vorreservierung besteht beim Lieferanten weiter.")
        case "adjust", "held" if reservierung.anpassung == approval.id:
            if settled := end("held", reference=reservierung.referenz):
                now_held = {"auftrag": approval.vorreservierung, "angebot": approval.angebot}
                values = {name: each.model_dump_json() for name, each in now_held.items()}
                approvals.move(connection, hold_id, ["held"], **values)
        case "adjust", "held" if too_late:
            settled = end("failed", "Beim Lieferanten ist nichts angekommen; er hält wie bisher.")
        case "adjust", "released" | "expired" | "not_found":
            end("failed", "Die Vorreservierung besteht beim Lieferanten nicht mehr.")
            move(connection, desk, hold_id, ["held"], "expired", reason="Beim Lieferanten beendet.")
        case "adjust", "refused":
            settled = end("failed", "Der Lieferant hat abgelehnt. Geändert wurde nichts.")
        case _, "refused":
            end("failed", "Der Lieferant hat abgelehnt.")
    if settled:
        _catch_up(connection, desk, settled)


def _catch_up(connection: sa.Connection, desk: Desk, settled: Approval) -> None:
    """The case may have moved on while the call was under way. What failed is not asked again."""
    case = load_case(connection, settled.case_id)
    if settled.status == "held" or settled.run_id != case.run_id:
        hold = load_approval(connection, settled.schluessel)
        holds.propose_for_hold(connection, desk, case, hold, case.newest.entwurf, "code")
