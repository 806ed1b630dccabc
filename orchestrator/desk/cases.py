"""Finding, closing and deleting cases."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from typing import get_args

import sqlalchemy as sa

from orchestrator.desk.approvals import expire_open, move, propose_release
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict
from orchestrator.desk.records import (
    Case,
    CaseStatus,
    CaseSummary,
    Page,
    load_case,
    paged,
)
from orchestrator.store import cases
from orchestrator.store.cases import Attention
from orchestrator.store.database import exclusive

EXPIRING = timedelta(hours=48)


async def get(desk: Desk, case_id: str) -> Case:
    return await desk.database.read(load_case, case_id)


async def page(
    desk: Desk,
    *,
    limit: int,
    before: int | None = None,
    search: str = "",
    attention: Attention | None = None,
) -> Page[CaseSummary]:
    rows = await desk.database.read(
        cases.page,
        soon=desk.clock() + EXPIRING,
        limit=limit + 1,
        before=before,
        words=search[:200].replace("\x00", " ").casefold().split()[:8],
        attention=attention,
    )
    found = [
        CaseSummary.of(row, attention=[name for name in get_args(Attention) if row[f"is_{name}"]])
        for row in rows
    ]
    return paged(found, limit)


async def counts(desk: Desk) -> dict[Attention, int]:
    return await desk.database.read(cases.counts, desk.clock() + EXPIRING)


async def kunden(desk: Desk, case_ids: set[str]) -> dict[str, str]:
    return await desk.database.read(cases.kunden, case_ids)


async def mark(desk: Desk, case_id: str, status: CaseStatus, *, by: str) -> Case:
    """Declining proposes the releases. Accepting keeps our own allotments taken."""

    def change(connection: sa.Connection) -> None:
        exclusive(connection, case_id)
        case = load_case(connection, case_id)
        if status == "accepted" and case.newest.status != "drafted":
            raise Conflict("Angenommen werden kann nur ein fertiges Angebot.")
        cases.update(connection, case_id, status=status)
        if status == "declined" and case.status != "declined":
            expire_open(connection, desk, case_id, "Der Kunde hat abgelehnt.")
            for hold in case.approvals:
                if hold.status == "held":
                    propose_release(connection, desk, hold, case.run_id, by)

    await desk.database.write(change)
    await keep_allotments(desk, case_id)
    return await get(desk, case_id)


async def keep_allotments(desk: Desk, case_id: str) -> None:
    """Once a case is accepted, the holds on our own allotments that it uses no longer expire."""
    case = await get(desk, case_id)
    entwurf = case.newest.entwurf
    for position in entwurf.positionen if entwurf and case.status == "accepted" else ():
        hold = case.newest.hold(position)
        if hold is None or hold.until is None:
            continue
        if await asyncio.to_thread(desk.bestand.festschreiben, hold.id):
            kept = {"until": None, "reason": "Angenommen; das Kontingent bleibt belegt."}
            await desk.database.write(move, desk, hold.id, ["held"], "held", **kept)


async def delete(desk: Desk, case_id: str) -> None:
    """Remove the case with its messages, drafts, traces and approvals."""

    def change(connection: sa.Connection) -> Case:
        exclusive(connection, case_id)
        case = load_case(connection, case_id)
        if any(approval.live for approval in case.approvals):
            raise Conflict("Der Vorgang hat noch eine offene Freigabe oder eine Vorreservierung.")
        cases.delete(connection, case_id)
        return case

    case = await desk.database.write(change)
    with suppress(KeyError):
        desk.running[case.run_id].cancel()
    await asyncio.to_thread(desk.bestand.vergessen, case_id)
    await desk.database.scrub()
