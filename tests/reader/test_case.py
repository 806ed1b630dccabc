from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.documents.rueckfrage import rueckfrage
from orchestrator.intake.mail import nachricht
from orchestrator.intake.reader import read
from orchestrator.trip.anfrage import Korrektur, Ziel
from tests.reader.support import COMPLETE, SAMPLES, TODAY, ZIELE, reading

NO_COUNT = "Sylt vom 11. bis 14. Juni, 20 bis 30 Personen."
NO_END = "Wir möchten am 11. Juni mit 30 Personen nach Sylt."
TWO_DATES = "Sylt, 30 Personen, 11.-13.6. oder 20.-22.8."
JUNE, AUGUST = (date(2027, 6, 11), date(2027, 6, 14)), (date(2027, 8, 20), date(2027, 8, 22))


@pytest.mark.parametrize(
    ("first", "reply", "expected"),
    [
        (NO_COUNT, "28", ("Sylt", *JUNE, 28)),
        (NO_COUNT, "Hallo,\n\n28.\n\nGruß Uwe", ("Sylt", *JUNE, 28)),
        (NO_COUNT, "Es sind achtundzwanzig.", ("Sylt", *JUNE, 28)),
        (NO_COUNT, "Rechnen Sie bitte mit 28", ("Sylt", *JUNE, 28)),
        (NO_END, "14.6.", ("Sylt", *JUNE, 30)),
        (NO_END, "Am 14.", ("Sylt", *JUNE, 30)),
        (NO_END, "Drei Nächte", ("Sylt", *JUNE, 30)),
        (NO_END, "Bis Montag", ("Sylt", *JUNE, 30)),
        (NO_END, "Zurück am Montag bitte.", ("Sylt", *JUNE, 30)),
        ("Sylt, 3 Nächte im Juni, 30 Personen", "ab dem 11. Juni", ("Sylt", *JUNE, 30)),
        (TWO_DATES, "Wir nehmen den zweiten Termin, 20.–22.8.", ("Sylt", *AUGUST, 30)),
        (TWO_DATES, "Den zweiten bitte", ("Sylt", *AUGUST, 30)),
        ("Sylt oder Rügen, 11.-14.6., 30 Personen", "Rügen", ("Rügen", *JUNE, 30)),
        (COMPLETE, "Es kommen noch 2 Personen dazu.", ("Sylt", *JUNE, 32)),
        (COMPLETE, "Zwei Personen haben abgesagt.", ("Sylt", *JUNE, 28)),
        (COMPLETE, "Zwei Personen sind Vegetarier.", ("Sylt", *JUNE, 30)),
        (COMPLETE, "Vier Personen möchten ins Museum.", ("Sylt", *JUNE, 30)),
        (COMPLETE, "Wir sind nur noch 12.", ("Sylt", *JUNE, 12)),
        (COMPLETE, "Ich melde mich am 4. Januar.", ("Sylt", *JUNE, 30)),
        (COMPLETE, "Doch lieber nach Amsterdam.", (None, *JUNE, 30)),
        (COMPLETE, "Anreise erst am 20.8.", ("Sylt", AUGUST[0], None, 30)),
    ],
)
def test_a_reply_changes_only_what_it_speaks_of(first, reply, expected):
    anfrage = reading(first, reply)

    assert (anfrage.ziel, anfrage.anreise, anfrage.abreise, anfrage.personen) == expected
    assert set(anfrage.zweifel) <= set(anfrage.fehlend)


@pytest.mark.parametrize(
    "intro", ["Am 25.12.2026 schrieb Nordlicht:\n", "-----Original Message-----\n"]
)
def test_our_quoted_question_is_not_read_as_the_answer(intro):
    first = "Wir möchten vom 11. bis 14. Juni verreisen."
    question = rueckfrage(reading(first), ZIELE, "Nordlicht Reisen")
    quote = question if "---" in intro else "> " + question.replace("\n", "\n> ")

    anfrage = reading(first, f"Oslo, 28 Personen\n\n{intro}{quote}")

    assert (anfrage.ziel, anfrage.personen, anfrage.fehlend) == ("Oslo", 28, [])


def test_the_clerk_wins_over_every_message():
    anfrage = reading(
        COMPLETE, ziel="travemünde", abreise=date(2027, 6, 11), personen=12, bus=False
    )

    assert (anfrage.ziel, anfrage.wuensche.ort) == ("Lübeck", "Travemünde")
    assert (anfrage.abreise, anfrage.personen, anfrage.bus) == (date(2027, 6, 11), 12, False)
    assert {beleg.feld for beleg in anfrage.belege} == {"anreise"}


@pytest.mark.parametrize(
    ("text", "korrektur", "feld", "reason"),
    [
        (COMPLETE, {"ziel": "Rom"}, "ziel", "nicht im Programm"),
        (COMPLETE, {"anreise": date(2026, 12, 24)}, "anreise", "Vergangenheit"),
        (COMPLETE, {"abreise": date(2027, 6, 10)}, "abreise", "vor der Anreise"),
        (COMPLETE, {"abreise": date(2027, 8, 11)}, "abreise", "60 Nächte"),
        (COMPLETE, {"einzelzimmer": 31}, "personen", "mehr Einzelzimmer"),
        ("Sylt, 11.-14.6., 1001 Personen", {}, "personen", "1000"),
        ("Sylt, 11.-14.6., 1.200 Personen", {}, "personen", "1000"),
        ("Sylt, vom 14. bis 11. Juni, 30 Personen", {}, "abreise", "vor der Anreise"),
        ("Sylt, 11.6. bis 11.6., 30 Personen", {}, "abreise", "Tagesfahrt"),
        ("Sylt, Freitag, 8. Juni bis 10. Juni", {}, "anreise", "Dienstag, kein Freitag"),
    ],
)
def test_an_impossible_value_becomes_a_doubt(text, korrektur, feld, reason):
    anfrage = reading(text, **korrektur)

    assert getattr(anfrage, feld) is None
    assert reason in anfrage.zweifel[feld]


@pytest.mark.parametrize(
    ("text", "personen"),
    [
        ("Zwei Klassen, 24 und 26 Schüler, 4 Lehrer", 54),
        ("10 Personen aus Kiel und 12 Personen aus Husum", 22),
        ("24 Personen, meine Frau und ich kommen noch dazu.", 26),
        ("20 Personen, dazu kommen eventuell noch 3.", None),
        ("18 Damen und genauso viele Herren", None),
    ],
)
def test_no_part_of_a_sum_is_dropped(text, personen):
    assert reading(text).personen == personen


def test_the_limits_themselves_are_allowed():
    anfrage = reading(
        COMPLETE, anreise=TODAY, abreise=date(2027, 2, 23), personen=1000, einzelzimmer=1000
    )

    assert anfrage.fehlend == []


def test_a_date_without_a_year_counts_from_the_day_of_the_message():
    old = nachricht(COMPLETE, date(2026, 3, 1))

    assert "11.06.2026" in read([old], ZIELE, Korrektur(), TODAY).zweifel["anreise"]


@pytest.mark.parametrize(
    ("text", "ziel"),
    [
        ("Wir möchten nach Prag.", "Prag"),
        ("Wir möchten nach Bad Toelz.", "Bad Tölz"),
        ("Wir möchten an die Cote d’Azur.", "Côte d'Azur"),
        ("Ein Hotel in Nizza bitte.", "Côte d'Azur"),
        ("Wir möchten nach Sylt.", None),
    ],
)
def test_the_destinations_are_those_passed_in(text, ziel):
    ziele = [Ziel(name="Prag"), Ziel(name="Bad Tölz"), Ziel(name="Côte d'Azur", orte=("Nizza",))]

    assert reading(text, ziele=ziele).ziel == ziel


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
@given(st.lists(TEXTS.map(" ".join), min_size=1, max_size=2))
def test_any_text_gives_a_consistent_reading(texts):
    nachrichten = [nachricht("x " + text.replace("\x00", ""), TODAY) for text in texts]

    anfrage = read(nachrichten, ZIELE, Korrektur(), TODAY)

    assert all(0 <= b.start < b.end <= len(nachrichten[b.nachricht].text) for b in anfrage.belege)
    assert all(getattr(anfrage, feld) is None for feld in anfrage.zweifel)
    if not anfrage.fehlend:
        assert TODAY <= anfrage.anreise <= anfrage.abreise
        assert 0 <= anfrage.einzelzimmer <= anfrage.personen
