"""What an operator sets for their own business, in `nordlicht.toml`."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from orchestrator.trip.anfrage import Ziel
from servers.common.wire import Amount, Wire

# In TOML people write 0.12 without quotes. The float's shortest form is what they typed.
_Typed = Annotated[Amount, BeforeValidator(lambda v: str(v) if isinstance(v, float) else v)]
Marge = Annotated[_Typed, Field(ge=0, le=Decimal("0.8"))]


class Firma(Wire):
    name: str = Field(default="Nordlicht Reisen", min_length=1)
    anschrift: str = ""
    telefon: str = ""
    email: str = ""
    abholort: str = Field(default="Hamburg", min_length=1)
    """Where the coach starts unless the customer says otherwise."""
    logo: Path | None = None
    mitarbeiter: dict[str, str] = {}
    """The name that a letter shows, by the name of the token that made the draft."""


class Preise(Wire):
    marge: Marge = Decimal("0.12")
    rundung: Annotated[_Typed, Field(gt=0)] = Decimal(1)
    kurse: dict[str, Annotated[_Typed, Field(gt=0)]] = {}
    staffeln: tuple[Annotated[int, Field(ge=1)], ...] = (10, 15, 20, 25, 30, 40, 50)
    """The sizes at which a price band starts."""
    freiplatz_ab: int | None = Field(default=None, ge=2)
    """Every so-manieth traveller of the customer's pays nothing."""
    busplaetze: int = Field(default=57, ge=1)
    """Travellers to a coach, and so to a driver who needs a room."""


class Bedingungen(Wire):
    """The sentences that Art. 250 §3 EGBGB asks of an offer, in the operator's words."""

    route: str = ""
    reisezeiten: str = ""
    sprache: str = ""
    mobilitaet: str = ""
    mehrkosten: str = ""
    zahlung: str = ""
    einreise: str = ""
    ruecktritt: str = ""
    versicherung: str = ""
    gueltigkeit: int = Field(default=14, ge=1, le=365)
    """Days for which an offer is valid."""
    anzahlung: Annotated[_Typed, Field(ge=0, lt=1)] | None = None
    """The deposit as a share. Unset, it is 0.2, unless `zahlung` says in words how to pay."""
    anzahlungsfrist: int = Field(default=7, ge=0, le=365)
    """Days from the end of the offer's validity until the deposit is due."""
    restzahlungsfrist: int = Field(default=30, ge=0, le=365)
    """Days before the start by which the balance is due."""
    absagefrist: int = Field(default=21, ge=2)
    """Days before the start by which we cancel a trip that misses its minimum size."""
    formblatt: Path | None = None
    dokumente: Path | None = None
    """The terms in which answers to side questions are looked up."""


class Bestaetigung(Wire):
    """What Art. 250 §6 EGBGB adds to a confirmation and only the operator knows."""

    absicherer: str = ""
    kontakt: str = ""
    minderjaehrige: str = ""
    beschwerden: str = ""
    streitbeilegung: str = ""


class Betrieb(Wire):
    firma: Firma = Firma()
    preise: Preise = Preise()
    bedingungen: Bedingungen = Bedingungen()
    bestaetigung: Bestaetigung = Bestaetigung()
    ziele: tuple[Ziel, ...] = ()
    optionstage: int = Field(default=7, ge=1)
    """How long a hold is asked for."""
    freitext: bool = False
    """Lets a capable model write its own prose around the facts."""
