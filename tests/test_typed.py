"""What a clerk types after the flags of `revise`."""

from datetime import date
from decimal import Decimal

import pytest

from nordlicht.commands import typed
from nordlicht.commands.printing_run import settling

DAY = date(2027, 6, 12)


@pytest.mark.parametrize(
    ("option", "fields"),
    [
        ("Wein, Brot und Käse", {"angebot": "Wein, Brot und Käse"}),
        (
            "hotel/ab12, tag=12.06.2027, option, personen=12",
            {"angebot": "hotel/ab12", "von": DAY, "bis": DAY, "optional": True, "personen": 12},
        ),
        (
            "Kegelbahn,betrag=80,50,einheit=pro Person,anliegen=2",
            {"bezeichnung": "Kegelbahn", "betrag": Decimal("80.50")}
            | {"einheit": "pro_person", "anliegen": 2},
        ),
        ("Unterkunft,ziel=Sylt,von=2027-06-12", {"art": "unterkunft", "ziel": "Sylt", "von": DAY}),
        ("Midibus,art=bus", {"art": "bus", "angebot": "Midibus"}),
    ],
)
def test_a_position_to_add(option, fields):
    assert typed.zugang(option) == {"art": "programm"} | fields


def test_an_edit_names_only_what_was_typed_and_an_empty_value_follows_the_trip():
    edits = typed.zuschnitte(["programm-2,tag=", "programm-2,option=nein"])

    assert edits == {"programm-2": {"von": None, "bis": None, "optional": False}}


def test_ages_an_address_and_a_variant():
    assert typed.korrektur(["kinder=4,7, 7", "anschrift=Am Teich 14, 59494 Soest"]) == {
        "kinder": [4, 7, 7],
        "anschrift": "Am Teich 14\n59494 Soest",
    }
    assert typed.varianten(["c,anreise=12.06.2027,programm-2=Wein, Brot und Käse"]) == {
        "C": {"anreise": DAY, "wahl": {"programm-2": "Wein, Brot und Käse"}}
    }
    assert typed.removals(["b", "bus"]) == (["bus"], {"B": None})


def test_corrections_are_read_as_a_german_writes_them():
    given = ["personen=35-40", "anreise=12.06.2027", "bus=nein", "budget=1.200,50 €"]

    assert typed.korrektur(given) == {
        "personen": 35,
        "personen_bis": 40,
        "anreise": DAY,
        "bus": False,
        "budget": Decimal("1200.50"),
    }


@pytest.mark.parametrize(
    ("werte", "options"),
    [
        ({"personen": 35, "personen_bis": None}, "--set personen=35"),
        ({"bus": False}, "--set bus=nein"),
        ({"bus": None, "einzelzimmer": 0}, "--clear bus --set einzelzimmer=0"),
    ],
)
def test_a_doubt_comes_with_the_options_that_settle_it(werte, options):
    assert settling(werte) == options.split()
