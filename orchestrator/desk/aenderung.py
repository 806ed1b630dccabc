"""What a clerk may ask of a revision. It is public: add fields, and rename none."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from orchestrator.trip.anfrage import Verpflegung
from orchestrator.trip.betrieb import Marge
from orchestrator.trip.plan import MAX_NEEDS, Auszug
from servers.common.wire import Amount, Wire
from servers.lieferanten.schema import Art, Einheit

_Prose = Annotated[str, Field(max_length=5000, pattern=r"^[^\x00-\x08\x0b\x0c\x0e-\x1f]*$")]
_Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,100}$")]
_Day = Annotated[date, Field(lt=date(2200, 1, 1))]
_Size = Annotated[int, Field(ge=1, le=1000)]
_Price = Annotated[Amount, Field(gt=0)]
_Id = Annotated[str, Field(max_length=500)]
_Address = Annotated[
    str,
    Field(max_length=200, pattern=r"^[A-Za-z0-9_+'-]+(\.[A-Za-z0-9_+'-]+)*@[\w-]+(\.[\w-]+)+$"),
]
Leerbar = Literal[
    "ziel", "anreise", "abreise", "personen", "personen_bis", "einzelzimmer", "bus", "buchung",
    "abholort", "ort", "verpflegung", "budget", "budget_gesamt", "name", "gruppe", "empfaenger",
    "kopie", "anschrift", "kinder", "marge", "freiplaetze", "anrede",
]  # fmt: skip


class Korrektur(Wire):
    """Fields that the clerk sets. Setting a field that is in doubt settles it."""

    ziel: _Line | None = None
    anreise: _Day | None = None
    abreise: _Day | None = None
    personen: _Size | None = None
    """Without `personen_bis`, the exact number."""
    personen_bis: _Size | None = None
    einzelzimmer: int | None = Field(default=None, ge=0, le=1000)
    bus: bool | None = None
    buchung: str | None = Field(default=None, pattern=r"^[A-Za-z0-9][A-Za-z0-9./-]{0,39}$")
    abholort: _Line | None = None
    ort: _Line | None = None
    """The place within the destination where the house should be."""
    verpflegung: Verpflegung | None = None
    mehrbett: bool | None = None
    barrierefrei: bool | None = None
    budget: _Price | None = None
    budget_gesamt: _Price | None = None
    name: _Line | None = None
    gruppe: _Line | None = None
    kinder: tuple[Annotated[int, Field(ge=0, le=25)], ...] | None = Field(
        default=None, max_length=1000
    )
    """The age of each child among `personen`, for rates with children's prices."""
    anschrift: Annotated[_Prose, Field(max_length=300)] | None = None
    empfaenger: _Address | None = None
    """The e-mail address that the offer goes to."""
    kopie: tuple[_Address, ...] | None = Field(default=None, max_length=50)
    """Those who get it in copy, in place of those whom the customer had in copy."""


class Zuschnitt(Wire):
    """What is set for one position. A field left out stays, and null lets it follow the trip."""

    ziel: _Line | None = None
    von: _Day | None = None
    """The day of a programme item, or the first of a house or coach."""
    bis: _Day | None = None
    personen: _Size | None = None
    """For part of the group, which then has a price of its own."""
    optional: bool = False
    km: int | None = Field(default=None, ge=1, le=100_000)
    """A coach's whole distance, for a rate per kilometre."""
    beschreibung: Annotated[_Prose, Field(max_length=1000)] | None = None
    """For the PDF, in place of the rate's own."""
    bezeichnung: _Line | None = None
    """With `betrag` and `einheit`: a typed line, which no supplier is asked about."""
    betrag: _Price | None = None
    """A gross purchase price in euros."""
    einheit: Einheit | None = None
    lieferant: _Line | None = None


class Zugang(Zuschnitt):
    """A position to add: a supplier's offer or a typed line. Code can choose a house or coach."""

    art: Art
    angebot: _Id | None = None
    """An offer's id or name."""
    anliegen: int | None = None
    """The `nr` of the request that it answers."""


class Erledigung(Wire):
    """What becomes of a request. With nothing set, it is open again."""

    position: _Id | None = None
    antwort: Annotated[_Prose, Field(min_length=1)] | None = None
    """A sentence for the letter."""
    gestrichen: bool = False


class Alternativreise(Wire):
    """A variant: the same trip on other dates, or with other offers."""

    anreise: _Day | None = None
    """Without `abreise`, the stay keeps its length."""
    abreise: _Day | None = None
    wahl: dict[_Id, Annotated[_Id, Field(min_length=1)]] = {}
    """For a position, the id or the name of another offer."""


class Aenderung(Wire):
    """What the clerk changes. With nothing set, the draft is checked and priced again."""

    korrektur: Korrektur | None = None
    leeren: tuple[Leerbar, ...] = ()
    """Fields to clear. `marge`, `freiplaetze` and `anrede` go back to their defaults."""
    wahl: dict[_Id, _Id] = {}
    """For a position, the id or the name of another offer. An empty one lets code choose."""
    dazu: tuple[Zugang, ...] = Field(default=(), max_length=MAX_NEEDS)
    weg: tuple[_Id, ...] = ()
    positionen: dict[_Id, Zuschnitt] = {}
    anliegen: dict[int, Erledigung] = {}
    """By the request's `nr`."""
    uebernehmen: tuple[int, ...] = Field(default=(), max_length=MAX_NEEDS)
    """The `nr` of open requests whose `vorschlag` becomes a position."""
    varianten: dict[Literal["B", "C"], Alternativreise | None] = {}
    """Sets a variant beside the trip, which is variant A. Null takes one out."""
    zusage_weg: tuple[_Id, ...] = ()
    """The positions whose recorded answer or firm booking is withdrawn."""
    storniert: tuple[int, ...] = ()
    """The `nr` of firm bookings that are cancelled with their supplier."""
    ohne: tuple[Literal["unterkunft", "programm"], ...] | None = None
    """The kinds to leave out whole, in place of any earlier list. For the coach, correct `bus`."""
    marge: Marge | None = None
    """After margin tax, as a share of the revenue: "0.12"."""
    freiplaetze: int | None = Field(default=None, ge=0, le=100)
    anrede: _Prose | None = None
    einleitung: _Prose | None = None
    schluss: _Prose | None = None
    """The letter's prose. The facts between `einleitung` and `schluss` are always code's."""
    auszuege: tuple[Auszug, ...] | None = Field(default=None, max_length=10)
    """The passages from the terms that the letter quotes."""
    fassung: int | None = Field(default=None, ge=1, lt=2**31)
    """An earlier revision to go back to. Anything else that is set applies on top of it."""


class Zusage(Wire):
    """A supplier's answer to our enquiry, in the unit and currency of its rate."""

    position: str
    preis: _Price | None = None
    """An option needs it. A firm booking without it is at the price of the draft."""
    ez_zuschlag: Annotated[Amount, Field(ge=0)] | None = None
    option_bis: date | None = Field(default=None, lt=date(9999, 1, 1), gt=date(2000, 1, 1))
    fest: bool = False
    """A firm booking, which needs `referenz` and never lapses."""
    referenz: _Line | None = None
    waehrung: str | None = Field(default=None, pattern="^[A-Z]{3}$")
    """If given, it has to be the rate's."""
