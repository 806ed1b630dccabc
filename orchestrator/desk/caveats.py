"""What the clerk is to read before an export goes out."""

from collections.abc import Iterator
from textwrap import shorten

from orchestrator.desk.errors import SUPERSEDED
from orchestrator.desk.records import Case, Run
from orchestrator.documents import preisblock
from orchestrator.documents.briefkopf import Kopf, logo
from orchestrator.documents.pflichtangaben import absagetag, missing
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.german import FELDER, liste, tag
from orchestrator.trip.reise import Reise
from orchestrator.trip.stimmig import bettenlage

# The notes travel in an HTTP header, which has to stay small.
_NAMED_REQUESTS = 10


def unsettled(entwurf: Entwurf) -> Iterator[str]:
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


def superseded(case: Case, run: Run) -> list[str]:
    return [] if case.run_id == run.id else [SUPERSEDED]


def expired(entwurf: Entwurf, kopf: Kopf) -> Iterator[str]:
    if entwurf.fristen and (bis := entwurf.fristen.gueltig_bis) < kopf.today:
        yield f"Das Angebot galt bis {tag(bis)}. Eine neue Fassung hat neue Fristen."


def pdf_gaps(entwurf: Entwurf, betrieb: Betrieb) -> list[str]:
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


def too_late(entwurf: Entwurf, betrieb: Betrieb, kopf: Kopf) -> Iterator[str]:
    if entwurf.preis and not absagetag(Reise.of(entwurf.plan, betrieb), kopf.stichtag):
        yield (
            "Die Reise beginnt so bald, dass Sie wegen der Mindestteilnehmerzahl nicht mehr "
            "absagen können (§ 651h Abs. 4 BGB)."
        )
