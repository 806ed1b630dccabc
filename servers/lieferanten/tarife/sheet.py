"""The rate sheet: its columns, and the rules that span cells or rows."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from servers.common import values
from servers.common.cells import fold
from servers.common.clock import now, today
from servers.lieferanten.schema import Tarifzeile
from servers.sheets import Column, Fault, Faults, Row, read_table, write_template
from servers.sheets.template import Value

_ART = values.choice(
    {
        "unterkunft": "Unterkunft,Hotel,Übernachtung,Pension,Hostel,Herberge,Jugendherberge,"
        "Gasthof,Zimmer,accommodation,lodging",
        "bus": "Bus,Reisebus,Busfahrt,Transfer,Transport,coach",
        "programm": "Programm,Programmpunkt,Ausflug,Führung,Stadtführung,Eintritt,Aktivität,"
        "programme,program,activity,excursion",
    }
)
_EINHEIT = values.choice(
    {
        "pro_person_nacht": "pro Person und Nacht,pro Person/Nacht,pro Person pro Nacht,"
        "pro Person u. Nacht,je Person und Nacht,je Person/Nacht,Person/Nacht,Person und Nacht,"
        "p.P./Nacht,p.P. und Nacht,p.P. pro Nacht,p.P./N.,p.P.p.N.,pro Pers./Nacht,Pers./Nacht,"
        "per person per night,per person and night",
        "pro_person": "pro Person,je Person,Person,p.P.,pro Pers.,pro Kopf,per person",
        "pro_tag": "pro Tag,je Tag,Tag,Tagessatz,Tagespreis,Tagespauschale,täglich,per day",
        "pauschal": "pauschal,Pauschale,Pauschalpreis,pro Gruppe,je Gruppe,Gruppe,Festpreis,"
        "flat,flat rate,per group",
    }
)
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
    Column("einheit", "Einheit", _EINHEIT, "Preiseinheit,Preisbasis,Abrechnung,unit", True),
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
)


class _Span(NamedTuple):
    von: date
    bis: date
    sheet: str
    row: int


def read_tarife(data: bytes) -> list[Tarifzeile]:
    """All rows of a CSV or xlsx file, or a `SheetError`."""
    faults = Faults()
    zeilen = []
    seasons: dict[tuple[str, str, str], list[_Span]] = defaultdict(list)
    for row in read_table(data, _COLUMNS, faults):
        zeile = _zeile(row)
        if isinstance(zeile, Fault):
            faults.add(zeile)
        else:
            zeilen.append(zeile)
            seasons[identity(zeile)].append(_Span(zeile.von, zeile.bis, row.sheet, row.number))
    for spans in seasons.values():
        _check_overlaps(spans, faults)
    faults.check()
    return zeilen


def identity(zeile: Tarifzeile) -> tuple[str, str, str]:
    """What makes rows the seasons of one offer."""
    return fold(zeile.ziel), zeile.art, zeile.bezeichnung.casefold()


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
        }
    )
    return write_template(suffix, _COLUMNS, rows)


def _zeile(row: Row) -> Tarifzeile | Fault:
    cells = row.values
    preis, zuschlag = cells["preis"], cells.get("ez_zuschlag")
    if preis.amount <= 0:
        return row.fault("Preis", "Der Preis muss größer als 0 sein.")
    if zuschlag and zuschlag.amount < 0:
        return row.fault("EZ-Zuschlag", "Der Zuschlag darf nicht negativ sein.")
    if cells["bis"] < cells["von"]:
        return row.fault("Gültig bis", "Die Saison endet vor ihrem Beginn.")
    if cells.get("freiplatz_ab") == 1:
        return row.fault("Freiplatz ab", "Gemeint ist, jede wievielte Person frei ist, etwa 21.")
    named = {
        c for c in (cells.get("waehrung"), preis.currency, zuschlag and zuschlag.currency) if c
    }
    if preis.foreign and not named:
        return row.fault(
            "Währung", "Der Preis scheint nicht in Euro zu sein. Bitte das Kürzel angeben."
        )
    if len(named) > 1:
        return row.fault("Währung", f"Die Zeile nennt {' und '.join(sorted(named))} zugleich.")
    settled = {
        "preis": preis.amount,
        "ez_zuschlag": zuschlag and zuschlag.amount,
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
