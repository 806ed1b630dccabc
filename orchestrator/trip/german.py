"""Figures as a German letter writes them."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_currency

from servers.common.clock import BERLIN

FELDER = {
    "ziel": "Ziel",
    "anreise": "Anreise",
    "abreise": "Abreise",
    "personen": "Personen",
    "einzelzimmer": "Einzelzimmer",
    "bus": "Bus",
    "abholort": "Abholort",
    "ort": "Ort",
    "verpflegung": "Verpflegung",
    "mehrbett": "Mehrbettzimmer",
    "barrierefrei": "Barrierefrei",
    "guenstig": "Günstig",
    "budget": "Budget pro Person",
    "budget_gesamt": "Budget gesamt",
    "buchung": "Frühere Buchung",
    "name": "Ansprechperson",
    "gruppe": "Kunde",
    "kinder": "Alter der Kinder",
    "anschrift": "Anschrift",
    "empfaenger": "Empfänger",
    "kopie": "Kopie",
}
"""What people call the fields of an Anfrage and its wishes."""


def geld(betrag: Decimal, waehrung: str = "EUR") -> str:
    return format_currency(betrag, waehrung, locale="de").replace("\xa0", " ")


def datum(day: date) -> str:
    return f"{day:%d.%m.%Y}"


def tag(day: date) -> str:
    return format_date(day, "full", locale="de")


def zeitpunkt(moment: datetime) -> str:
    return f"{moment.astimezone(BERLIN):%d.%m.%Y, %H:%M} Uhr"


def zeitraum(von: date, bis: date) -> str:
    return datum(von) if von == bis else f"{datum(von)} bis {datum(bis)}"


def anzahl(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def liste(items: Sequence[str]) -> str:
    return format_list(items, locale="de")


def gruppengroesse(least: int, most: int | None) -> str:
    return f"{least} bis {most}" if most and most != least else str(least)


def personenzahl(least: int, most: int | None = None) -> str:
    return f"{gruppengroesse(least, most)} {'Person' if (most or least) == 1 else 'Personen'}"


def angabe(value: object) -> str:
    """A field's value as a clerk would type it."""
    match value:
        case None:
            return ""
        case bool():
            return "ja" if value else "nein"
        case date():
            return datum(value)
        case Decimal():
            return f"{value:.2f}".removesuffix(".00").replace(".", ",")
    return str(value).strip()
