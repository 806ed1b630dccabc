"""A hold follows its need: what each one calls for, now that the case stands as it does."""

import asyncio
from collections.abc import Iterator

import sqlalchemy as sa

from orchestrator.desk.approvals import move, propose_adjust, propose_hold, propose_release
from orchestrator.desk.desk import Desk
from orchestrator.desk.records import Approval, Case, load_case
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.status import REGELN, Folge

_NOTES: dict[Folge, str] = {
    "passt": "ist vorreserviert; jeder Export nennt das.",
    "genuegt": "ist für mehr Personen vorreserviert als nötig. Bitte sagen Sie es dem Lieferanten.",
    "anpassen": "ist anders vorreserviert. Das Anpassen ist zur Freigabe vorgeschlagen.",
    "klaeren": "ist anders vorreserviert und lässt sich von hier nicht anpassen. "
    "Bitte klären Sie das mit dem Lieferanten.",
    "loesen": "ist vorreserviert, passt aber nicht zu dieser Fassung. "
    "Das Lösen ist zur Freigabe vorgeschlagen.",
}


def follow(
    connection: sa.Connection,
    desk: Desk,
    case: Case,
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


def follow_draft(connection: sa.Connection, desk: Desk, case_id: str, entwurf: Entwurf) -> Entwurf:
    """Open what a new draft calls for. It comes back with a note on each hold."""
    case = load_case(connection, case_id)
    for hold in case.approvals:
        follow(connection, desk, case, hold, entwurf, "code")
    for position in entwurf.positionen if REGELN[case.status].holds != "loesen" else ():
        if position.id in entwurf.reservieren and position.status == "confirmed":
            propose_hold(connection, desk, case_id, case.run_id, position, "kalkulation")
    return entwurf.model_copy(update={"hinweise": (*entwurf.hinweise, *_notes(case, entwurf))})


async def follow_status(desk: Desk, case_id: str) -> None:
    """In an accepted case the holds on our own allotments do not expire. Otherwise they do."""
    case = await desk.database.read(load_case, case_id)
    firm = REGELN[case.status].holds == "fest"
    for hold in (each for each in case.approvals if each.stands):
        until, reason = hold.vorreservierung.bis, None
        if firm and hold.until and hold.folge(case.status, case.newest.entwurf) != "loesen":
            done = await asyncio.to_thread(desk.bestand.festschreiben, hold.id)
            reason = "Angenommen; das Kontingent bleibt belegt."
        else:
            undo = not firm and hold.until is None
            done = undo and await asyncio.to_thread(desk.bestand.befristen, hold.id, until)
        if done:
            values = {"until": None if firm else until, "reason": reason}
            await desk.database.write(move, desk, hold.id, ["held"], "held", **values)


def _notes(case: Case, entwurf: Entwurf) -> Iterator[str]:
    for hold in case.approvals:
        if hold.kind != "hold" or not hold.live or entwurf.anfrage.fehlend:
            continue
        folge, name = hold.folge(case.status, entwurf), f"„{hold.angebot.bezeichnung}“"
        if hold.stands:
            yield f"{name} {_NOTES[folge]}"
        elif folge != "passt":
            yield f"{name} ist womöglich vorreserviert, passt aber nicht mehr."
