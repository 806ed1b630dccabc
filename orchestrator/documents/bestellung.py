"""Orders, changes and cancellations to suppliers: one mail for each, with all its positions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from orchestrator.documents.brief import Row, zimmer
from orchestrator.documents.lieferantenanfrage import brief, rows
from orchestrator.documents.umfang import teilnehmer
from orchestrator.trip.angebote import einheiten
from orchestrator.trip.betrieb import Firma
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import liste, personenzahl, zeitraum
from orchestrator.trip.plan import EIGENE_ZEILE, Buchung, Wahl
from orchestrator.trip.zimmer import zimmerplan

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
_NOT_TWICE = (
    "Was wir davon unter diesem Zeichen schon bestellt haben, "
    "soll nur einmal gelten, und zwar wie hier genannt."
)


@dataclass(frozen=True)
class Posten:
    position: Position
    bisher: Position | None = None
    referenz: str | None = None
    angaben: tuple[Row, ...] = ()
    """What the supplier has to know of the rest of the trip."""


@dataclass(frozen=True)
class Bestellung:
    lieferant: str
    anlass: Anlass
    posten: list[Posten]
    wiederholt: bool = False
    """Some of its positions are in both an order and a change: they may have been ordered."""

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
        if self.wiederholt and self.anlass == "bestellung":
            closing = f"{_NOT_TWICE} {closing}"
        ours = [*([("Reisegruppe", gruppe)] if gruppe else []), ("Unser Zeichen", zeichen)]
        return brief(firma, opening, [*(list(self._rows(p)) for p in self.posten), ours], closing)

    def _rows(self, posten: Posten) -> Iterator[Row]:
        now = dict(rows(posten.position, priced=self.anlass == "bestellung"))
        before = dict(rows(posten.bisher)) if posten.bisher else now
        for name in now | before:
            was, value = before.get(name), now.get(name, "entfällt")
            yield name, value if was == value else f"{value} ({f'bisher: {was}' if was else 'neu'})"
        if self.anlass != "storno":
            yield from posten.angaben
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
        key: Posten(p, referenz=referenzen.get(p.id), angaben=tuple(_angaben(p, entwurf)))
        for key, p in _included(entwurf).items()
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
            by_supplier.setdefault((_lieferant(each.position), anlass), []).append(each)
    ordered, changed = ({p.position.id for p in lists[a]} for a in ("bestellung", "aenderung"))
    return [
        Bestellung(*key, posten, any(p.position.id in ordered & changed for p in posten))
        for key, posten in by_supplier.items()
    ]


def _lieferant(position: Position) -> str:
    """Typed lines that name no supplier may each have another, so they share no mail."""
    unnamed = position.getippt and position.lieferant == EIGENE_ZEILE
    return position.bezeichnung if unnamed else position.lieferant or ""


def _angaben(position: Position, entwurf: Entwurf) -> Iterator[Row]:
    anfrage, bedarf, angebot = entwurf.anfrage, position.bedarf, position.angebot
    least, most = teilnehmer(position, entwurf)
    if position.zimmer:
        shared = bool(position.zimmer.mehrbett)
        yield "Zimmer", zimmer(zimmerplan(bedarf.personen, bedarf.einzelzimmer, mehrbett=shared))
        if angebot and angebot.merkmale:
            yield "Laut Ihrem Angebot", ", ".join(angebot.merkmale)
        if (fahrer := bedarf.personen - most) > 0:
            yield "Fahrer", f"{fahrer}, im Einzelzimmer und oben mitgezählt"
    if least < most:
        yield "Teilnehmerzahl", f"steht noch nicht fest, es reisen {personenzahl(least, most)}"
    if anfrage.kinder and not position.teilgruppe and position.art != "bus":
        ages = liste([str(age) for age in sorted(anfrage.kinder)])
        yield "Davon Kinder", f"{len(anfrage.kinder)} (Alter: {ages})"
    if angebot and (nth := angebot.freiplatz_ab) and nth <= bedarf.personen:
        yield "Freiplatz", f"jede {nth}. Person"
    if position.art == "bus" and (stops := list(dict.fromkeys(_stationen(position, entwurf)))):
        yield "Stationen", ";\n  ".join(stops)


def _stationen(bus: Position, entwurf: Entwurf) -> Iterator[str]:
    """A coach operator plans the driver's hours by them."""
    others = (each for each in entwurf.enthalten if each.art != "bus")
    for each in sorted(others, key=lambda p: (p.bedarf.eintaegig, p.bedarf.anreise)):
        von, bis = each.bedarf.anreise, each.bedarf.abreise
        if von <= bus.bedarf.abreise and bus.bedarf.anreise <= bis:
            ort = each.angebot.ort if each.angebot else ""
            wann = "Tag noch offen" if each.bedarf.eintaegig else zeitraum(von, bis)
            yield f"{each.bezeichnung} ({', '.join(filter(None, (ort, wann)))})"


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
