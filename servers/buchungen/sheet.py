"""The sheet of earlier bookings."""

from datetime import date

from pydantic import ValidationError

from servers.buchungen.schema import Buchung, Buchungsnummer
from servers.common import values
from servers.common.cells import Cell
from servers.sheets import Column, Faults, read_table, write_template


def _nummer(cell: Cell, notation: values.Notation) -> str:
    nummer = values.text(cell, notation).replace("–", "-").replace("‑", "-")
    try:
        return Buchungsnummer(nummer=nummer).nummer.upper()
    except ValidationError:
        raise ValueError(
            f"„{nummer[:40]}“ ist keine Buchungsnummer: bis zu 40 Zeichen aus A–Z, 0–9 und . / -"
        ) from None


_COLUMNS = (
    Column(
        "nummer",
        "Nummer",
        _nummer,
        "Buchungsnummer,Buchungs-Nr.,Buchung,Vorgangsnummer,booking,booking number,number",
        True,
    ),
    Column("kunde", "Kunde", values.text, "Kundenname,Gruppe,Auftraggeber,Name,customer", True),
    Column("kontakt", "Kontakt", values.text, "E-Mail,Mail,E-Mail-Adresse,contact"),
    Column("ziel", "Ziel", values.text, "Reiseziel,Destination,Zielgebiet,Zielort", True),
    Column("anreise", "Anreise", values.day, "von,Beginn,Reisebeginn,Anreisedatum,arrival", True),
    Column("abreise", "Abreise", values.day, "bis,Ende,Reiseende,Abreisedatum,departure", True),
    Column(
        "personen",
        "Personen",
        values.whole(1, 100_000),
        "Personenzahl,Anzahl Personen,Teilnehmer,Teilnehmerzahl,Reisende,Pax,TN,persons,guests",
        True,
    ),
    Column("unterkunft", "Unterkunft", values.text, "Hotel,Haus,accommodation"),
)


def read_buchungen(data: bytes) -> list[Buchung]:
    """All rows of a CSV or xlsx file, or a `SheetError`."""
    faults = Faults()
    buchungen = []
    rows: dict[str, int] = {}
    for row in read_table(data, _COLUMNS, faults):
        buchung = Buchung(**row.values)
        if buchung.nummer in rows:
            faults.add(row.fault("Nummer", f"Sie steht schon in Zeile {rows[buchung.nummer]}."))
        if buchung.abreise < buchung.anreise:
            faults.add(row.fault("Abreise", "Die Abreise liegt vor der Anreise."))
        rows.setdefault(buchung.nummer, row.number)
        buchungen.append(buchung)
    faults.check()
    return buchungen


def template(suffix: str) -> bytes:
    example = Buchung(
        nummer="BEISPIEL-0001",
        kunde="Beispielverein",
        kontakt="vorstand@example.org",
        ziel="Beispielstadt",
        anreise=date(2026, 6, 12),
        abreise=date(2026, 6, 15),
        personen=30,
        unterkunft="Hotel Beispiel",
    )
    return write_template(suffix, _COLUMNS, [example.model_dump()])
