"""A hold follows its need: what each one calls for, now that the case stands as it does."""

import asyncio
from collections.abc import Iterator
from datetime import datetime

import sqlalchemy as sa

from orchestrator.desk.approvals import move, propose_adjust, propose_hold, propose_release
from orchestrator.desk.desk import Desk
from orchestrator.desk.records import Approval, Case, CaseSummary, load_approvals, load_case
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.plan import Wahl
from orchestrator.trip.status import REGELN, Folge

_ALLOTMENT = "Angenommen; das Kontingent bleibt belegt."
_NOTES: dict[Folge, str] = {
    "passt": "ist vorreserviert; jeder Export nennt das.",
    "genuegt": "ist für mehr Personen vorreserviert als nötig. Bitte sagen Sie es dem Lieferanten.",
    "anpassen": "ist anders vorreserviert. Das Anpassen ist zur Freigabe vorgeschlagen.",
    "klaeren": "ist anders vorreserviert und lässt sich von hier nicht anpassen. "
    "Bitte klären Sie das mit dem Lieferanten.",
    "loesen": "ist vorreserviert, passt aber nicht zu dieser Fassung. "
    "Das Lösen ist zur Freigabe vorgeschlagen.",
}


def propose_for_hold(
    connection: sa.Connection,
    desk: Desk,
    case: CaseSummary,
    hold: Approval,
    entwurf: Entwurf | None,
    by: str,
) -> None:
    """Propose what this hold needs. What is proposed already is not proposed again."""
    folge = hold.folge(case.status, entwurf) if hold.stands else "passt"
    if folge == "loesen":
        propose_release(connection, desk, hold, case.run_id, by)
    elif folge == "anpassen" and entwurf and (position := entwurf.position(hold.position)):
        propose_adjust(connection, desk, hold, position, case.run_id, by)


def propose_for_draft(
    connection: sa.Connection, desk: Desk, case: CaseSummary, entwurf: Entwurf
) -> Entwurf:
    """Open what a new draft calls for. It comes back with a note on each hold."""
    approvals = load_approvals(connection, case.id)
    for hold in approvals:
        propose_for_hold(connection, desk, case, hold, entwurf, "code")
    for position in entwurf.positionen if REGELN[case.status].holds != "loesen" else ():
        if position.id in entwurf.reservieren and position.status == "confirmed":
            propose_hold(connection, desk, case.id, case.run_id, position, "kalkulation")
    notes = _notes(case, approvals, entwurf)
    return entwurf.model_copy(update={"hinweise": (*entwurf.hinweise, *notes)})


async def update_expiries(desk: Desk, case_id: str) -> None:
    """Give each hold on own rates the expiry that the case's state and its answers call for."""
    if not any(each.stands for each in await desk.database.read(load_approvals, case_id)):
        return
    case = await desk.database.read(load_case, case_id)
    own = await asyncio.to_thread(desk.bestand.lieferanten)
    for hold in (each for each in case.approvals if each.stands and each.angebot.lieferant in own):
        until, reason = _expiry(case, hold)
        if until == hold.until:
            continue
        if until is None and reason == _ALLOTMENT:
            done = await asyncio.to_thread(desk.bestand.festschreiben, hold.id)
        else:
            done = await asyncio.to_thread(desk.bestand.befristen, hold.id, until)
        if done:
            await desk.database.write(
                move, desk, hold.id, ["held"], "held", until=until, reason=reason
            )


def _expiry(case: Case, hold: Approval) -> tuple[datetime | None, str | None]:
    entwurf, asked = case.newest.entwurf, hold.vorreservierung.bis
    firm = REGELN[case.status].holds == "fest"
    if not entwurf or (firm and hold.folge(case.status, entwurf) == "loesen"):
        return hold.until, hold.reason  # an amendment that drops it may yet fall through
    offer = hold.position, Wahl.of(hold.angebot)
    if any((each.position, each.wahl) == offer for each in entwurf.plan.buchungen):
        return None, "Fest gebucht."
    need = entwurf.plan.need(hold.position)
    option = need.zusage if need and (need.id, need.wahl) == offer else None
    if option and option.bis and not option.zurueckgezogen:
        return (option.bis, "Bis zum Ende der Option.") if firm else (min(asked, option.bis), None)
    return (None, _ALLOTMENT) if firm and not option else (min(asked, hold.until or asked), None)


def _notes(case: CaseSummary, approvals: list[Approval], entwurf: Entwurf) -> Iterator[str]:
    for hold in approvals:
        if hold.kind != "hold" or not hold.live or entwurf.anfrage.fehlend:
            continue
        folge, name = hold.folge(case.status, entwurf), f"„{hold.angebot.bezeichnung}“"
        if hold.stands:
            yield f"{name} {_NOTES[folge]}"
        elif folge != "passt":
            yield f"{name} ist womöglich vorreserviert, passt aber nicht mehr."
