"""What a run is asked to do, and the draft that it ends in. Both are stored, and never change."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from orchestrator.trip.anfrage import Anfrage, Korrektur, Nachricht
from orchestrator.trip.betrieb import Marge
from servers.common.wire import Wire
from servers.lieferanten.schema import Angebot, Art, Bedarf
from servers.rechner.schema import Preis

ARTEN: dict[Art, str] = {"unterkunft": "Unterkunft", "bus": "Bus", "programm": "Programm"}
Entbehrlich = Literal["unterkunft", "programm"]
"""The needs that code derives without being told, and that the clerk may take out."""


class Wahl(Wire):
    """Names an offer across runs."""

    lieferant: str
    angebot: str

    @classmethod
    def of(cls, angebot: Angebot) -> "Wahl":
        return cls(lieferant=angebot.lieferant, angebot=angebot.id)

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


class Auftrag(Wire):
    """Everything said in a case so far, by the customer and by the clerk."""

    nachrichten: tuple[Nachricht, ...]
    korrektur: Korrektur = Korrektur()
    holds: bool = False
    wahl: dict[Art, Wahl] = {}
    """Offers that come first while they can be had."""
    ohne: tuple[Entbehrlich, ...] = ()
    marge: Marge | None = None
    freiplaetze: int | None = None
    auszuege: tuple[Auszug, ...] = ()
    wortlaut: Wortlaut | None = None
    """With a wording the run is a revision: code checks and prices again, and asks no model."""


class Position(Wire):
    """One need and what became of it."""

    bedarf: Bedarf
    status: Literal["confirmed", "sold_out", "unconfirmed"]
    lieferant: str | None = None
    angebot: Angebot | None = None
    """The chosen offer, with its names vetted. If there is a price, this is in it."""
    grund: str | None = None
    """For the clerk: why it is not confirmed."""
    alternativen: tuple[Angebot, ...] = ()
    unerfuellt: tuple[str, ...] = ()
    """The customer's wishes for this need that the offer does not meet."""
    reserviert: bool = False
    reserviert_bis: datetime | None = None
    """Only an export knows of holds; a stored draft never does."""

    @property
    def art(self) -> Art:
        return self.bedarf.art

    @property
    def bezeichnung(self) -> str:
        return self.angebot.bezeichnung if self.angebot else ARTEN[self.art]

    @property
    def ez_offen(self) -> bool:
        """Whether it is a house that names no single supplement, which is not the same as none."""
        tarife = self.angebot.tarife if self.angebot and self.art == "unterkunft" else ()
        return bool(tarife) and all(tarif.ez_zuschlag is None for tarif in tarife)


class Vorschlag(Wire):
    """A model's reading of a field that code left open. Only the clerk can accept it."""

    feld: str
    wert: str
    zitat: str


class Entwurf(Wire):
    """An offer or, if the Anfrage lacks a field, a Rückfrage."""

    anfrage: Anfrage
    text: str = ""
    positionen: tuple[Position, ...] = ()
    preis: Preis | None = None
    gewaehlt_von: str | None = None
    """Who chose the offers that were priced; see `Call.chosen_by`."""
    wortlaut: Wortlaut | None = None
    auszuege: tuple[Auszug, ...] = ()
    hinweise: tuple[str, ...] = ()
    """For the clerk: what went wrong, and what code did about it."""
    einwaende: tuple[str, ...] = ()
    """The pruefer's objections."""
    vorschlaege: tuple[Vorschlag, ...] = ()
    reservieren: tuple[Art, ...] = ()
    """The positions for which kalkulation asks for a hold."""

    @property
    def vollstaendig(self) -> bool:
        """Whether the price covers every need."""
        return all(position.angebot for position in self.positionen)

    def position(self, art: str) -> Position | None:
        return next((position for position in self.positionen if position.art == art), None)
