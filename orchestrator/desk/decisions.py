"""A person decides an approval. An approved call is sent at most once (2.6-06)."""

import asyncio
import logging
import time

import sqlalchemy as sa

from orchestrator.desk import approvals, holds
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotConfirmed
from orchestrator.desk.events import Refused, Sent, raw_and_failure
from orchestrator.desk.nachpruefung import Changed, nachpruefen
from orchestrator.desk.records import Approval, ApprovalStatus
from orchestrator.desk.settlement import record
from orchestrator.harness import AlreadyClaimed, Failure, Json, send_once
from orchestrator.harness.trace import millis_since, note
from orchestrator.store import runs
from orchestrator.team.tools import ANPASSEN, LOESEN, RESERVIEREN
from servers.common.approval import Claim
from servers.common.logs import run_id
from servers.lieferanten.schema import Anpassung, Loesung

_DECIDED = "Über diese Freigabe ist schon entschieden."
_log = logging.getLogger(__name__)


async def reject(desk: Desk, approval_id: str, *, by: str) -> Approval:
    return await _close(desk, await approvals.get(desk, approval_id), "rejected", by, None)


async def approve(desk: Desk, approval_id: str, *, by: str) -> Approval:
    """Returns when the outcome is recorded, be it `unknown`."""
    approval = await approvals.get(desk, approval_id)
    if approval.status != "open":
        raise await _refusal(desk, approval, by, "approve")
    if approval.kind != "release" and (changed := await _changed(desk, approval)):
        return await _close(desk, approval, "expired", by, changed.reason)
    # A caller that goes away must not tear the call from the record of its outcome.
    await asyncio.shield(_send(desk, approval, by))
    await holds.update_expiries(desk, approval.case_id)
    return await approvals.get(desk, approval_id)


async def _changed(desk: Desk, approval: Approval) -> Changed | None:
    if approval.kind == "hold" and approval.vorreservierung.bis <= desk.clock():
        return Changed("Die gewünschte Frist ist schon verstrichen.")
    trace = desk.sequel(approval.run_id)
    found = await nachpruefen(desk, trace, approval.angebot, approval.vorreservierung.bedarf)
    await trace.flush()
    if isinstance(found, Failure):
        raise NotConfirmed(
            f"Die Verfügbarkeit ließ sich nicht erneut prüfen. {found.reason} "
            "Nichts wurde gesendet; die Freigabe bleibt offen."
        )
    return found if isinstance(found, Changed) else None


async def _close(
    desk: Desk, approval: Approval, status: ApprovalStatus, by: str, reason: str | None
) -> Approval:
    decided = {"decided_by": by, "decided_at": desk.clock(), "reason": reason}
    moved = await desk.database.write(
        approvals.move, desk, approval.id, ["open"], status, **decided
    )
    if moved is None:
        raise await _refusal(desk, approval, by, "reject" if status == "rejected" else "approve")
    return moved


async def _refusal(desk: Desk, approval: Approval, by: str, decision: str) -> Conflict:
    trace = desk.sequel(approval.run_id)
    note(trace, Refused, id=approval.id, by=by, decision=decision)
    await trace.flush()
    return Conflict(_DECIDED)


def _call(approval: Approval) -> tuple[str, Json]:
    wanted = approval.vorreservierung
    if not approval.hold_id:
        return RESERVIEREN, wanted.model_dump(mode="json")
    hold = Loesung(lieferant=wanted.lieferant, schluessel=approval.hold_id)
    if approval.kind == "release":
        return LOESEN, hold.model_dump(mode="json")
    return ANPASSEN, Anpassung(**dict(hold), bedarf=wanted.bedarf).model_dump(mode="json")


async def _send(desk: Desk, approval: Approval, by: str) -> None:
    run_id.set(approval.run_id)
    tool, arguments = _call(approval)

    async def claim(claimed: Claim) -> bool:
        decided = {"decided_by": by, "decided_at": desk.clock(), "deadline": claimed.deadline}
        write = desk.database.write
        return bool(await write(approvals.move, desk, approval.id, ["open"], "sending", **decided))

    start, left = time.monotonic(), []
    result = await send_once(
        desk.servers.lieferanten,
        tool,
        arguments,
        approval_id=approval.id,
        key=desk.approval_key,
        claim=claim,
        limits=desk.limits,
        clock=desk.clock,
        on_send=lambda: left.append(tool),
    )
    if isinstance(result, AlreadyClaimed):
        raise await _refusal(desk, approval, by, "approve")
    raw, failure = raw_and_failure(result)
    trace = desk.sequel(approval.run_id)
    note(
        trace,
        Sent,
        agent="freigabe",
        approval=approval.id,
        tool=tool,
        chosen_by="clerk",
        arguments=arguments,
        sent=arguments,
        raw=raw,
        failure=failure,
        attempts=len(left),
        ms=millis_since(start),
    )

    def change(connection: sa.Connection) -> Approval:
        runs.append(connection, approval.run_id, trace.take())
        return record(connection, desk, approval.id, result)

    settled = await desk.database.write(change)
    _log.info("approval %s is %s", settled.id, settled.status)
