"""Orders, changes and cancellations to suppliers: one mail for each, with all its positions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from orchestrator.documents.lieferantenanfrage import brief, rows
from orchestrator.trip.angebote import einheiten
from orchestrator.trip.betrieb import Firma
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import zeitraum
from orchestrator.trip.plan import Buchung, Wahl

Anlass = Literal["bestellung", "aenderung", "storno"]
TITEL: dict[Anlass, str] = {
    "bestellung": "Bestellung",
    "aenderung": "Änderung",
    "storno": "Stornierung",
}
_WORDS: dict[Anlass, tuple[str, str]] = {
    "bestellung": (
        "für unsere Reisegruppe bestellen wir verbindlich:",
        "Bitte bestätigen Sie uns die Buchung mit Ihrer Buchungsnummer.",
    ),
    "aenderung": (
        "bitte ändern Sie unsere Bestellung wie folgt:",
        "Bitte bestätigen Sie uns die Änderung, und sagen Sie uns, falls sich der Preis ändert.",
    ),
    "storno": (
        "leider müssen wir stornieren:",
        "Bitte bestätigen Sie uns die Stornierung und nennen Sie uns etwaige Kosten.",
    ),
}


@dataclass(frozen=True)
class Posten:
    position: Position
    bisher: Position | None = None
    referenz: str | None = None


@dataclass(frozen=True)
class Bestellung:
    lieferant: str
    anlass: Anlass
    posten: list[Posten]

    @property
    def betreff(self) -> str:
        days = [
            day
            for p in self.posten
            for day in (p.position.bedarf.anreise, p.position.bedarf.abreise)
        ]
        names = ", ".join(dict.fromkeys(each.position.bezeichnung for each in self.posten))
        return f"{TITEL[self.anlass]} für {zeitraum(min(days), max(days))}: {names}"

    def text(self, firma: Firma, zeichen: str, gruppe: str | None) -> str:
        opening, closing = _WORDS[self.anlass]
        ours = [*([("Reisegruppe", gruppe)] if gruppe else []), ("Unser Zeichen", zeichen)]
        return brief(firma, opening, [*(list(self._rows(p)) for p in self.posten), ours], closing)

    def _rows(self, posten: Posten) -> Iterator[tuple[str, str]]:
        before = dict(rows(posten.bisher)) if posten.bisher else {}
        for name, value in rows(posten.position, priced=self.anlass == "bestellung"):
            yield (
                name,
                value + f" (bisher: {before.get(name)})" * (before.get(name, value) != value),
            )
        if posten.referenz:
            yield "Ihre Referenz", posten.referenz


def bestellungen(
    entwurf: Entwurf, vorher: Entwurf | None, referenzen: dict[str, str], *, abgesagt: bool
) -> list[Bestellung]:
    """All that may have to go out. A supplier knows its firm booking, or else the draft `vorher`.

    `referenzen` are those of the positions' holds.
    """
    known = {key: Posten(position) for key, position in _included(vorher).items()}
    known |= {(b.position, b.wahl): _booked(b) for b in entwurf.plan.buchungen}
    wanted = {
        key: Posten(p, referenz=referenzen.get(p.id)) for key, p in _included(entwurf).items()
    }
    if abgesagt:
        known, wanted = wanted | known, {}
    booked = {(each.position, each.wahl) for each in entwurf.plan.buchungen}
    lists: dict[Anlass, list[Posten]] = {
        "bestellung": [each for key, each in wanted.items() if key not in booked],
        "aenderung": [
            replace(now, bisher=was.position, referenz=was.referenz or now.referenz)
            for key, now in wanted.items()
            if (was := known.get(key)) and was.position.bedarf != now.position.bedarf
        ],
        "storno": [each for key, each in known.items() if key not in wanted],
    }
    by_supplier: dict[tuple[str, Anlass], list[Posten]] = {}
    for anlass, posten in lists.items():
        for each in posten:
            by_supplier.setdefault((each.position.lieferant or "", anlass), []).append(each)
    return [Bestellung(*key, posten) for key, posten in by_supplier.items()]


def _included(entwurf: Entwurf | None) -> dict[tuple[str, Wahl], Position]:
    positionen = entwurf.positionen if entwurf else ()
    return {(p.id, p.wahl): p for p in positionen if p.wahl and (p.gebucht or not p.optional)}


def _booked(buchung: Buchung) -> Posten:
    angebot = buchung.angebot
    position = Position(
        id=buchung.position,
        bedarf=buchung.bedarf,
        status="confirmed",
        lieferant=angebot.lieferant,
        angebot=angebot,
        anzahl=einheiten(angebot, buchung.bedarf.personen),
    )
    return Posten(position, referenz=buchung.referenz)
