"""Continuing a case. A stored draft never changes, so every change is a new run."""

import asyncio
import secrets
from datetime import date, datetime, time
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from orchestrator.desk import runs
from orchestrator.desk.approvals import expire_open, require_newest
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, Repeated
from orchestrator.desk.records import Run, load_case
from orchestrator.documents.bausteine import standard
from orchestrator.intake.reader import read
from orchestrator.store import cases
from orchestrator.store.database import exclusive
from orchestrator.trip.anfrage import Korrektur, Nachricht
from orchestrator.trip.betrieb import Marge
from orchestrator.trip.entwurf import ARTEN, Auftrag, Auszug, Entbehrlich, Entwurf, Wahl
from servers.common.clock import BERLIN, today
from servers.common.errors import InputError
from servers.common.wire import Amount, Wire
from servers.lieferanten.schema import Art

_MAX_MESSAGES = 20
_Prose = Annotated[str, Field(max_length=5000, pattern=r"^[^\x00-\x08\x0b\x0c\x0e-\x1f]*$")]


class Aenderung(Wire):
    """What the clerk changes. With nothing set, the draft is checked and priced again."""

    korrektur: Korrektur | None = None
    wahl: dict[Art, str] = {}
    """For a position, the id or the name of one of its alternatives."""
    ohne: tuple[Entbehrlich, ...] | None = None
    """The needs to leave out, in place of any earlier list. For the coach, correct `bus`."""
    marge: Marge | None = None
    """After margin tax, as a share of the revenue: "0.12"."""
    freiplaetze: int | None = Field(default=None, ge=0, le=100)
    anrede: _Prose | None = None
    einleitung: _Prose | None = None
    schluss: _Prose | None = None
    """The letter's prose. The facts between `einleitung` and `schluss` are always code's."""
    auszuege: tuple[Auszug, ...] | None = Field(default=None, max_length=10)
    """The passages from the terms that the letter quotes."""


class Zusage(Wire):
    """A supplier's answer to our enquiry, in the unit and currency of its rate."""

    position: Art
    preis: Annotated[Amount, Field(gt=0)]
    ez_zuschlag: Annotated[Amount, Field(ge=0)] | None = None
    option_bis: date = Field(lt=date(9999, 1, 1), gt=date(2000, 1, 1))


_ANLAESSE = {
    "korrektur": "Korrektur",
    "wahl": "Anderes Angebot",
    "ohne": "Leistungen",
    "marge": "Marge",
    "freiplaetze": "Freiplätze",
    "anrede": "Text",
    "einleitung": "Text",
    "schluss": "Text",
    "auszuege": "Reisebedingungen",
}


async def reply(desk: Desk, run_id: str, nachricht: Nachricht, *, by: str) -> Run:
    """The customer has written again, so the agents start over. What is held comes first."""
    base = await runs.get(desk, run_id)
    earlier = base.auftrag.nachrichten
    if len(earlier) >= _MAX_MESSAGES:
        raise Conflict(f"Ein Vorgang fasst höchstens {_MAX_MESSAGES} Nachrichten.")
    ziele, day = await desk.ziele(), today(desk.clock)
    # The customer's newest word on a field outranks the clerk's earlier correction of it.
    anfrage = await asyncio.to_thread(read, (*earlier, nachricht), ziele, Korrektur(), day)
    named = {beleg.feld for beleg in anfrage.belege if beleg.nachricht == len(earlier)}
    update = {
        "nachrichten": (*earlier, nachricht),
        "korrektur": Korrektur(**base.auftrag.korrektur.model_dump(exclude=named)),
        "wahl": {a.position: Wahl.of(a.angebot) for a in base.approvals if a.status == "held"},
        "wortlaut": None,
    }
    return await _next(desk, base, base.auftrag.model_copy(update=update), "Antwort", by)


async def revise(desk: Desk, run_id: str, aenderung: Aenderung, *, by: str) -> Run:
    base = await runs.get(desk, run_id)
    changed = aenderung.model_dump(exclude_defaults=True)
    anlass = ", ".join(dict.fromkeys(_ANLAESSE[name] for name in changed)) or "Erneut geprüft"
    return await _next(desk, base, _revised(base, aenderung), anlass, by)


async def record_zusage(desk: Desk, run_id: str, zusage: Zusage, *, by: str) -> Run:
    """Make the supplier's answer an allotment for this case, and price again with it."""
    base = await runs.get(desk, run_id)
    await desk.database.read(require_newest, base)
    position = base.entwurf and base.entwurf.position(zusage.position)
    if not (position and position.angebot):
        raise Conflict("Für diese Position gibt es kein Angebot, das ein Lieferant zusagen könnte.")
    if zusage.option_bis < today(desk.clock):
        raise InputError("Das Optionsdatum liegt in der Vergangenheit.")
    await asyncio.to_thread(
        desk.bestand.zusagen,
        position.angebot.lieferant,
        position.angebot.id,
        position.bedarf,
        zusage.preis,
        zusage.ez_zuschlag,
        datetime.combine(zusage.option_bis, time(23, 59), BERLIN),
    )
    return await _next(desk, base, _revised(base, Aenderung()), "Zusage des Lieferanten", by)


def _revised(base: Run, aenderung: Aenderung) -> Auftrag:
    auftrag, entwurf = base.auftrag, base.entwurf
    corrected = aenderung.korrektur.model_dump(exclude_none=True) if aenderung.korrektur else {}
    wortlaut = entwurf.wortlaut if entwurf and entwurf.wortlaut else auftrag.wortlaut
    if corrected and wortlaut and wortlaut.quelle == "modell":
        wortlaut = standard()  # the model wrote about the trip as it was
    parts = {"anrede", "einleitung", "schluss"}
    if prose := aenderung.model_dump(include=parts, exclude_none=True):
        if wortlaut is None:
            raise Conflict("Es gibt noch kein Angebot, dessen Text sich ändern ließe.")
        edited = wortlaut.model_copy(update=prose)
        # A new salutation alone does not make a model's prose the clerk's.
        own = (edited.einleitung, edited.schluss) != (wortlaut.einleitung, wortlaut.schluss)
        wortlaut = edited.model_copy(update={"quelle": "sachbearbeitung"}) if own else edited
    personen = corrected.get("personen") or (entwurf and entwurf.anfrage.personen)
    if personen and aenderung.freiplaetze and aenderung.freiplaetze >= personen:
        raise InputError("Es muss mindestens eine zahlende Person bleiben.")
    positionen = entwurf.positionen if entwurf else ()
    wahl = auftrag.wahl | {each.art: Wahl.of(each.angebot) for each in positionen if each.angebot}
    wahl |= {art: _pick(entwurf, art, name) for art, name in aenderung.wahl.items()}
    kept = ("ohne", "marge", "freiplaetze", "auszuege")
    return auftrag.model_copy(
        update={
            "korrektur": auftrag.korrektur.model_copy(update=corrected),
            "wahl": wahl,
            "wortlaut": wortlaut,
            **{name: value for name in kept if (value := getattr(aenderung, name)) is not None},
        }
    )


def _pick(entwurf: Entwurf | None, art: Art, name: str) -> Wahl:
    position = entwurf and entwurf.position(art)
    angebote = (position.angebot, *position.alternativen) if position and position.angebot else ()
    for angebot in angebote:
        if name.casefold() in (Wahl.of(angebot).id.casefold(), angebot.bezeichnung.casefold()):
            return Wahl.of(angebot)
    known = ", ".join(f"„{angebot.bezeichnung}“" for angebot in angebote) or "nichts"
    raise InputError(f"{ARTEN[art]}: Dieses Angebot gibt es nicht. Zur Wahl steht: {known}.")


async def _next(desk: Desk, base: Run, auftrag: Auftrag, anlass: str, by: str) -> Run:
    def create(connection: sa.Connection) -> Run:
        exclusive(connection, base.case_id)
        newest = load_case(connection, base.case_id).newest
        if (newest.revision, newest.auftrag, newest.created_by) == (base.revision + 1, auftrag, by):
            raise Repeated("Mit dieser Änderung gibt es schon eine neuere Fassung.")
        require_newest(connection, base)
        run_id = secrets.token_hex(8)
        expire_open(connection, desk, base.case_id, "Es gibt eine neuere Fassung.")
        cases.update(connection, base.case_id, run_id=run_id, run_status="queued")
        return runs.add_run(
            connection, desk, run_id, base.case_id, base.revision + 1, auftrag, anlass, by
        )

    return await runs.start(desk, await desk.database.write(create))
