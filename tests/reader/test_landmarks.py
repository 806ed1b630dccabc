"""A destination that the text does not name, guessed from the names in its rates."""

import pytest

from orchestrator.trip.anfrage import Ziel
from tests.reader.support import reading

ZIELE = [
    Ziel(name="Tirol", leistungen=("Zillertalbahn", "Alpenzoo", "Kristallwelten", "Stadtführung")),
    Ziel(name="Pfalz", leistungen=("Burg Trifels", "Draisinentour", "Weinprobe", "Stadtführung")),
    Ziel(name="Usedom", leistungen=("Hotel Dünenkrone", "Achterwasserfahrt", "Stadtführung")),
]


@pytest.mark.parametrize(
    ("text", "ziel"),
    [
        ("Wir wollen ins Zillertal und einmal in den Alpenzoo.", "Tirol"),
        ("Bitte das Hotel Dünenkrone und eine Tour übers Achterwasser.", "Usedom"),
        ("Es geht nach Deidesheim, mit Weinprobe, Draisine und dem Trifels.", "Pfalz"),
        ("Es geht nach Colmar, mit Stadtführung, Weinprobe und Draisine.", None),
        ("Nach Landau oder Colmar, mit Weinprobe, Draisine und dem Trifels.", None),
        ("Zillertal und Alpenzoo reizen uns, Trifels und Draisine ebenso.", None),
        ("Das Ziel ist noch offen. Weinprobe und Draisine wären schön.", None),
        ("Letztes Jahr waren wir im Zillertal und im Alpenzoo.", None),
        ("Wir hätten gern eine Stadtführung und eine Weinprobe.", None),
    ],
)
def test_the_rates_give_a_guess_in_doubt_where_they_point_one_way(text, ziel):
    anfrage = reading(text, ziele=ZIELE)

    assert (anfrage.ziel, "ziel" in anfrage.pruefen) == (ziel, bool(ziel))


def test_the_rates_of_two_destinations_give_no_guess():
    assert reading("Bitte mit Weinprobe und Draisine.", ziele=ZIELE[:2]).ziel is None
