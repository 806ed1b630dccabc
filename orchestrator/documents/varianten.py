"""An offer's variants side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from orchestrator.documents import hinweise, preisblock
from orchestrator.documents.brief import leistung
from orchestrator.documents.pflichtangaben import absagetag, kleinste
from orchestrator.documents.reiseverlauf import aufenthalt
from orchestrator.documents.umfang import aufpreis
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import datum, liste, zeitraum
from orchestrator.trip.plan import ARTEN
from orchestrator.trip.reise import Reise


@dataclass(frozen=True)
class Zelle:
    text: str = "–"
    details: str = ""
    status: str = ""
    warnung: str = ""
    beschreibung: str = ""
    stark: bool = False


@dataclass(frozen=True)
class Kurzfassung:
    name: str
    reise: str
    preisart: str
    preis: str
    offen: str
    """What about the variant is not settled."""


_Zeile = tuple[str, str, Zelle]
"""A key that finds the same row in another variant, the row's label, and this variant's cell."""


def alle(entwurf: Entwurf) -> dict[str, Entwurf]:
    return {"A": entwurf, **entwurf.varianten} if entwurf.varianten else {}


def uebersicht(entwurf: Entwurf) -> list[Kurzfassung]:
    return [_kurz(name, each, entwurf) for name, each in alle(entwurf).items()]


def offen(entwurf: Entwurf) -> str:
    return " ".join((*hinweise.vorbehalte(entwurf, kurz=True), preisblock.hinweis(entwurf))).strip()


def _kurz(name: str, entwurf: Entwurf, first: Entwurf) -> Kurzfassung:
    reise = Reise.of(entwurf.plan)
    names = [
        each.bezeichnung
        for each in entwurf.positionen
        if each.angebot
        if each.art == "unterkunft" or _differs(each, first)
    ]
    words = " · ".join((zeitraum(reise.anreise, reise.abreise), *names))
    preisart, preis = next(preisblock.preise(entwurf), ("", ""))
    return Kurzfassung(f"Variante {name}", words, preisart, preis.split(" (")[0], offen(entwurf))


def _differs(position: Position, first: Entwurf) -> bool:
    peers = (each.position(position.id) for each in alle(first).values())
    return any(each and each.wahl not in (None, position.wahl) for each in peers)


def vergleich(entwurf: Entwurf, betrieb: Betrieb, today: date) -> list[tuple[str, list[Zelle]]]:
    """Rows with a cell for each variant. A row that only a later one has stays in its place."""
    order: list[tuple[str, str]] = []
    columns = []
    for each in alle(entwurf).values():
        reise = Reise.of(each.plan, betrieb)
        rows = [*_leistungen(reise, each, entwurf), *_preise(each), *_termine(reise, each, today)]
        columns.append({(key, label): zelle for key, label, zelle in rows})
        at = 0
        for row in columns[-1]:
            if row not in order:
                order.insert(at, row)
            at = order.index(row) + 1
    return [(row[1], [column.get(row, Zelle()) for column in columns]) for row in order]


def _leistungen(reise: Reise, entwurf: Entwurf, first: Entwurf) -> Iterator[_Zeile]:
    yield "", "Termin", Zelle(zeitraum(reise.anreise, reise.abreise), stark=True)
    common: dict[str, list[str]] = {}
    for position in entwurf.positionen:
        shown, same = leistung(position, reise, entwurf), first.position(position.id)
        if _everywhere(position, first):
            common.setdefault(shown.status, []).append(position.bezeichnung)
            continue
        details = (
            position.art == "unterkunft" and aufenthalt(position),
            aufpreis(position, entwurf) if position.optional else shown.details,
        )
        told = same and same.beschreibung == position.beschreibung
        zelle = Zelle(
            shown.titel.removeprefix(f"{ARTEN[position.art]}: "),
            ", ".join(each for each in details if each),
            status=shown.status * shown.bestaetigt,
            warnung=shown.status * (not shown.bestaetigt),
            beschreibung="" if told else position.beschreibung,
        )
        yield position.id, "Auf Wunsch" if position.optional else ARTEN[position.art], zelle
    if common:
        lines = (f"{liste(names)}: " * (len(common) > 1) + text for text, names in common.items())
        yield "", "Übrige Leistungen", Zelle("wie beschrieben", status="\n".join(lines))
    if unmet := " ".join(hinweise.unerfuellt(entwurf)):
        yield "", "Ihre Wünsche", Zelle("", unmet)


def _everywhere(position: Position, first: Entwurf) -> bool:
    """Whether every variant has this very service, confirmed and in its price."""
    peers = (each.position(position.id) for each in alle(first).values())
    plain = position.art != "unterkunft" and not position.optional
    return plain and all(
        p and (p.wahl, p.status, p.im_preis) == (position.wahl, "confirmed", True) for p in peers
    )


def _preise(entwurf: Entwurf) -> Iterator[_Zeile]:
    rows = list(preisblock.preise(entwurf))
    for n, (label, value) in enumerate(rows, 1):
        amount, _, rechnung = value.removesuffix(")").partition(" (")
        stark = n in (1, len(rows))
        yield str(n == len(rows)), label, Zelle(amount, rechnung, stark=stark)
    if hinweis := preisblock.hinweis(entwurf):
        yield "", "Zum Preis", Zelle("", warnung=hinweis)
    bands = [f"{n}{'*' * beyond}: {each}" for n, each, beyond in preisblock.staffeln(entwurf)]
    if bands:
        yield "", "Pro Person, nach Zahl der Zahlenden", Zelle("", "\n".join(bands))
    if vor_ort := "\n".join(preisblock.vor_ort(entwurf)):
        yield "", "Vor Ort zu zahlen", Zelle("", vor_ort)


def _termine(reise: Reise, entwurf: Entwurf, today: date) -> Iterator[_Zeile]:
    for label, wann, amount in preisblock.zahlungen(entwurf):
        yield "zahlung", label, Zelle(amount, wann)
    if entwurf.preis:
        bis = absagetag(reise, today)
        absage = f"sonst Absage bis {datum(bis)}" if bis else "keine Absage vorbehalten"
        yield "", "Mindestens", Zelle(f"{kleinste(entwurf.preis)} Zahlende", absage)
