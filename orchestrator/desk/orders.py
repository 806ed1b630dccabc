"""Mails to suppliers, as unsent drafts: orders, changes and cancellations."""

import asyncio

import sqlalchemy as sa

from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import NotFound
from orchestrator.desk.exports import MEDIA_TYPES, Document, file_name
from orchestrator.desk.records import Case, load_agreed, load_case
from orchestrator.documents import eml
from orchestrator.documents.bestellung import TITEL, Anlass, Bestellung, bestellungen
from orchestrator.trip.status import REGELN


async def pending(desk: Desk, case_id: str) -> list[Bestellung]:
    """Nordlicht does not know what was sent. A position stays listed until it is firmly booked."""
    return (await desk.database.read(_pending, case_id))[1]


async def mail(desk: Desk, case_id: str, lieferant: str, anlass: Anlass) -> Document:
    case, found = await desk.database.read(_pending, case_id)
    order = next((b for b in found if (b.lieferant, b.anlass) == (lieferant, anlass)), None)
    if not order:
        raise NotFound(f"Für diesen Lieferanten gibt es keine {TITEL[anlass]}.")
    firma, gruppe = desk.betrieb.firma, case.newest.plan.anfrage.gruppe
    address = (await asyncio.to_thread(desk.bestand.adressen)).get(lieferant)
    draft = eml.draft(firma, order.betreff, order.text(firma, case.nummer, gruppe), address)
    notes = [] if draft["To"] else [f"Bitte tragen Sie die E-Mail-Adresse von „{lieferant}“ ein."]
    declined = REGELN[case.status].holds == "loesen"
    if not declined and (case.nachtrag_offen or not case.annahmen):
        notes.append("Der Kunde hat diese Fassung noch nicht angenommen.")
    if order.wiederholt:
        notes.append(
            "An diesen Lieferanten gibt es eine Bestellung und eine Änderung für dieselbe "
            "Leistung. Die Änderung gilt nur, wenn Sie schon bestellt haben."
        )
    if anlass == "storno" and not all(each.referenz for each in order.posten):
        notes.append("Nicht alles darin ist fest gebucht. Stornieren Sie nur, was bestellt ist.")
    name = file_name("eml", TITEL[anlass], lieferant, case.nummer)
    return Document(name, MEDIA_TYPES["eml"], draft.as_bytes(), notes)


def _pending(connection: sa.Connection, case_id: str) -> tuple[Case, list[Bestellung]]:
    case = load_case(connection, case_id)
    entwurf = case.newest.entwurf
    if not entwurf or entwurf.anfrage.fehlend:
        return case, []
    earlier = case.annahmen if case.nachtrag_offen else case.annahmen[:-1]
    vorher = load_agreed(connection, earlier[-1]) if earlier else None
    referenzen = {
        position.id: hold.reference
        for position in entwurf.positionen
        if (hold := case.newest.hold(position)) and hold.reference and not hold.angebot.eigen
    }
    abgesagt = REGELN[case.status].holds == "loesen"
    return case, bestellungen(entwurf, vorher, referenzen, abgesagt=abgesagt)
