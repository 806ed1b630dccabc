"""A run as a file. The stored draft never changes; each export shows it as things stand now."""

import asyncio
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from textwrap import shorten
from typing import Literal, assert_never

from orchestrator.desk import agreed, cases, runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.desk.nachpruefung import nachpruefen
from orchestrator.desk.records import Approval, Case, Run
from orchestrator.documents import bestaetigung, eml, lieferantenanfrage, pdf, preisblock, xlsx
from orchestrator.documents.brief import brief
from orchestrator.documents.briefkopf import Kopf, logo
from orchestrator.documents.pflichtangaben import FORMBLATT, absagetag, formblatt, missing
from orchestrator.documents.zimmerliste import zimmerliste
from orchestrator.harness import Trace
from orchestrator.harness.guards.freshness import doubt
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import FELDER, liste, tag
from orchestrator.trip.reise import Reise
from orchestrator.trip.stimmig import bettenlage
from servers.lieferanten.schema import Angebot

__all__ = ["MEDIA_TYPES", "Document", "Kind", "export", "file_name", "missing", "supplier_enquiry"]

Kind = Literal["pdf", "eml", "xlsx", "txt", "zimmerliste", "bestaetigung"]
MEDIA_TYPES: dict[Kind, str] = {
    "pdf": "application/pdf",
    "eml": "message/rfc822",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "txt": "text/plain; charset=utf-8",
    "zimmerliste": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "bestaetigung": "application/pdf",
}
# The notes travel in an HTTP header, which has to stay small.
_NAMED_REQUESTS = 10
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
    entwurf, notes = await _current(desk, run, stored)
    notes += [*_unsettled(entwurf), *_superseded(case, run)]
    betrieb, kopf = entwurf.as_priced(desk.betrieb), _kopf(desk, case, run)
    if kind in ("pdf", "eml") and (case.nachtrag_offen or not case.annahmen):
        notes += _expired(entwurf, kopf)
    return await asyncio.to_thread(_render, kind, run, entwurf, betrieb, kopf, notes)


async def supplier_enquiry(desk: Desk, run_id: str, position_id: str) -> Document:
    """An e-mail that asks the supplier for availability, price and option date."""
    run = await runs.get(desk, run_id)
    if not (position := _entwurf(run).position(position_id)):
        raise NotFound("Diese Position gibt es in diesem Lauf nicht.")
    firma, case = desk.betrieb.firma, await cases.get(desk, run.case_id)
    text = lieferantenanfrage.text(position, firma, _zeichen(case, run))
    address = (await asyncio.to_thread(desk.bestand.adressen)).get(position.lieferant or "")
    mail = eml.draft(firma, lieferantenanfrage.betreff(position), text, address)
    wessen = f"von „{position.lieferant}“" if position.lieferant else "des Lieferanten"
    notes = [] if mail["To"] else [f"Bitte tragen Sie die E-Mail-Adresse {wessen} ein."]
    notes += _superseded(case, run)
    name = file_name("eml", "Anfrage", position.bezeichnung, position.bedarf.anreise)
    return Document(name, MEDIA_TYPES["eml"], mail.as_bytes(), notes)


async def _zimmerliste(case: Case, run: Run, entwurf: Entwurf) -> Document:
    if not any(each.zimmer and not each.optional for each in entwurf.positionen):
        raise Conflict("Eine Zimmerliste gibt es nur zu einem Angebot mit Unterkunft.")
    content = await asyncio.to_thread(zimmerliste, entwurf, case.nummer)
    name = file_name("xlsx", "Zimmerliste", entwurf.anfrage.ziel, entwurf.anfrage.anreise)
    notes = ["Die Zimmerliste gilt für Variante A."] * bool(entwurf.varianten)
    return Document(name, MEDIA_TYPES["xlsx"], content, [*notes, *_superseded(case, run)])


async def _confirmation(desk: Desk, case: Case) -> Document:
    run, stored, schritte, notes = await desk.database.read(agreed.load, case)
    entwurf, unconfirmed = await _current(desk, run, stored)
    betrieb, kopf = entwurf.as_priced(desk.betrieb), _kopf(desk, case, run)
    notes += [*unconfirmed, *_unsettled(entwurf), *bestaetigung.notes(entwurf, betrieb)]
    notes += await asyncio.to_thread(_pdf_notes, entwurf, betrieb)
    content = await asyncio.to_thread(pdf.bestaetigung, entwurf, betrieb, kopf, schritte)
    name = file_name("pdf", "Reisebestätigung", entwurf.anfrage.ziel, entwurf.anfrage.anreise)
    return Document(name, MEDIA_TYPES["bestaetigung"], content, notes)


def _entwurf(run: Run) -> Entwurf:
    if not run.entwurf:
        raise Conflict("Dieser Lauf hat keinen Entwurf.")
    return run.entwurf


def _unsettled(entwurf: Entwurf) -> Iterator[str]:
    if not entwurf.anfrage.fehlend:
        yield from bettenlage(Reise.of(entwurf.plan))
    if felder := [FELDER[feld] for feld in entwurf.anfrage.pruefen]:
        yield f"Noch zu prüfen: {liste(felder)}."
    for each, need in entwurf.vom_modell:
        zitat = shorten(each.zitat, 100, placeholder=" …")
        yield f"Das Modell hat „{zitat}“ als „{need.bezeichnung}“ verstanden."
    for each in entwurf.offene_anliegen[:_NAMED_REQUESTS]:
        yield f"Offenes Anliegen: „{shorten(each.zitat, 100, placeholder=' …')}“"
    if (more := len(entwurf.offene_anliegen) - _NAMED_REQUESTS) > 0:
        yield f"Weitere offene Anliegen: {more}."


def _superseded(case: Case, run: Run) -> list[str]:
    return [] if case.run_id == run.id else ["Zu diesem Vorgang gibt es schon eine neuere Fassung."]


def _expired(entwurf: Entwurf, kopf: Kopf) -> Iterator[str]:
    if entwurf.fristen and (bis := entwurf.fristen.gueltig_bis) < kopf.today:
        yield f"Das Angebot galt bis {tag(bis)}. Eine neue Fassung hat neue Fristen."


async def _current(desk: Desk, run: Run, entwurf: Entwurf) -> tuple[Entwurf, list[str]]:
    """A copy with today's statuses, and why a position is not confirmed."""
    varianten = {name: await _current(desk, run, each) for name, each in entwurf.varianten.items()}
    trace = desk.sequel(run.id)
    own = await asyncio.to_thread(desk.bestand.lieferanten)
    positionen = await asyncio.gather(
        *(_position(desk, run, p, trace, own=p.lieferant in own) for p in entwurf.positionen)
    )
    await trace.flush()
    notes = [f"{p.name} ist nicht bestätigt. {p.grund}" for p in positionen if p.grund]
    for name, (_, theirs) in varianten.items():
        notes += [f"Variante {name}: {note}" for note in theirs if note not in notes]
    others = {name: each for name, (each, _) in varianten.items()}
    return entwurf.model_copy(update={"positionen": tuple(positionen), "varianten": others}), notes


async def _position(
    desk: Desk, run: Run, position: Position, trace: Trace, *, own: bool
) -> Position:
    """Our `own` rates are always read again: an import changes them without ageing a draft."""
    if position.gebucht:
        return position
    if hold := _standing_hold(run, position, desk.clock()):
        held = {"reserviert": True, "reserviert_bis": hold.until}
        return position.model_copy(update={**held, "status": "confirmed", "grund": None})
    if position.status != "confirmed" or not position.angebot:
        return position
    if position.getippt:
        need = run.plan.need(position.id)
        if need and need.zusage and need.zusage.gilt(desk.clock()):
            return position
        lapsed = {"status": "unconfirmed", "grund": "Die Option des Lieferanten ist abgelaufen."}
        return position.model_copy(update=lapsed)
    # After a hold that came to nothing, even a fresh answer is in doubt.
    spoiled = any(
        a.status in ("failed", "expired") and a.decided_by and a.covers(position)
        for a in run.approvals
    )
    if not (own or spoiled or doubt(position.angebot.stand, desk.clock(), desk.limits)):
        return position
    found = await nachpruefen(desk, trace, position.angebot, position.bedarf)
    if isinstance(found, Angebot):
        return position.model_copy(update={"angebot": found})
    grund = f"Die erneute Prüfung ergab: {found.reason}"
    return position.model_copy(update={"status": "unconfirmed", "grund": grund})


def _standing_hold(run: Run, position: Position, now: datetime) -> Approval | None:
    """A hold still reads `held` while its end is unsettled. A letter may not rely on that one."""
    hold = run.hold(position)
    if not hold or (hold.until and hold.until <= now):
        return None
    leaving = any(
        a.hold_id == hold.id and a.status in ("sending", "unknown") for a in run.approvals
    )
    return None if leaving else hold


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
        notes = [*notes, *_pdf_notes(entwurf, betrieb), *_too_late(entwurf, betrieb, kopf)]
    return Document(file_name(kind, *words), MEDIA_TYPES[kind], content, notes)


def _pdf_notes(entwurf: Entwurf, betrieb: Betrieb) -> list[str]:
    notes, terms = [], betrieb.bedingungen
    if betrieb.firma.logo and not logo(betrieb.firma):
        notes.append(
            "Das Logo fehlt im PDF: Die Datei ist kein lesbares PNG, JPEG oder SVG bis 2 MB."
        )
    if entwurf.preis and not preisblock.zahlungen(entwurf):
        if not terms.zahlung.strip():
            notes.append("Das PDF sagt nichts zur Zahlung: Diese Fassung hat keinen Zahlungsplan.")
        elif terms.anzahlung is None:
            notes.append(
                "Statt eines Zahlungsplans steht Ihr Satz zur Zahlung im PDF. "
                "Mit „anzahlung“ (nordlicht.toml) nennen neue Fassungen Beträge und Termine."
            )
    if names := missing(betrieb):
        notes.append(f"Es fehlen Pflichtangaben (nordlicht.toml): {'; '.join(names)}.")
    return notes


def _too_late(entwurf: Entwurf, betrieb: Betrieb, kopf: Kopf) -> Iterator[str]:
    if entwurf.preis and not absagetag(Reise.of(entwurf.plan, betrieb), kopf.stichtag):
        yield (
            "Die Reise beginnt so bald, dass Sie wegen der Mindestteilnehmerzahl nicht mehr "
            "absagen können (§ 651h Abs. 4 BGB)."
        )


def _kopf(desk: Desk, case: Case, run: Run) -> Kopf:
    """The clerk is whoever last worked on this draft and has a name in the settings."""
    names = desk.betrieb.firma.mitarbeiter
    known = (names.get(each.created_by) for each in case.runs if each.revision <= run.revision)
    accepted = case.annahmen[0].at if case.annahmen else None
    return Kopf(_zeichen(case, run), next(filter(None, known), ""), desk.clock(), accepted)


def _zeichen(case: Case, run: Run) -> str:
    return f"{case.nummer}/{run.revision}"


def file_name(suffix: Kind, *words: object) -> str:
    spelt = " ".join(str(word)[:60] for word in words if word).translate(_UMLAUTS)
    plain = unicodedata.normalize("NFKD", spelt).encode("ascii", "ignore").decode()
    return f"{'-'.join(re.findall('[A-Za-z0-9]+', plain))}.{suffix}"
