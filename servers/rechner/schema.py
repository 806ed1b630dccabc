"""What goes over the wire to and from the `rechner` server."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from servers.common.wire import Amount, Wire

Positive = Annotated[Amount, Field(gt=0)]
Size = Annotated[int, Field(ge=1, le=1000)]


class Posten(Wire):
    """Ein Einkaufspreis, brutto."""

    bezeichnung: str = Field(max_length=200)
    betrag: Positive
    einheit: Literal["pro_person_nacht", "pro_person", "pro_tag", "pauschal"]
    anzahl: int = Field(default=1, ge=1, le=61)
    """Nächte bei pro_person_nacht, Tage bei pro_tag, sonst 1."""
    ez_zuschlag: Positive | None = None
    """Je Einzelzimmer, in derselben Einheit wie der Betrag."""
    freiplatz_ab: int | None = Field(default=None, ge=2)
    """Jede so vielte Person ist beim Lieferanten frei."""
    fahrer: int = Field(default=0, ge=0, le=20)
    """Fahrer, die diesen Posten zusätzlich brauchen, jeder im Einzelzimmer."""
    kinderpreis: Annotated[Amount, Field(ge=0)] | None = None
    """Statt des Betrags, für ein Kind bis zum Alter `kind_bis`. Nur bei einem Preis pro Person."""
    kind_bis: int = Field(default=0, ge=0, le=25)
    fahrer_je: list[Size] = Field(default=[], max_length=20)
    """Die Plätze je Bustyp. Für je so viele Reisende kommt ein Fahrer zu `fahrer` hinzu."""
    max_personen: int | None = Field(default=None, ge=1)
    """Bei pro_tag und pauschal: Für je so viele Reisende fällt der Betrag einmal an."""
    waehrung: str = Field(default="EUR", pattern="^[A-Z]{3}$")
    drittland: bool = False
    """Außerhalb der EU erbracht; dieser Anteil der Marge ist steuerfrei."""


class Staffel(Wire):
    """Eine Spanne von Gruppengrößen, in zahlenden Personen."""

    von: Size
    bis: Size


class Nebenleistung(Wire):
    """Eine Leistung mit eigenem Preis, den nur ihre Teilnehmer zahlen."""

    position: str = Field(max_length=200)
    posten: list[Posten] = Field(min_length=1, max_length=61)
    personen: Size
    einzelzimmer: int = Field(default=0, ge=0, le=1000)


class Abgabe(Wire):
    """Was jeder Reisende vor Ort selbst zahlt, etwa eine Kurtaxe."""

    position: str = Field(max_length=200)
    betrag: Positive
    """Je Person und Nacht."""
    naechte: int = Field(ge=1, le=61)
    waehrung: str = Field(default="EUR", pattern="^[A-Z]{3}$")


class Preisauftrag(Wire):
    """Die eingekauften Leistungen einer Reise und die Gruppe, die sie bezahlt."""

    posten: list[Posten] = Field(max_length=500)
    """Was alle bekommen. Leer darf es nur neben einer Teilgruppe sein."""
    zahlende: Size
    freiplaetze: int = Field(default=0, ge=0, le=100)
    """Reisende, die Kosten verursachen und nichts zahlen."""
    einzelzimmer: int = Field(default=0, ge=0, le=1000)
    marge: Annotated[Amount, Field(ge=0, lt=1)] = Decimal("0.12")
    """Zielmarge nach Margensteuer, als Anteil am Umsatz."""
    rundung: Positive = Decimal(1)
    """Preise werden auf ein Vielfaches davon aufgerundet."""
    kurse: dict[str, Positive] = Field(default={}, max_length=50)
    """Euro je Einheit einer Fremdwährung."""
    staffeln: list[Staffel] = Field(default=[], max_length=10)
    optionen: list[Nebenleistung] = Field(default=[], max_length=50)
    """Stehen außerhalb jeder Summe."""
    teilgruppen: list[Nebenleistung] = Field(default=[], max_length=50)
    """Zählen zum Endbetrag, aber nicht zu `gesamt`."""
    bisher: Amount | None = None
    """Ein vereinbarter Endbetrag, zu dem die Differenz genannt werden soll."""
    kinder: list[Annotated[int, Field(ge=0, le=25)]] = Field(default=[], max_length=1000)
    """Das Alter jedes Kindes unter den Zahlenden."""
    vor_ort: list[Abgabe] = Field(default=[], max_length=50)
    anzahlung: Annotated[Amount, Field(gt=0, lt=1)] | None = None
    """Als Anteil am Endbetrag."""
    angezahlt: Positive | None = None
    """Eine schon vereinbarte Anzahlung. Sie gilt statt des Anteils."""


class Zeile(Wire):
    """Eine Zeile der Kalkulation. Die Summen aller Zeilen ergeben die Kosten, auf den Cent."""

    bezeichnung: str
    menge: int
    einzelpreis: Amount
    waehrung: str
    summe: Amount
    """In Euro; negativ bei Freiplätzen des Lieferanten."""


class Staffelpreis(Staffel):
    """Der höchste Preis, den eine Größe in der Spanne braucht."""

    pro_person: Amount


class Nebenpreis(Wire):
    """Der Preis einer Nebenleistung, mit eigener Marge und Steuer."""

    position: str
    personen: int
    einzelzimmer: int
    pro_person: Amount
    ez_zuschlag: Amount
    gesamt: Amount
    zeilen: list[Zeile]
    kosten: Amount
    steuer: Amount
    marge: Amount


class Kinderpreis(Wire):
    """Der Preis eines Kindes im Alter `von` bis `bis`, und was die genannten Kinder zahlen."""

    von: int
    bis: int
    pro_person: Amount
    anzahl: int
    gesamt: Amount


class Abgabenpreis(Abgabe):
    pro_person: Amount
    """Für alle Nächte, in der Währung der Abgabe."""


class Zahlplan(Wire):
    """Beides zusammen ergibt den Endbetrag. Ein negativer Rest wird erstattet."""

    anzahlung: Amount
    rest: Amount


class Nachtrag(Wire):
    """Der Endbetrag neben dem vereinbarten."""

    bisher: Amount
    differenz: Amount


class Preis(Wire):
    """Der Verkaufspreis mit seiner ganzen Herleitung, in Euro."""

    pro_person: Amount
    ez_zuschlag: Amount
    gesamt: Amount
    """zahlende × pro_person + einzelzimmer × ez_zuschlag."""
    zahlende: int
    freiplaetze: int
    einzelzimmer: int
    staffeln: list[Staffelpreis]
    zeilen: list[Zeile]
    kosten: Amount
    eu_anteil: Amount
    """Der Anteil der Kosten, der in der EU erbracht wird, von 0 bis 1."""
    steuer: Amount
    marge: Amount
    """gesamt und die Kinderpreise − kosten − steuer."""
    optionen: list[Nebenpreis] = Field(default=[])
    teilgruppen: list[Nebenpreis] = Field(default=[])
    endbetrag: Amount = Field(default_factory=lambda fields: fields.get("gesamt"))
    """gesamt, die Kinder und die Teilgruppen: was der Kunde zahlt."""
    nachtrag: Nachtrag | None = None
    kinder: list[Kinderpreis] = Field(default=[])
    """Wer einen dieser Preise zahlt, zählt nicht zu `zahlende`, wohl aber in den Staffeln."""
    vor_ort: list[Abgabenpreis] = Field(default=[])
    zahlplan: Zahlplan | None = None
