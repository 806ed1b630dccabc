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
        ("Keine Mehrbettzimmer. Eine Stadtführung brauchen wir nicht.", {}),
        ("Als Programm gern eine Hafenrundfahrt.", {"programm": ("Hafenrundfahrt",)}),
        (
            "Bitte mit Rahmenprogramm und Seminarraum.",
            {"programm": ("Programm",), "sonstige": ("Tagungsraum",)},
        ),
        ("Haben Sie so etwas im Programm?", {}),
    ],
)
def test_wishes(text, expected):
    assert reading(text).wuensche == Wuensche(**expected)


@pytest.mark.parametrize(
    ("text", "sonstige"),
    [
        ("Eine Kegelbahn wäre schön.", {"Kegelbahn"}),
        ("Hotel mit Garage und Tennisplätzen, Bus mit WC.", {"Garage", "Tennisplätze", "WC"}),
        ("Das Haus sollte einen Garten haben. WLAN muss sein.", {"Garten", "WLAN"}),
        ("Wichtig ist uns ein abschließbarer Fahrradkeller.", {"Fahrradkeller"}),
        ("Eine Sauna wäre toll.", {"Wellnessbereich"}),
        ("Eine Kegelbahn muss nicht sein. Kein Hotel mit Disco.", set()),
        ("Ein Angebot bis Freitag wäre schön. Wichtig ist uns der Preis.", set()),
        ("Binz wäre ideal. Himmelfahrt wäre gut. Es wäre toll.", set()),
    ],
)
def test_a_wish_outside_the_list_is_kept_by_its_noun(text, sonstige):
    assert set(reading(text).wuensche.sonstige) == sonstige


def test_a_reply_can_withdraw_a_wish():
    assert reading("Mit Stadtführung.", "Bitte ohne Stadtführung.").wuensche.programm == ()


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
