"""The rate sheet: its columns, and the rules that span cells or rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from servers.common import values
from servers.common.cells import Cell, fold
from servers.common.clock import now, today
from servers.common.errors import InputError
from servers.lieferanten.schema import PREISBASEN, Art, Preisbasis, Preisliste, Tarifzeile
from servers.sheets import Column, Fault, Faults, Row, SheetError, read_table, write_template
from servers.sheets.template import Value, german

Identity = tuple[str, str, str]
UEBERALL = ("alle", "alleziele", "ueberall")
"""A rate with such a folded Ziel is offered at every destination."""

_ARTEN: dict[Art, str] = {
    "unterkunft": "Unterkunft,Hotel,Übernachtung,Pension,Hostel,Herberge,Jugendherberge,"
    "Gasthof,Gasthaus,Gästehaus,Gruppenhaus,Ferienhaus,Zimmer,accommodation,lodging",
    "bus": "Bus,Reisebus,Kleinbus,Busfahrt,Transfer,Transport,coach",
    "programm": "Programm,Programmpunkt,Ausflug,Führung,Führungen,Stadtführung,Gästeführung,"
    "Reiseleitung,Rundgang,Rundfahrt,Besichtigung,Eintritt,Eintritte,Eintrittskarte,Ticket,Museum,"
    "Essen,Mittagessen,Abendessen,Mahlzeit,Menü,Restaurant,Gastronomie,Verpflegung,Verkostung,"
    "Weinprobe,Schiff,Schifffahrt,Bootsfahrt,Veranstaltung,Konzert,Theater,Aktivität,"
    "programme,program,activity,excursion,meal,admission,guide,tour",
}
_EINHEITEN: dict[Preisbasis, str] = {
    "pro_person_nacht": "pro Person und Nacht,pro Person/Nacht,pro Person pro Nacht,"
    "pro Person u. Nacht,je Person und Nacht,je Person/Nacht,Person/Nacht,Person und Nacht,"
    "p.P./Nacht,p.P. und Nacht,p.P. pro Nacht,p.P./N.,p.P.p.N.,pro Pers./Nacht,Pers./Nacht,"
    "per person per night,per person and night",
    "pro_zimmer_nacht": "pro Zimmer und Nacht,pro Zimmer/Nacht,pro Zimmer pro Nacht,"
    "je Zimmer und Nacht,je Zimmer/Nacht,Zimmer/Nacht,pro Zi./Nacht,pro DZ/Nacht,je DZ/Nacht,"
    "DZ/Nacht,pro Doppelzimmer/Nacht,pro Doppelzimmer und Nacht,per room per night",
    "pro_person": "pro Person,je Person,Person,p.P.,pro Pers.,pro Kopf,per person",
    "pro_tag": "pro Tag,je Tag,Tag,Tagessatz,Tagespreis,Tagespauschale,täglich,per day",
    "pro_km": "pro km,je km,km,pro Kilometer,je Kilometer,Kilometer,Kilometerpreis,per km",
    "pauschal": "pauschal,Pauschale,Pauschalpreis,pro Gruppe,je Gruppe,Gruppe,Festpreis,"
    "pro Führung,je Führung,pro Bus,je Bus,flat,flat rate,per group",
}
_ART, _EINHEIT = values.choice(_ARTEN), values.choice(_EINHEITEN)
_ONLY_FOR = {"pro_zimmer_nacht": "unterkunft", "pro_km": "bus"}
_EXTRAS = {
    "ez_zuschlag": "EZ-Zuschlag",
    "kurtaxe": "Kurtaxe",
    "hp_zuschlag": "HP-Zuschlag",
    "kinderpreis": "Kinderpreis",
}
_IN_A_DOUBLE = re.compile(r"\(?\bim (DZ|Doppelzimmer)\b\)?", re.I)
_AGE = values.whole(0, 25)


def _einheit(cell: Cell, notation: values.Notation) -> Preisbasis:
    # A price per person is always that of a bed in a double.
    bare = _IN_A_DOUBLE.sub("", cell).strip() if isinstance(cell, str) else cell
    return _EINHEIT(bare or cell, notation)


def _extra(cell: Cell, notation: values.Notation) -> values.Money | None:
    word = fold(cell) if isinstance(cell, str) else ""
    if word in ("nein", "keine", "aufanfrage", "aa"):
        return None
    if word in ("inkl", "inklusive", "enthalten", "frei", "gratis", "kostenlos"):
        return values.Money(Decimal("0.00"), None, False)
    return values.money(cell, notation)


def _age(cell: Cell, notation: values.Notation) -> int:
    bare = re.sub(r"^bis | ?(Jahren?|J\.?)$", "", cell) if isinstance(cell, str) else cell
    return _AGE(bare, notation)


def _prose(cell: Cell, notation: values.Notation) -> str:
    if not isinstance(cell, str):
        return values.text(cell, notation)
    return "".join(values.text(cell[at : at + 200], notation) for at in range(0, len(cell), 200))


_COLUMNS = (
    Column("ziel", "Ziel", values.text, "Reiseziel,Destination,Zielgebiet,Zielort,Region", True),
    Column("ort", "Ort", values.text, "Stadt,Ortsteil,Stadtteil,Standort,place,city,location"),
    Column("art", "Art", _ART, "Leistungsart,Art der Leistung,Typ,type,kind", True),
    Column("bezeichnung", "Bezeichnung", values.text, "Name,Leistung,Produkt,Haus,Hotel", True),
    Column(
        "von",
        "Gültig von",
        values.day,
        "von,ab,gültig ab,Beginn,Start,Saisonbeginn,Saison von,Datum von,from,valid from",
        True,
    ),
    Column(
        "bis",
        "Gültig bis",
        values.day,
        "bis,Ende,Saisonende,Saison bis,Datum bis,to,until,end,valid to,valid until",
        True,
    ),
    Column(
        "preis",
        "Preis",
        values.money,
        "EK,EK-Preis,Einkaufspreis,Bruttopreis,Preis brutto,Betrag,Kosten,Tarif,Rate,price",
        True,
    ),
    Column("einheit", "Einheit", _einheit, "Preiseinheit,Preisbasis,Abrechnung,unit", True),
    Column(
        "ez_zuschlag",
        "EZ-Zuschlag",
        values.money,
        "EZZ,EZ-Aufpreis,EZ-Aufschlag,Zuschlag EZ,Aufpreis EZ,Einzelzimmerzuschlag,"
        "Einzelzimmeraufpreis,Zuschlag Einzelzimmer,single supplement",
    ),
    Column(
        "kontingent",
        "Kontingent",
        values.whole(0, 1_000_000),
        "Kontingent Personen,Allotment,Plätze,Betten,Kapazität",
    ),
    Column(
        "freiplatz_ab",
        "Freiplatz ab",
        values.whole(0, 1000),
        "Freiplatz ab Personen,Freiplatz,free place from",
    ),
    Column("waehrung", "Währung", values.currency, "Whg,Wahrung,Devise,currency"),
    Column("drittland", "Drittland", values.flag, "Nicht-EU,außerhalb EU,non-EU"),
    Column("merkmale", "Merkmale", values.items, "Ausstattung,Eigenschaften,features"),
    Column(
        "max_personen",
        "max. Personen",
        values.whole(0, 1_000_000),
        "max. Pers.,max. Person,max. Personenzahl,max. Personenanzahl,maximal Personen,"
        "maximale Personen,maximale Personenzahl,Personen max.,max. Personen pro Gruppe,"
        "max. Personen je Gruppe,max. Personen pro Bus,max. Personen je Bus,max. Teilnehmer,"
        "max. Teilnehmerzahl,maximale Teilnehmerzahl,Höchstteilnehmerzahl,max. TN,max. Pax,"
        "max. Gruppengröße,maximale Gruppengröße,Sitzplätze,max. persons,max. people,seats",
        # „min. Personen“ and „Personen“ are other columns, not slips of the pen.
        likeness=0.9,
    ),
    Column(
        "stichworte",
        "Stichworte",
        values.items,
        "Stichwort,Stichwörter,Schlagworte,Schlagwörter,Suchbegriffe,Suchwörter,Synonyme,keywords",
    ),
    # Sheets have many titles like these that mean something else, such as „Kurtaxe inkl.“.
    Column(
        "kurtaxe",
        "Kurtaxe",
        _extra,
        "Kurabgabe,Kurbeitrag,Ortstaxe,Gästebeitrag,Gästetaxe,Bettensteuer,Tourismusabgabe,"
        "Kurtaxe p.P./Nacht,City Tax,tourist tax",
        likeness=1,
    ),
    Column(
        "hp_zuschlag",
        "HP-Zuschlag",
        _extra,
        "HP-Aufpreis,HP-Aufschlag,Zuschlag HP,Aufpreis HP,Halbpensionszuschlag,"
        "Halbpension-Zuschlag,Zuschlag Halbpension,Aufpreis Halbpension,half board supplement",
        likeness=1,
    ),
    Column(
        "kinderpreis",
        "Kinderpreis",
        _extra,
        "Kinderpreise,Preis Kind,Preis Kinder,Kindertarif,child price",
        likeness=1,
    ),
    Column(
        "kind_bis",
        "Kind bis",
        _age,
        "Kinder bis,Kind bis Jahre,Kinder bis Jahre,Kind bis Alter,Kinderalter,child up to",
        likeness=1,
    ),
    Column(
        "beschreibung",
        "Beschreibung",
        _prose,
        "Kurzbeschreibung,Leistungsbeschreibung,Angebotstext,description",
        likeness=1,
    ),
)


class _Span(NamedTuple):
    von: date
    bis: date
    sheet: str
    row: int


def read_sheet(data: bytes) -> Preisliste:
    """All rows of a CSV or xlsx file, or a `SheetError`."""
    faults = Faults()
    zeilen, spans = [], []
    unused: list[str] = []
    for row in read_table(data, _COLUMNS, faults, unused):
        zeile = _zeile(row)
        if isinstance(zeile, Fault):
            faults.add(zeile)
        else:
            zeilen.append(zeile)
            spans.append(_Span(zeile.von, zeile.bis, row.sheet, row.number))
    for orte in by_offer(zeilen).values():
        for indices in orte.values():
            _check_overlaps([spans[index] for index in indices], faults)
    faults.check()
    return Preisliste(zeilen, unused)


def read_tarife(data: bytes) -> list[Tarifzeile]:
    return list(read_sheet(data).zeilen)


def identity(zeile: Tarifzeile) -> Identity:
    """What makes rows in one place the seasons of one offer."""
    return fold(zeile.ziel), zeile.art, zeile.bezeichnung.casefold()


def by_offer(zeilen: Sequence[Tarifzeile]) -> dict[Identity, dict[str, list[int]]]:
    """The rows' indices by name and folded place. A row without one joins the only one named."""
    offers: dict[Identity, dict[str, list[int]]] = defaultdict(dict)
    for index, zeile in enumerate(zeilen):
        offers[identity(zeile)].setdefault(fold(zeile.ort), []).append(index)
    for orte in offers.values():
        if len(orte) == 2 and (placeless := orte.pop("", None)):
            orte[next(iter(orte))] += placeless
    return offers


def write_sheet(suffix: str, zeilen: Iterable[Tarifzeile]) -> bytes:
    return write_template(suffix, _COLUMNS, map(_values, zeilen))


def cells(zeile: Tarifzeile) -> dict[str, tuple[str, str]]:
    """By field, the column's title and the text of the cell."""
    found = _values(zeile)
    return {column.field: (column.name, german(found[column.field])) for column in _COLUMNS}


def corrected(zeile: Tarifzeile, changes: Mapping[str, str]) -> Tarifzeile:
    """The row with some cells typed anew, each named by its field or its title."""
    fields = {fold(name): c.field for c in _COLUMNS for name in (c.field, c.name)}
    row = _values(zeile)
    for name, text in changes.items():
        if fold(name) not in fields:
            titles = ", ".join(column.name for column in _COLUMNS)
            raise InputError(f"Die Spalte „{name[:40]}“ gibt es nicht. Möglich sind: {titles}.")
        row[fields[fold(name)]] = text
    try:
        (new,) = read_tarife(write_template(".csv", _COLUMNS, [row]))
    except SheetError as error:
        fault = error.faults[0]
        raise InputError(f"{fault.column or 'Zeile'}: {fault.cause}") from None
    if new.art != zeile.art:
        raise InputError("Die Art lässt sich nicht ändern. Bitte löschen und neu importieren.")
    return new


def _values(zeile: Tarifzeile) -> dict[str, Value]:
    return dict(zeile) | {
        "art": zeile.art.title(),
        "einheit": PREISBASEN[zeile.einheit],
        "drittland": "ja" if zeile.drittland else "nein",
        "merkmale": ", ".join(zeile.merkmale),
        "stichworte": ", ".join(zeile.stichworte),
    }


def template(suffix: str) -> bytes:
    year = today(now).year + 1
    example = {
        "ziel": "Beispielstadt",
        "ort": "Altstadt",
        "art": "Unterkunft",
        "bezeichnung": "Hotel Beispiel",
        "einheit": "pro Person und Nacht",
        "waehrung": "EUR",
        "drittland": "nein",
        "merkmale": "Frühstück, barrierefrei",
    }
    seasons = (
        (date(year, 1, 1), date(year, 4, 30), 59),
        (date(year, 5, 1), date(year, 12, 31), 74),
    )
    rest = {"kontingent": 40, "freiplatz_ab": 21}
    rows: list[dict[str, Value]] = [
        {
            **example,
            **rest,
            "von": von,
            "bis": bis,
            "preis": Decimal(f"{preis}.50"),
            "ez_zuschlag": Decimal("20.00"),
            "kurtaxe": Decimal("2.50"),
            "hp_zuschlag": Decimal("22.00"),
            "kinderpreis": Decimal("30.00"),
            "kind_bis": 11,
        }
        for von, bis, preis in seasons
    ]
    rows.append(
        {
            **example,
            "art": "Programm",
            "bezeichnung": "Stadtführung Beispiel",
            "von": date(year, 1, 1),
            "bis": date(year, 12, 31),
            "preis": Decimal("135.00"),
            "einheit": "pauschal",
            "merkmale": None,
            "max_personen": 25,
            "stichworte": "Rundgang, Altstadt",
            "beschreibung": "Zwei Stunden zu Fuß vom Markt zum Dom.",
        }
    )
    return write_template(suffix, _COLUMNS, rows)


def _zeile(row: Row) -> Tarifzeile | Fault:
    cells = row.values
    preis = cells["preis"]
    extras = {field: cells[field] for field in _EXTRAS if field in cells}
    if preis.amount <= 0:
        return row.fault("Preis", "Der Preis muss größer als 0 sein.")
    for field, extra in extras.items():
        if extra.amount < 0:
            return row.fault(_EXTRAS[field], "Der Betrag darf nicht negativ sein.")
    if (art := _ONLY_FOR.get(cells["einheit"], cells["art"])) != cells["art"]:
        return row.fault("Einheit", f"Diese Einheit gibt es nur für die Art {art.title()}.")
    if cells["bis"] < cells["von"]:
        return row.fault("Gültig bis", "Die Saison endet vor ihrem Beginn.")
    if cells.get("freiplatz_ab") == 1:
        return row.fault("Freiplatz ab", "Gemeint ist, jede wievielte Person frei ist, etwa 21.")
    stated = (cells.get("waehrung"), preis.currency, *(e.currency for e in extras.values()))
    named = {code for code in stated if code}
    if preis.foreign and not named:
        return row.fault(
            "Währung", "Der Preis scheint nicht in Euro zu sein. Bitte das Kürzel angeben."
        )
    if len(named) > 1:
        return row.fault("Währung", f"Die Zeile nennt {' und '.join(sorted(named))} zugleich.")
    settled = {
        "preis": preis.amount,
        **{field: extra.amount for field, extra in extras.items()},
        "freiplatz_ab": cells.get("freiplatz_ab") or None,
        "max_personen": cells.get("max_personen") or None,
        "waehrung": named.pop() if named else "EUR",
    }
    return Tarifzeile(**cells | settled)


def _check_overlaps(spans: list[_Span], faults: Faults) -> None:
    latest, *others = sorted(spans)
    for span in others:
        if span.von <= latest.bis:
            where = f" im Blatt „{latest.sheet}“" if latest.sheet != span.sheet else ""
            cause = (
                f"Die Saison überschneidet sich mit Zeile {latest.row}{where} "
                f"({latest.von:%d.%m.%Y} bis {latest.bis:%d.%m.%Y})."
            )
            faults.add(Fault(span.row, "Gültig von", cause, span.sheet))
        latest = max(latest, span, key=lambda s: s.bis)
