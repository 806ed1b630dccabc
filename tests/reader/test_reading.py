from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.intake.mail import nachricht
from orchestrator.intake.reader import read
from orchestrator.trip.anfrage import Anfrage, Ziel
from orchestrator.trip.lesung import Lesung, merged
from tests.reader.support import COMPLETE, SAMPLES, TODAY, ZIELE, reading


@pytest.mark.parametrize(
    ("text", "feld", "reason"),
    [
        ("Nach Rom, 11.-14.6., 30 Personen", "ziel", "nicht im Programm"),
        ("Sylt oder Rügen, 11.-14.6., 30 Personen", "ziel", "mehr als ein"),
        ("Sylt, 11.-14.6. oder 20.-22.8., 30 Personen", "anreise", "mehr als einen"),
        ("Sylt, 11.-14.6.2026, 30 Personen", "anreise", "Vergangenheit"),
        ("Sylt, 11.6. bis 11.8., 30 Personen", "abreise", "60 Nächte"),
        ("Sylt, 11.-14.6., 1001 Personen", "personen", "1000"),
        ("Sylt, 11.-14.6., 1.200 Personen", "personen", "1000"),
        ("Sylt, vom 14. bis 11. Juni, 30 Personen", "abreise", "vor der Anreise"),
        ("Sylt, Freitag, 8. Juni bis 10. Juni", "anreise", "Dienstag, kein Freitag"),
    ],
)
def test_what_is_open_or_impossible_is_missing_with_a_reason(text, feld, reason):
    anfrage = reading(text)

    assert getattr(anfrage, feld) is None
    assert reason in anfrage.zweifel[feld]


@pytest.mark.parametrize(
    ("text", "feld", "values"),
    [
        ("Betreff: Sylt, 25 Personen\n\n" + COMPLETE, "personen", [30, 25]),
        ("20 Personen, 8 Doppelzimmer und 2 Einzelzimmer.", "personen", [20, 18]),
        ("24 Schüler plus Begleitung", "personen", [24]),
        ("Bis zu 40 Personen", "personen", [40]),
        ("20 Personen, 4 Einzelzimmer. PS: Doch 6 Einzelzimmer.", "einzelzimmer", [6, 4, 10]),
        ("20 Personen, 25 Einzelzimmer", "einzelzimmer", [20]),
        ("Wir kommen mit der Bahn. Ein Bus wäre schön.", "bus", [True, False]),
        ("Wir möchten nach Sylt. Rügen gefällt uns auch.", "ziel", ["Sylt", "Rügen"]),
        ("Vom 11. bis 14. Juni (5 Nächte)", "abreise", ["2027-06-14", "2027-06-16"]),
    ],
)
def test_a_field_in_doubt_is_read_and_has_its_candidates_the_chosen_first(text, feld, values):
    anfrage = reading(text)

    assert [kandidat.werte[feld] for kandidat in anfrage.pruefen[feld]] == values
    assert anfrage.model_dump(mode="json")[feld] == values[0]
    assert all(kandidat.zitat and kandidat.zitat in text for kandidat in anfrage.pruefen[feld])


def test_the_limits_themselves_are_allowed():
    anfrage = reading("Sylt, 25.12.2026 bis 23.2.2027, 1000 Personen, 1000 Einzelzimmer")

    assert (anfrage.fehlend, anfrage.pruefen) == ([], {})


def test_a_date_without_a_year_counts_from_the_day_of_the_message():
    old = nachricht(COMPLETE, date(2026, 3, 1))

    assert "11.06.2026" in read(old, 0, Anfrage(), ZIELE, TODAY).zweifel["anreise"]


def test_a_lesung_means_the_same_after_it_was_stored():
    text = "Sylt, 11.-14.6. oder 20.-22.8., alle im Einzelzimmer, höchstens 400 Euro pro Kopf."
    lesung = read(nachricht(text, TODAY), 0, Anfrage(), ZIELE, TODAY)

    stored = Lesung.model_validate_json(lesung.model_dump_json())

    assert merged(Anfrage(), stored) == merged(Anfrage(), lesung)


@pytest.mark.parametrize(
    "intro",
    [
        "Am Dienstag, 8. Dezember 2026 um 19:04:51 MEZ hat Uwe <u@example.org> Folgendes "
        "geschrieben:",
        "From: Uwe <u@example.org>\nDate: Wednesday, 9 December 2026 at 11:37\nSubject: Fahrt",
    ],
)
def test_an_enquiry_wins_over_the_history_below_it(intro):
    anfrage = reading(f"{COMPLETE}\n\n{intro}\n\nMit 26 Personen vom 2. bis 5. Mai nach Sylt.")

    assert (anfrage.personen, anfrage.anreise, anfrage.pruefen) == (30, date(2027, 6, 11), {})


@pytest.mark.parametrize(
    ("text", "ziel"),
    [
        ("Wir möchten nach Prag.", "Prag"),
        ("Wir möchten nach Bad Toelz.", "Bad Tölz"),
        ("Wir möchten an die Cote d’Azur.", "Côte d'Azur"),
        ("Ein Hotel in Nizza bitte.", "Côte d'Azur"),
        ("Ein Wochenende in der Sächsischen Schweiz.", "Sächsische Schweiz"),
        ("Wir möchten nach Bernkastel.", "Mosel"),
        ("Wir möchten nach Sylt.", None),
    ],
)
def test_the_destinations_are_those_passed_in(text, ziel):
    ziele = [Ziel(name="Prag"), Ziel(name="Bad Tölz"), Ziel(name="Côte d'Azur", orte=("Nizza",))]
    ziele += [Ziel(name="Sächsische Schweiz"), Ziel(name="Mosel", orte=("Bernkastel-Kues",))]

    assert reading(text, ziele=ziele).ziel == ziel


def test_a_town_is_told_from_the_verb_that_it_looks_like():
    ziele = [Ziel(name="Müritz", orte=("Waren",)), Ziel(name="Prag")]

    assert reading("Quartier in Waren vom 11. bis 14. Juni.", ziele=ziele).abreise.day == 14
    assert reading("Da wir brav waren, geht es nun nach Prag.", ziele=ziele).pruefen == {}


def test_belege_point_at_the_words_as_written():
    texts = ["Schöne Grüße! Nach Rügen,  vom 11. bis 14. März.", "Wir sind dreißig Leute."]

    belege = {b.feld: texts[b.nachricht][b.start : b.end] for b in reading(*texts).belege}

    assert (belege["ziel"], belege["anreise"]) == ("Rügen", "11. bis 14. März")
    assert belege["personen"] == "dreißig Leute"


WORDS = sorted(set((SAMPLES / "anfragen.jsonl").read_text("utf-8").split()))
ODD = [
    "\n",
    "\n> ",
    ":",
    "0",
    "31.02.",
    "99.99.9999",
    "KW 99",
    "0.0.",
    "²",
    "İ",
    "ﬁ",
    "½",
    "٣",
    "\u0301",
]
TEXTS = st.lists(st.sampled_from(WORDS) | st.sampled_from(ODD) | st.text(max_size=3), max_size=25)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(TEXTS.map(" ".join), min_size=1, max_size=2), st.booleans())
def test_any_text_gives_a_consistent_reading(texts, settled):
    texts = ["x " + text.replace("\x00", "") for text in texts]

    anfrage = reading(*[COMPLETE] * settled, *texts)

    lengths = [len(nachricht(text, TODAY).text) for text in [COMPLETE] * settled + texts]
    assert all(0 <= b.start < b.end <= lengths[b.nachricht] for b in anfrage.belege)
    assert all(getattr(anfrage, feld) is None for feld in anfrage.zweifel)
    assert all(getattr(anfrage, feld) is not None for feld in anfrage.pruefen.keys() - {"bus"})
    if anfrage.anreise and anfrage.abreise:
        assert TODAY <= anfrage.anreise <= anfrage.abreise <= anfrage.anreise + timedelta(60)
    if anfrage.personen:
        assert 0 <= anfrage.einzelzimmer <= anfrage.personen < (anfrage.personen_bis or 1001)
