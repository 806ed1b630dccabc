"""The plan: a case's trip as it stands. It is frozen data, stored with each revision."""

from datetime import date, datetime
from typing import Literal, NamedTuple

from pydantic import Field

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.betrieb import Marge
from servers.common.wire import Amount, Wire
from servers.lieferanten.schema import Angebot, Art, Bedarf

ARTEN: dict[Art, str] = {"unterkunft": "Unterkunft", "bus": "Bus", "programm": "Programm"}
MAX_NEEDS = 40
MAX_NAECHTE = 60
EIGENE_ZEILE = "eigene Zeile"
"""Stands for the supplier of a typed line that names none."""
Urheber = Literal["kunde", "sachbearbeitung", "code", "modell"]


class Wahl(NamedTuple):
    """Names an offer across runs."""

    lieferant: str
    angebot: str

    @classmethod
    def of(cls, angebot: Angebot) -> "Wahl":
        return cls(angebot.lieferant, angebot.id)

    @property
    def id(self) -> str:
        return f"{self.lieferant}/{self.angebot}"


class Wortlaut(Wire):
    """The prose before and after the facts."""

    einleitung: str
    schluss: str
    quelle: Literal["bausteine", "standard", "modell", "sachbearbeitung"]
    anrede: str | None = None


class Auszug(Wire):
    """A passage from the operator's terms."""

    text: str = Field(min_length=1, max_length=2000)
    quelle: str = Field(max_length=300)


class Option(Wire):
    """A supplier's answer that the clerk recorded: so much is ours at this price, until then."""

    bedarf: Bedarf
    preis: Amount
    ez_zuschlag: Amount | None
    bis: datetime | None
    """None for a firm booking."""
    zurueckgezogen: bool = False

    def gilt(self, now: datetime) -> bool:
        return not self.zurueckgezogen and (self.bis is None or self.bis > now)


class Buchung(Wire):
    """A firm booking that the clerk recorded. It outlasts any change, until it is cancelled."""

    nr: int
    position: str
    angebot: Angebot
    bedarf: Bedarf
    referenz: str

    @property
    def wahl(self) -> Wahl:
        return Wahl.of(self.angebot)


class Variante(Wire):
    """The same trip with other dates or other offers. It follows every change of the plan."""

    anreise: date | None = None
    abreise: date | None = None
    wahl: dict[str, Angebot] = {}


class Need(Wire):
    """One service of the trip. What is None follows the trip."""

    id: str
    art: Art
    ziel: str | None = None
    von: date | None = None
    """A programme item without it has no day yet."""
    bis: date | None = None
    """A programme item without it lasts one day."""
    personen: int | None = None
    optional: bool = False
    km: int | None = None
    """A coach's whole distance, for a rate per kilometre."""
    beschreibung: str | None = None
    """In the clerk's words, in place of the rate's own."""
    angebot: Angebot | None = None
    """The chosen offer as it was last read. Without one, the next run chooses."""
    getippt: bool = False
    """The offer is a line that the clerk typed in, and no supplier is asked about it."""
    gewaehlt_von: Urheber | None = None
    vorlaeufig: bool = False
    """It was chosen while a supplier was down, and so perhaps not among all that there is."""
    versendet: bool = False
    """The offer stood in a draft that was marked sent or accepted."""
    gehalten: bool = False
    zusage: Option | None = None
    gestrichen: bool = False
    """It stays in the plan, so that its id is never given to another need."""
    hinweis: str | None = None
    """For the clerk, once: what a change did to this need without naming it."""

    @property
    def wahl(self) -> Wahl | None:
        return Wahl.of(self.angebot) if self.angebot else None

    @property
    def behalten(self) -> bool:
        """Whether the choice outlasts a change of the facts."""
        by_people = self.gewaehlt_von in ("kunde", "sachbearbeitung")
        settled = self.versendet or self.gehalten or bool(self.beschreibung)
        return bool(self.angebot) and (by_people or settled)

    @property
    def bezeichnung(self) -> str:
        return self.angebot.bezeichnung if self.angebot else ARTEN[self.art]


class Empfehlung(Wire):
    """The offer that a model takes a request to mean, without being sure. The clerk decides."""

    angebot: str
    bezeichnung: str
    optional: bool
    tag: date | None
    bis: date | None = None
    personen: int | None = None


class Anliegen(Wire):
    """Something that the customer asks for: `nachrichten[nachricht].text[start:end]`."""

    nr: int
    nachricht: int
    start: int
    end: int
    zitat: str
    position: str | None = None
    antwort: str | None = None
    """The clerk's answer, which stands in the letter."""
    gestrichen: bool = False
    gefunden_von: Urheber = "code"
    vorschlag: Empfehlung | None = None

    @property
    def offen(self) -> bool:
        return not (self.position or self.antwort or self.gestrichen)


class Plan(Wire):
    anfrage: Anfrage = Anfrage()
    zuletzt: Anfrage | None = None
    """While a question is open: the last complete Anfrage, which the needs still go by."""
    gesetzt_von: dict[str, Urheber] = {}
    """For each field of the Anfrage and its wishes that anyone has set."""
    needs: tuple[Need, ...] = ()
    anliegen: tuple[Anliegen, ...] = ()
    ohne: dict[Art, tuple[str, ...]] = {}
    """The kinds that the clerk has left out whole, each with the needs that this struck."""
    varianten: dict[str, Variante] = {}
    """By letter. The plan itself is variant A."""
    buchungen: tuple[Buchung, ...] = ()
    marge: Marge | None = None
    freiplaetze: int | None = None
    wortlaut: Wortlaut | None = None
    auszuege: tuple[Auszug, ...] = ()
    gelesen: int = 0
    """How many of the case's messages have been read into it."""
    unzugeordnet: tuple[int, ...] = ()
    """The messages whose requests are all open because there was no catalogue to match them to."""

    @property
    def tagesfahrt(self) -> bool:
        return self.anfrage.anreise is not None and self.anfrage.anreise == self.anfrage.abreise

    @property
    def aktiv(self) -> list[Need]:
        """The needs that become positions: houses, coaches, then the programme day by day."""

        def order(need: Need) -> tuple[int, date]:
            undated = date.max if need.art == "programm" else date.min
            return list(ARTEN).index(need.art), need.von or undated

        needs = (need for need in self.needs if not need.gestrichen)
        return sorted((n for n in needs if n.art != "unterkunft" or not self.tagesfahrt), key=order)

    @property
    def vom_modell(self) -> list[tuple[Anliegen, Need]]:
        """The requests that a model has matched, until a person has adopted its choice."""
        return [
            (each, need)
            for need in self.aktiv
            if need.art == "programm" and need.gewaehlt_von == "modell" and not need.behalten
            for each in self.anliegen
            if each.position == need.id
        ]

    @property
    def next_nr(self) -> int:
        """The number for the next request."""
        return max((each.nr for each in self.anliegen), default=0) + 1

    def need(self, need_id: str) -> Need | None:
        return next((need for need in self.needs if need.id == need_id), None)

    def new_id(self, art: Art, later: int = 0) -> str:
        """The id for the next need of this kind, or for the one so many `later`."""
        number = sum(need.art == art for need in self.needs) + later + 1
        return art if number == 1 else f"{art}-{number}"
