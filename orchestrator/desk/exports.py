"""A run as a file. The stored draft never changes; each export shows it as things stand now."""

import asyncio
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from textwrap import shorten
from typing import Literal, assert_never

from orchestrator.desk import cases, runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.desk.nachpruefung import nachpruefen
from orchestrator.desk.records import Approval, Run
from orchestrator.documents import eml, lieferantenanfrage, pdf, xlsx
from orchestrator.documents.brief import brief
from orchestrator.documents.pflichtangaben import FORMBLATT, absagetag, formblatt, missing
from orchestrator.documents.zimmerliste import zimmerliste
from orchestrator.harness import Trace
from orchestrator.harness.freshness import doubt
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import FELDER, liste
from orchestrator.trip.reise import Reise
from servers.common.clock import BERLIN
from servers.lieferanten.schema import Angebot

__all__ = ["MEDIA_TYPES", "Document", "Kind", "export", "file_name", "missing", "supplier_enquiry"]

Kind = Literal["pdf", "eml", "xlsx", "txt", "zimmerliste"]
MEDIA_TYPES: dict[Kind, str] = {
    "pdf": "application/pdf",
    "eml": "message/rfc822",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "txt": "text/plain; charset=utf-8",
    "zimmerliste": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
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
    stored = _entwurf(run)
    if kind == "zimmerliste":
        return await _zimmerliste(desk, run, stored)
    if stored.anfrage.fehlend and kind in ("pdf", "xlsx"):
        raise Conflict("Eine Rückfrage gibt es nur als E-Mail (.eml) oder als Text (.txt).")
    entwurf, notes = await _current(desk, run, stored)
    notes += [*_unsettled(entwurf), *await _superseded(desk, run)]
    betrieb = entwurf.as_priced(desk.betrieb)
    return await asyncio.to_thread(_render, kind, run, entwurf, betrieb, desk.clock(), notes)


async def supplier_enquiry(desk: Desk, run_id: str, position_id: str) -> Document:
    """An e-mail that asks the supplier for availability, price and option date."""
    run = await runs.get(desk, run_id)
    if not (position := _entwurf(run).position(position_id)):
        raise NotFound("Diese Position gibt es in diesem Lauf nicht.")
    firma = desk.betrieb.firma
    text = lieferantenanfrage.text(position, firma, _zeichen(run))
    address = (await asyncio.to_thread(desk.bestand.adressen)).get(position.lieferant or "")
    mail = eml.draft(firma, lieferantenanfrage.betreff(position), text, address)
    wessen = f"von „{position.lieferant}“" if position.lieferant else "des Lieferanten"
    notes = [] if mail["To"] else [f"Bitte tragen Sie die E-Mail-Adresse {wessen} ein."]
    notes += await _superseded(desk, run)
    name = file_name("eml", "Anfrage", position.bezeichnung, position.bedarf.anreise)
    return Document(name, MEDIA_TYPES["eml"], mail.as_bytes(), notes)


async def _zimmerliste(desk: Desk, run: Run, entwurf: Entwurf) -> Document:
    if not any(each.zimmer and not each.optional for each in entwurf.positionen):
        raise Conflict("Eine Zimmerliste gibt es nur zu einem Angebot mit Unterkunft.")
    nummer = (await cases.get(desk, run.case_id)).nummer
    content = await asyncio.to_thread(zimmerliste, entwurf, nummer)
    name = file_name("xlsx", "Zimmerliste", entwurf.anfrage.ziel, entwurf.anfrage.anreise)
    return Document(name, MEDIA_TYPES["xlsx"], content, await _superseded(desk, run))


def _entwurf(run: Run) -> Entwurf:
    if not run.entwurf:
        raise Conflict("Dieser Lauf hat keinen Entwurf.")
    return run.entwurf


def _unsettled(entwurf: Entwurf) -> Iterator[str]:
    if felder := [FELDER[feld] for feld in entwurf.anfrage.pruefen]:
        yield f"Noch zu prüfen: {liste(felder)}."
    for each in entwurf.offene_anliegen[:_NAMED_REQUESTS]:
        yield f"Offenes Anliegen: „{shorten(each.zitat, 100, placeholder=' …')}“"
    if (more := len(entwurf.offene_anliegen) - _NAMED_REQUESTS) > 0:
        yield f"Weitere offene Anliegen: {more}."


async def _superseded(desk: Desk, run: Run) -> list[str]:
    newest = (await cases.get(desk, run.case_id)).run_id
    return [] if newest == run.id else ["Zu diesem Vorgang gibt es schon eine neuere Fassung."]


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
    now: datetime,
    notes: list[str],
) -> Document:
    anfrage = entwurf.anfrage
    letter = None if anfrage.fehlend else brief(entwurf, betrieb)
    text = letter.text if letter else entwurf.text
    title = "Kalkulation" if kind == "xlsx" else "Angebot" if letter else "Rückfrage"
    words = (title, anfrage.ziel, anfrage.anreise)
    match kind:
        case "txt":
            content = f"{text}\n".encode()
        case "xlsx":
            content = xlsx.kalkulation(entwurf, _zeichen(run))
        case "pdf":
            content = pdf.angebot(entwurf, betrieb, _zeichen(run), now)
            if formblatt(betrieb):
                notes = [*notes, f"Das {FORMBLATT} ist nicht im PDF; bitte legen Sie es bei."]
        case "eml":
            attachments = {}
            if letter:
                attachments[file_name("pdf", *words)] = pdf.angebot(
                    entwurf, betrieb, _zeichen(run), now
                )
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
            )
            content = mail.as_bytes()
            if not mail["To"]:
                notes = [*notes, "Bitte tragen Sie die E-Mail-Adresse des Kunden ein."]
        case _:
            assert_never(kind)
    if letter and kind in ("pdf", "eml"):
        notes = [*notes, *_legal_notes(entwurf, betrieb, now)]
    return Document(file_name(kind, *words), MEDIA_TYPES[kind], content, notes)


def _legal_notes(entwurf: Entwurf, betrieb: Betrieb, now: datetime) -> Iterator[str]:
    if names := missing(betrieb):
        yield f"Es fehlen Pflichtangaben (nordlicht.toml): {'; '.join(names)}."
    reise = Reise.of(entwurf.plan, betrieb)
    if entwurf.preis and not absagetag(reise, now.astimezone(BERLIN).date()):
        yield (
            "Die Reise beginnt so bald, dass Sie wegen der Mindestteilnehmerzahl nicht mehr "
            "absagen können (§ 651h Abs. 4 BGB)."
        )


def _zeichen(run: Run) -> str:
    return f"Vorgang {run.case_id}, Fassung {run.revision}"


def file_name(suffix: Kind, *words: object) -> str:
    spelt = " ".join(str(word)[:60] for word in words if word).translate(_UMLAUTS)
    plain = unicodedata.normalize("NFKD", spelt).encode("ascii", "ignore").decode()
    return f"{'-'.join(re.findall('[A-Za-z0-9]+', plain))}.{suffix}"
