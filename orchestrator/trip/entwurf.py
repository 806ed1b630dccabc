"""What a run is asked to do, and the draft that it ends in. Both are stored, and never change."""

from datetime import datetime
from typing import Literal

from orchestrator.trip.anfrage import Anfrage, Nachricht
from orchestrator.trip.betrieb import Betrieb, Preise
from orchestrator.trip.change import Change
from orchestrator.trip.fristen import Fristen
from orchestrator.trip.plan import ARTEN, Anliegen, Need, Plan, Wahl, Wortlaut
from orchestrator.trip.zimmer import Zimmerplan
from servers.common.wire import Wire
from servers.lieferanten.schema import Angebot, Art, Bedarf
from servers.rechner.schema import Preis


class Position(Wire):
    """One need and what became of it."""

    id: str
    bedarf: Bedarf
    status: Literal["confirmed", "sold_out", "unconfirmed"]
    lieferant: str | None = None
    angebot: Angebot | None = None
    """The chosen offer, with its names vetted. If there is a price, this is in it."""
    kalkuliert: Angebot | None = None
    """The offer at its agreed purchase price, if the supplier now asks another."""
    gewuenscht: str | None = None
    """The name of a programme item that was asked for and cannot be had."""
    anzahl: int = 1
    """Coaches or guides, for the largest size that the group may have."""
    optional: bool = False
    teilgruppe: int | None = None
    """How many take part, unless everyone does."""
    getippt: bool = False
    beschreibung: str = ""
    """The clerk's words, or the own rate's. It goes into the PDF, and never to a model."""
    gebucht: str | None = None
    """The supplier's reference, if it is firmly booked."""
    zimmer: Zimmerplan | None = None
    grund: str | None = None
    """For the clerk: why it is not confirmed."""
    alternativen: tuple[Angebot, ...] = ()
    unerfuellt: tuple[str, ...] = ()
    """The customer's wishes for this need that the offer does not meet."""
    erfuellt: tuple[int, ...] = ()
    """The open requests that the offer's own features answer."""
    reserviert: bool = False
    reserviert_bis: datetime | None = None
    """Only an export knows of holds; a stored draft never does."""

    @property
    def art(self) -> Art:
        return self.bedarf.art

    @property
    def wahl(self) -> Wahl | None:
        return Wahl.of(self.angebot) if self.angebot else None

    @property
    def im_preis(self) -> bool:
        """A coach by the kilometre has an offer, but no price until it has a distance."""
        return bool(self.angebot and self.angebot.tarife)

    @property
    def bezeichnung(self) -> str:
        return self.angebot.bezeichnung if self.angebot else self.gewuenscht or ARTEN[self.art]

    @property
    def name(self) -> str:
        """What a note calls it: the first house or coach by its kind, all else by its name."""
        first = self.id in ("unterkunft", "bus")
        return ARTEN[self.art] if first else self.bezeichnung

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

    plan: Plan
    """With the choices that this run made. The next revision starts from it."""
    text: str = ""
    positionen: tuple[Position, ...] = ()
    preis: Preis | None = None
    konditionen: Preise | None = None
    """The operator's settings that the price was made with."""
    fristen: Fristen | None = None
    varianten: dict[str, "Entwurf"] = {}
    """Each further variant as a draft of its own, by letter."""
    nachtrag: tuple[str, ...] | None = None
    """If this amends an accepted offer: how the trip differs from the agreed one."""
    gewaehlt_von: str | None = None
    """Who chose the offers that were priced; see `Call.chosen_by`."""
    hinweise: tuple[str, ...] = ()
    """For the clerk: what went wrong, and what code did about it."""
    einwaende: tuple[str, ...] = ()
    """The pruefer's objections."""
    vorschlaege: tuple[Vorschlag, ...] = ()
    reservieren: tuple[str, ...] = ()
    """The positions for which kalkulation asks for a hold."""

    @property
    def anfrage(self) -> Anfrage:
        return self.plan.anfrage

    @property
    def wortlaut(self) -> Wortlaut | None:
        return self.plan.wortlaut

    @property
    def enthalten(self) -> list[Position]:
        """The positions that are no option, whether or not they have a price."""
        return [each for each in self.positionen if not each.optional]

    @property
    def optionen(self) -> list[Position]:
        return [each for each in self.positionen if each.optional]

    @property
    def vollstaendig(self) -> bool:
        """Whether the price covers every need that is not an option."""
        return all(position.im_preis for position in self.enthalten)

    @property
    def anliegen(self) -> list[Anliegen]:
        """The plan's requests. One that a feature answers has that position, in this draft only."""
        by = {nr: position.id for position in self.positionen for nr in position.erfuellt}
        return [
            each.model_copy(update={"position": by.get(each.nr)}) if each.offen else each
            for each in self.plan.anliegen
        ]

    @property
    def offene_anliegen(self) -> list[Anliegen]:
        return [each for each in self.anliegen if each.offen]

    @property
    def vom_modell(self) -> list[tuple[Anliegen, Need]]:
        return self.plan.vom_modell

    @property
    def ungeprueft(self) -> bool:
        """Whether a request is open that no programme supplier could be asked about."""
        return any(each.nachricht in self.plan.unzugeordnet for each in self.offene_anliegen)

    def position(self, position_id: str) -> Position | None:
        return next((each for each in self.positionen if each.id == position_id), None)

    def variante(self, name: str | None) -> "Entwurf":
        """One variant alone. This draft is variant A."""
        plan = self.plan.model_copy(update={"varianten": {}})
        return self.varianten.get(name or "") or self.model_copy(
            update={"varianten": {}, "plan": plan}
        )

    def bare(self) -> "Entwurf":
        """Without its bulk, to be stored within another."""
        positionen = tuple(each.model_copy(update={"alternativen": ()}) for each in self.positionen)
        return self.model_copy(update={"positionen": positionen, "text": ""})

    def as_priced(self, betrieb: Betrieb) -> Betrieb:
        """The settings as they were for this draft, whatever has been configured since."""
        preise = self.konditionen or betrieb.preise
        preise = preise.model_copy(update={"kurse": betrieb.preise.kurse | preise.kurse})
        firma = betrieb.firma
        if not self.anfrage.wuensche.abholort:
            orte = (each.bedarf.abholort for each in self.positionen if each.art == "bus")
            firma = firma.model_copy(update={"abholort": next(orte, firma.abholort)})
        return betrieb.model_copy(update={"preise": preise, "firma": firma})


class Auftrag(Wire):
    """A run reads the messages that the plan has not read, and then applies the change."""

    nachrichten: tuple[Nachricht, ...]
    holds: bool = False
    plan: Plan = Plan()
    change: Change = Change()
    vereinbart: Entwurf | None = None
    """The draft that the customer has accepted, if the case is accepted."""

    @property
    def ohne_modell(self) -> bool:
        """The clerk's revision of an offer: code checks and prices again, and asks no model."""
        return self.plan.wortlaut is not None and self.plan.gelesen == len(self.nachrichten)
