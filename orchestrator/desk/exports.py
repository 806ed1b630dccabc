"""A run as a file. The stored draft never changes; each export shows it as things stand now."""

import asyncio
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, assert_never

from orchestrator.desk import agreed, cases, caveats, runs
from orchestrator.desk.current import current
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.desk.records import Case, Run
from orchestrator.documents import bestaetigung, eml, lieferantenanfrage, pdf, xlsx
from orchestrator.documents.brief import brief
from orchestrator.documents.briefkopf import Kopf
from orchestrator.documents.pflichtangaben import FORMBLATT, formblatt
from orchestrator.documents.zimmerliste import zimmerliste
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf

Kind = Literal["pdf", "eml", "xlsx", "txt", "zimmerliste", "bestaetigung"]
MEDIA_TYPES: dict[Kind, str] = {
    "pdf": "application/pdf",
    "eml": "message/rfc822",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "txt": "text/plain; charset=utf-8",
    "zimmerliste": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "bestaetigung": "application/pdf",
}
_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}
)


@dataclass(frozen=True)
class Document:
    name: str
    """Letters, digits and hyphens before the suffix, so it is safe in any header or folder."""
    media_type: str
    content: bytes
    notes: list[str]
    """For the clerk, to be read before sending."""


async def export(desk: Desk, run_id: str, kind: Kind) -> Document:
    run = await runs.get(desk, run_id)
    case = await cases.get(desk, run.case_id)
    if kind == "bestaetigung":
        return await _confirmation(desk, case)
    stored = _entwurf(run)
    if kind == "zimmerliste":
        return await _zimmerliste(case, run, stored)
    if stored.anfrage.fehlend and kind in ("pdf", "xlsx"):
        raise Conflict("Eine Rückfrage gibt es nur als E-Mail (.eml) oder als Text (.txt).")
    entwurf, notes = await current(desk, run, stored)
    notes += [*caveats.unsettled(entwurf), *caveats.superseded(case, run)]
    betrieb, kopf = entwurf.as_priced(desk.betrieb), _kopf(desk, case, run)
    if kind in ("pdf", "eml") and (case.nachtrag_offen or not case.annahmen):
        notes += caveats.expired(entwurf, kopf)
    return await asyncio.to_thread(_render, kind, run, entwurf, betrieb, kopf, notes)


async def supplier_enquiry(desk: Desk, run_id: str, position_id: str) -> Document:
    """An e-mail that asks the supplier for availability, price and option date."""
    run = await runs.get(desk, run_id)
    if not (position := _entwurf(run).position(position_id)):
        raise NotFound("Diese Position gibt es in diesem Lauf nicht.")
    firma, case = desk.betrieb.firma, await cases.get(desk, run.case_id)
    text = lieferantenanfrage.text(position, firma, case.zeichen(run))
    address = (await asyncio.to_thread(desk.bestand.adressen)).get(position.lieferant or "")
    mail = eml.draft(firma, lieferantenanfrage.betreff(position), text, address)
    wessen = f"von „{position.lieferant}“" if position.lieferant else "des Lieferanten"
    notes = [] if mail["To"] else [f"Bitte tragen Sie die E-Mail-Adresse {wessen} ein."]
    notes += caveats.superseded(case, run)
    name = file_name("eml", "Anfrage", position.bezeichnung, position.bedarf.anreise)
    return Document(name, MEDIA_TYPES["eml"], mail.as_bytes(), notes)


async def _zimmerliste(case: Case, run: Run, entwurf: Entwurf) -> Document:
    if not any(each.zimmer and not each.optional for each in entwurf.positionen):
        raise Conflict("Eine Zimmerliste gibt es nur zu einem Angebot mit Unterkunft.")
    content = await asyncio.to_thread(zimmerliste, entwurf, case.nummer)
    name = file_name("xlsx", "Zimmerliste", entwurf.anfrage.ziel, entwurf.anfrage.anreise)
    notes = ["Die Zimmerliste gilt für Variante A."] * bool(entwurf.varianten)
    return Document(name, MEDIA_TYPES["xlsx"], content, [*notes, *caveats.superseded(case, run)])


async def _confirmation(desk: Desk, case: Case) -> Document:
    run, stored, schritte, notes = await desk.database.read(agreed.load, case)
    entwurf, unconfirmed = await current(desk, run, stored)
    betrieb, kopf = entwurf.as_priced(desk.betrieb), _kopf(desk, case, run)
    notes += [*unconfirmed, *caveats.unsettled(entwurf), *bestaetigung.notes(entwurf, betrieb)]
    notes += await asyncio.to_thread(caveats.pdf_gaps, entwurf, betrieb)
    content = await asyncio.to_thread(pdf.bestaetigung, entwurf, betrieb, kopf, schritte)
    name = file_name("pdf", "Reisebestätigung", entwurf.anfrage.ziel, entwurf.anfrage.anreise)
    return Document(name, MEDIA_TYPES["bestaetigung"], content, notes)


def _entwurf(run: Run) -> Entwurf:
    if not run.entwurf:
        raise Conflict("Dieser Lauf hat keinen Entwurf.")
    return run.entwurf


def _render(
    kind: Literal["pdf", "eml", "xlsx", "txt"],
    run: Run,
    entwurf: Entwurf,
    betrieb: Betrieb,
    kopf: Kopf,
    notes: list[str],
) -> Document:
    anfrage = entwurf.anfrage
    letter = None if anfrage.fehlend else brief(entwurf, betrieb)
    text = letter.text if letter else entwurf.text
    offer = "Angebot" if entwurf.nachtrag is None else "Nachtrag"
    title = "Kalkulation" if kind == "xlsx" else offer if letter else "Rückfrage"
    words = (title, anfrage.ziel, anfrage.anreise)
    match kind:
        case "txt":
            content = f"{text}\n".encode()
        case "xlsx":
            content = xlsx.kalkulation(entwurf, kopf.zeichen)
        case "pdf":
            content = pdf.angebot(entwurf, betrieb, kopf)
            if formblatt(betrieb):
                notes = [*notes, f"Das {FORMBLATT} ist nicht im PDF; bitte legen Sie es bei."]
        case "eml":
            attachments = {}
            if letter:
                attachments[file_name("pdf", *words)] = pdf.angebot(entwurf, betrieb, kopf)
                if form := formblatt(betrieb):
                    attachments[f"Formblatt{form[0]}"] = form[1]
            subject = letter.betreff if letter else "Rückfrage zu Ihrer Anfrage"
            mail = eml.reply(
                betrieb.firma,
                run.auftrag.nachrichten,
                subject,
                text,
                attachments,
                anfrage.empfaenger,
                run.kopie,
                run.case_id,
            )
            content = mail.as_bytes()
            if not mail["To"]:
                notes = [*notes, "Bitte tragen Sie die E-Mail-Adresse des Kunden ein."]
        case _:
            assert_never(kind)
    if letter and kind in ("pdf", "eml"):
        notes = [
            *notes,
            *caveats.pdf_gaps(entwurf, betrieb),
            *caveats.too_late(entwurf, betrieb, kopf),
        ]
    return Document(file_name(kind, *words), MEDIA_TYPES[kind], content, notes)


def _kopf(desk: Desk, case: Case, run: Run) -> Kopf:
    """The clerk is whoever last worked on this draft and has a name in the settings."""
    names = desk.betrieb.firma.mitarbeiter
    known = (names.get(each.created_by) for each in case.runs if each.revision <= run.revision)
    accepted = case.annahmen[0].at if case.annahmen else None
    return Kopf(case.zeichen(run), next(filter(None, known), ""), desk.clock(), accepted)


def file_name(suffix: Kind, *words: object) -> str:
    spelt = " ".join(str(word)[:60] for word in words if word).translate(_UMLAUTS)
    plain = unicodedata.normalize("NFKD", spelt).encode("ascii", "ignore").decode()
    return f"{'-'.join(re.findall('[A-Za-z0-9]+', plain))}.{suffix}"
