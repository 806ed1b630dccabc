"""Finding, closing and deleting cases."""

import asyncio
import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import get_args

import sqlalchemy as sa
from pydantic_core import to_json

from orchestrator.desk import holds, revisions, runs
from orchestrator.desk.approvals import expire_open
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import SUPERSEDED, Conflict
from orchestrator.desk.listing import suchform
from orchestrator.desk.records import (
    Annahme,
    Case,
    CaseSummary,
    Page,
    Run,
    load_case,
    paged,
)
from orchestrator.store import cases
from orchestrator.store.cases import Attention
from orchestrator.store.database import exclusive
from orchestrator.trip.change import Change
from orchestrator.trip.german import liste
from orchestrator.trip.status import REGELN, CaseStatus

EXPIRING = timedelta(hours=48)
_NUMBER = re.compile(
    r"(?:(?:\bvorgang(?:\s*nr)?|\bnr|#)\.?\s*|(?:angebot\s*)?(?<![\w-])20\d\d-(?=\d{4}))"
    r"([0-9]{1,9})(?:/\d+)?(?![\w-])"
)


async def get(desk: Desk, case_id: str) -> Case:
    return await desk.database.read(load_case, case_id)


async def page(
    desk: Desk,
    *,
    limit: int,
    before: int | None = None,
    search: str = "",
    status: CaseStatus | None = None,
    attention: Attention | None = None,
) -> Page[CaseSummary]:
    """`search` takes words in any order, and a case's number as „Vorgang 32“ or „2026-0032“."""
    text = suchform(search[:200].replace("\x00", " "))
    number = _NUMBER.search(text)
    rows = await desk.database.read(
        cases.page,
        soon=desk.clock() + EXPIRING,
        limit=limit + 1,
        before=before,
        words=[word.strip(",;") for word in _NUMBER.sub(" ", text).split()[:8]],
        nr=int(number[1]) if number else None,
        status=status,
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


async def mark(
    desk: Desk,
    case_id: str,
    status: CaseStatus,
    *,
    by: str,
    variante: str | None = None,
    seen: str | None = None,
) -> Case:
    """Any state may follow any other, and takes back what the last one did to the holds.

    Accepting an offer with variants names one, and makes a new run that has this one alone.
    Sending an amendment leaves the case accepted: what was agreed stands until that is accepted.
    `seen` is the run that the clerk was looking at. It must still be the newest.
    """

    def change(connection: sa.Connection) -> Run | None:
        exclusive(connection, case_id)
        case = load_case(connection, case_id)
        if seen not in (None, case.run_id):
            raise Conflict(SUPERSEDED)
        if status == "sent" and case.nachtrag_offen:
            return None
        was, now = REGELN[case.status], REGELN[status]
        annahmen = _accepted(case, variante, desk.clock()) if now.vereinbart else []
        cases.update(connection, case_id, status=status, annahmen=to_json(annahmen).decode())
        if (was.holds == "loesen") != (now.holds == "loesen"):
            _turn_round(connection, desk, case_id, by)
        entwurf = case.newest.entwurf
        if not (now.vereinbart and entwurf and entwurf.varianten):
            return None
        chosen = Change(basis=entwurf.variante(variante).plan)
        return revisions.add(connection, desk, case.newest, chosen, f"Variante {variante}", by)

    if run := await desk.database.write(change):
        await runs.start(desk, run)
    await holds.update_expiries(desk, case_id)
    return await get(desk, case_id)


def _accepted(case: Case, variante: str | None, now: datetime) -> list[Annahme]:
    entwurf = case.newest.entwurf
    if (
        case.annahmen
        and not case.nachtrag_offen
        and (case.newest.active or case.newest.status == "drafted")
    ):
        if variante not in (None, agreed := case.annahmen[0].variante or "A"):
            raise Conflict(f"Angenommen ist schon Variante {agreed}, nicht {variante}.")
        return case.annahmen  # nothing new to accept
    if not entwurf or entwurf.anfrage.fehlend:
        raise Conflict("Angenommen werden kann nur ein fertiges Angebot.")
    names = ["A", *entwurf.varianten]
    if (variante or entwurf.varianten) and variante not in names:
        raise Conflict(f"Welche Variante ist angenommen? Zur Wahl: {liste(names)}.")
    return [*case.annahmen, Annahme(run_id=case.run_id, variante=variante, at=now)]


def _turn_round(connection: sa.Connection, desk: Desk, case_id: str, by: str) -> None:
    """The customer has declined, or has not after all."""
    case = load_case(connection, case_id)
    if REGELN[case.status].holds == "loesen":
        expire_open(connection, desk, case_id, "Der Kunde hat abgelehnt.")
    else:
        expire_open(connection, desk, case_id, "Die Absage ist zurückgenommen.", "release")
    for hold in case.approvals:
        holds.propose_for_hold(connection, desk, case, hold, case.newest.entwurf, by)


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
