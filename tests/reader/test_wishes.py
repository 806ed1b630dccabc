from decimal import Decimal

import pytest

from orchestrator.trip.anfrage import Wuensche
from tests.reader.support import reading


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Nach Travemünde, Bus ab Bad Segeberg.",
            {"ort": "Travemünde", "abholort": "Bad Segeberg"},
        ),
        ("Können Sie uns in Itzehoe abholen?", {"abholort": "Itzehoe"}),
        ("Ab Freitag, Bus ab Firmengelände.", {}),
        ("Höchstens 420,50 € pro Kopf.", {"budget": Decimal("420.50")}),
        ("Budget: 12.000 Euro", {"budget_gesamt": Decimal(12000)}),
        ("Letztes Jahr waren es 300 Euro.", {}),
        ("Halbpension statt Vollpension.", {"verpflegung": "Halbpension"}),
        (
            "Mehrbettzimmer, Aufzug, nicht zu teuer.",
            {"mehrbett": True, "barrierefrei": True, "guenstig": True},
        ),
        ("Ein Dreibettzimmer wäre auch in Ordnung.", {}),
        ("Doppelzimmer, notfalls Vierbettzimmer.", {}),
        ("Neun Doppelzimmer und ein Dreibettzimmer.", {}),
        ("Die Kinder bitte in Vierbettzimmern.", {"mehrbett": True}),
        ("Keine Mehrbettzimmer. Eine Stadtführung brauchen wir nicht.", {}),
        (
            "Bus ab Vereinsheim.\n\nWir sind 20.\nDanke!\nGruß\nUwe Ott\nAm Teich 14, 59494 Soest",
            {"abholort": "Soest"},
        ),
        ("Bus ab Schule.", {}),
        ("Hallo,\nBus ab Schule.\nGruß\nEva Ott\nOberschule am Tor, Stade", {"abholort": "Stade"}),
        ("Bus ab Werk Amberg.", {"abholort": "Amberg"}),
        ("Bus ab Frankfurt.", {"abholort": "Frankfurt"}),
        ("Mit Halbpension. Das Frühstück bitte um 6:30.", {"verpflegung": "Halbpension"}),
        ("Nach Rügen. Am Samstag eine Führung in Binz.", {}),
    ],
)
def test_wishes(text, expected):
    assert reading(text).wuensche == Wuensche(**expected)


@pytest.mark.parametrize(
    ("text", "unterkunft"),
    [
        ("Wir brauchen nur einen Bus mit Fahrer.", False),
        ("Bitte kein Hotel anbieten.", False),
        ("Die Unterkunft haben wir schon.", False),
        ("Unterkunft also nicht nötig.", False),
        ("Es geht einzig um den Bus.", False),
        ("Wir übernachten in der Turnhalle.", False),
        ("Bitte kein Hotel an einer lauten Straße.", None),
        ("Die Zimmer verteilen wir selbst.", None),
        ("Wir brauchen nur ein Hotel, keinen Bus.", None),
    ],
)
def test_a_group_may_want_no_house(text, unterkunft):
    assert reading(text).unterkunft is unterkunft


@pytest.mark.parametrize(
    ("text", "buchung"),
    [
        ("Bitte wie bei Buchung NR-2026-0412.", "NR-2026-0412"),
        ("Dasselbe Haus (nr-2026-0412)", "NR-2026-0412"),
        ("Buchungsnummer: A/77123", "A/77123"),
        ("Buchung für 30 Personen", None),
        ("Buchung 11.06.2027", None),
    ],
)
def test_an_earlier_booking(text, buchung):
    assert reading(text).buchung == buchung


def test_side_questions_are_kept_but_the_request_itself_is_not():
    anfrage = reading("Was kostet das? Bis wann können wir kostenlos stornieren?")

    assert anfrage.fragen == ("Bis wann können wir kostenlos stornieren?",)
