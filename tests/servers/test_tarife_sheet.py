from importlib.resources import files

import pytest

from servers.common.errors import InputError
from servers.lieferanten.tarife.sheet import read_tarife, template
from servers.sheets import SheetError

SAMPLE = (files("nordlicht.lab") / "samples" / "tarife.csv").read_text(encoding="utf-8")
SHORT = "Ziel;Art;Name;von;bis;Preis;Einheit\nOslo;Hotel;Fjordhus;1.5.27;31.5.27;900;p.P./Nacht\n"


def test_a_row_as_understood():
    assert read_tarife(SAMPLE.encode())[1].model_dump(mode="json") == {
        "ziel": "Prag",
        "ort": "Kleinseite",
        "art": "unterkunft",
        "bezeichnung": "Hotel Moldaubogen",
        "von": "2027-05-01",
        "bis": "2027-10-31",
        "preis": "72.50",
        "einheit": "pro_person_nacht",
        "ez_zuschlag": "28.00",
        "kontingent": 60,
        "freiplatz_ab": 21,
        "waehrung": "EUR",
        "drittland": False,
        "merkmale": ["Frühstück", "barrierefrei"],
        "max_personen": None,
        "stichworte": [],
        **dict.fromkeys(("kurtaxe", "hp_zuschlag", "kinderpreis", "kind_bis")),
        "beschreibung": "",
    }


def test_the_size_of_a_unit_and_keywords_are_read():
    fahrt = read_tarife(SAMPLE.encode())[-1]
    assert (fahrt.max_personen, fahrt.stichworte) == (120, ("Schifffahrt", "Bootstour"))


@pytest.mark.parametrize(
    ("title", "bus"),
    [("Max Pers", 49), ("Sitzplätze", 49), ("min. Personen", None), ("Personen", None)],
)
def test_only_a_column_for_the_most_people_gives_the_size_of_a_unit(title, bus):
    assert read_tarife(SAMPLE.replace("max. Personen", title).encode())[4].max_personen == bus


def test_a_misspelt_size_is_not_ignored():
    with pytest.raises(SheetError, match="gemeint"):
        read_tarife(SAMPLE.replace("max. Personen", "max. Persnen").encode())


@pytest.mark.parametrize(
    ("old", "new", "row", "column", "cause"),
    [
        ("54,00", "0,00", 2, "Preis", "größer als 0"),
        ("22,00", "-22,00", 2, "EZ-Zuschlag", "negativ"),
        ("01.05.2027", "30.04.2027", 3, "Gültig von", "überschneidet sich mit Zeile 2"),
        ("30.04.2027", "30.04.2026", 2, "Gültig bis", "vor ihrem Beginn"),
        ("pro Person und Nacht", "pro Nacht", 2, "Einheit", "Möglich sind"),
        ("54,00", "54,00 CHF", 2, "Währung", "CHF und EUR"),
        (";60;21;", ";60;1;", 2, "Freiplatz ab", "jede wievielte"),
        (";60;", ";60 Zimmer;", 2, "Kontingent", "keine Zahl"),
    ],
)
def test_a_bad_row_is_refused_with_row_column_and_cause(old, new, row, column, cause):
    with pytest.raises(SheetError, match=cause) as caught:
        read_tarife(SAMPLE.replace(old, new, 1).encode())
    assert [(fault.row, fault.column) for fault in caught.value.faults] == [(row, column)]


@pytest.mark.parametrize(
    ("sheet", "waehrung"),
    [
        ("Alle Preise in Euro, Hotels in Oslo\n" + SHORT, "EUR"),
        (SHORT.replace("900", "NOK 900"), "NOK"),
        (SHORT.replace("Preis", "Preis in NOK").replace("900", "900 kr"), "NOK"),
    ],
)
def test_the_currency_may_stand_in_the_cell_or_the_header(sheet, waehrung):
    assert read_tarife(sheet.encode())[0].waehrung == waehrung


@pytest.mark.parametrize(
    "sheet",
    ["Preise in NOK\n" + SHORT, SHORT + "Alle Preise in Kronen", SHORT.replace("900", "900 kr")],
)
def test_euros_are_not_assumed_against_a_hint(sheet):
    with pytest.raises(SheetError, match="nicht in Euro"):
        read_tarife(sheet.encode())


def test_both_templates_read_back_alike():
    assert read_tarife(template(".csv")) == read_tarife(template(".xlsx"))
    with pytest.raises(InputError, match="xlsx"):
        template(".ods")
