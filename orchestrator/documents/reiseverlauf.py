"""The programme, day by day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from babel.dates import format_date

from orchestrator.documents.brief import status
from orchestrator.trip.angebote import bietet
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import anzahl, personenzahl
from orchestrator.trip.reise import Reise

_VERPFLEGUNG = ("Vollpension", "Halbpension", "Frühstück")
_TAGESZEITEN = ("vormittag|morgens", "(?<!vor)(?<!nach)mittag", "nachmittag", "abend|nachtw|dinner")


@dataclass(frozen=True)
class Punkt:
    titel: str
    details: str = ""
    beschreibung: str = ""
    vorbehalt: str = ""
    """The status, unless it is confirmed."""


@dataclass(frozen=True)
class Tag:
    titel: str
    datum: str
    punkte: list[Punkt]


def reiseverlauf(reise: Reise, entwurf: Entwurf) -> list[Tag]:
    """Empty days in a row are one entry. What has no day yet comes last."""
    undated = [each for each in entwurf.positionen if _undated(each, reise)]
    dated = _in_order([each for each in entwurf.positionen if each not in undated], entwurf)
    days = [reise.anreise + timedelta(offset) for offset in range(reise.naechte + 1)]
    programm = [each.bedarf for each in entwurf.positionen if each.art == "programm"]

    def punkte(day: date) -> list[Punkt]:
        # An item without a day, or one that lasts, may yet fill this one.
        taken = any(each.anreise <= day <= each.abreise for each in programm)
        empty = Punkt("Ohne festen Programmpunkt" if taken else "Zur freien Verfügung")
        return list(_day(day, reise, dated)) or [empty]

    tage = []
    for same, run in groupby(enumerate(days, 1), key=lambda each: punkte(each[1])):
        (n, von), *rest = run
        titel, datum = f"{n}. Tag" if reise.naechte else "Ihr Tag", _datum(von)
        if rest:
            titel, datum = f"{n}. bis {rest[-1][0]}. Tag", f"{datum} bis {_datum(rest[-1][1])}"
        if rest and any(each.bedarf.anreise == von for each in dated):
            datum += ", jeweils"
        tage.append(Tag(titel, datum, same))
    if undated:
        tage.append(Tag("Außerdem", "Tag nach Absprache", [_punkt(p, reise) for p in undated]))
    return tage


def aufenthalt(haus: Position) -> str:
    naechte = (haus.bedarf.abreise - haus.bedarf.anreise).days
    return anzahl(naechte, "Übernachtung", "Übernachtungen")


def _in_order(positionen: list[Position], entwurf: Entwurf) -> list[Position]:
    """No position has an hour. Words such as „nachmittags“ decide, then the customer's order."""
    asked = {each.position: (each.nachricht, each.start, each.zitat) for each in entwurf.anliegen}
    told = sorted(positionen, key=lambda each: (each.id not in asked, asked.get(each.id)))
    latest: dict[date, int] = {}
    zeiten = {}
    for each in told:
        texts = (each.beschreibung, each.bezeichnung, asked[each.id][2] if each.id in asked else "")
        found = (n for t in texts for n, z in enumerate(_TAGESZEITEN) if re.search(z, t.lower()))
        day = each.bedarf.anreise
        zeiten[each.id] = latest[day] = next(found, latest.get(day, 0))
    programm = sorted((p for p in told if p.art == "programm"), key=lambda p: zeiten[p.id])
    return [*(each for each in positionen if each.art != "programm"), *programm]


def _datum(day: date) -> str:
    return format_date(day, "EE, d. MMM", locale="de")


def _undated(position: Position, reise: Reise) -> bool:
    need = reise.plan.need(position.id)
    return position.art == "programm" and reise.naechte > 0 and not (need and need.von)


def _day(day: date, reise: Reise, positionen: list[Position]) -> Iterator[Punkt]:
    busse = [each for each in positionen if each.art == "bus" and not each.optional]
    starting = [each for each in positionen if each.bedarf.anreise == day]
    hin = next((each for each in busse if each.bedarf.anreise == reise.anreise), None)
    zurueck = next((each for each in busse if each.bedarf.abreise == reise.abreise), None)
    if day == reise.anreise:
        titel = f"Anreise mit dem Bus ab {hin.bedarf.abholort}" if hin else "Anreise"
        yield _fahrt(titel, hin, reise)
    rest = [p for p in starting if p is not hin and p is not zurueck]
    yield from (_punkt(each, reise) for each in rest if each.art != "unterkunft")
    yield from (_punkt(each, reise) for each in rest if each.art == "unterkunft")
    if day == reise.abreise:
        titel = f"Rückfahrt mit dem Bus nach {zurueck.bedarf.abholort}" if zurueck else "Abreise"
        punkt = _fahrt(titel, zurueck, reise)
        yield replace(punkt, beschreibung="") if zurueck is hin else punkt


def _fahrt(titel: str, bus: Position | None, reise: Reise) -> Punkt:
    if not bus:
        return Punkt(titel)
    return replace(_punkt(bus, reise), titel=titel, details=", ".join(_wer(bus)))


def _punkt(position: Position, reise: Reise) -> Punkt:
    titel, angebot, bedarf = position.bezeichnung, position.angebot, position.bedarf
    ort = (angebot and angebot.ort) or bedarf.ziel * (bedarf.ziel != reise.ziel)
    obvious = ort in titel or (ort == reise.ziel and position.art != "unterkunft")
    details = [] if obvious else [ort]
    if position.art == "unterkunft":
        board = (f" mit {each}" for each in _VERPFLEGUNG if angebot and bietet(angebot, each))
        details.append(aufenthalt(position) + next(board, ""))
    elif bedarf.anreise < bedarf.abreise and not _undated(position, reise):
        details.append(f"bis {_datum(bedarf.abreise)}")
    vorbehalt = "" if position.status == "confirmed" else status(position)
    return Punkt(titel, ", ".join((*details, *_wer(position))), position.beschreibung, vorbehalt)


def _wer(position: Position) -> Iterator[str]:
    if position.teilgruppe:
        yield f"für {personenzahl(position.teilgruppe)}"
    if position.optional:
        yield "auf Wunsch, gegen Aufpreis"
    elif not position.im_preis:
        yield "nicht im Preis enthalten"
