"""Each general rule, with a case that it takes and one that it leaves."""

from datetime import date

import pytest

from tests.reader.support import COMPLETE, reading


@pytest.mark.parametrize(
    ("text", "personen"),
    [
        ("19 Jecke wollen verreisen.", 19),
        ("Wir haben 12 Pokale gewonnen.", None),
        ("26 Studierende aus 12 Ländern", 26),
        ("23 Sportler, ein Zeugwart, der Kaplan und eine Küsterin", 26),
        ("26 Mitarbeiter, der Chef zahlt.", 26),
        ("24 Kinder, dazu meine Kollegin und ich", 26),
        ("20 Kollegen, jeder mit Partner", 40),
        ("Von unseren 70 Mitgliedern haben 26 zugesagt.", 26),
        ("Von 30 Angemeldeten sind zwei abgesprungen.", 28),
        ("20 Musiker und ein Kontrabass.", None),
        ("Wir sind 20 Personen. Es könnten aber auch 30 werden.", None),
        ("Im Bus sollen 50 Leute Platz haben.", None),
        ("Haben Sie Platz für 20 Personen?", 20),
        ("Wir wären 30, zwei können aber nicht.", 28),
        ("Wir sind nur noch 22, zwei haben abgesagt.", 22),
        ("Wir sind 20 Personen. PS: Holger hat abgesagt.", None),
        ("Wir sind 20 Personen. PS: Unser Hotel hat abgesagt.", 20),
        ("Zwei Klassen mit je 20 Schülern und je zwei Lehrern", 44),
        ("30 Sänger, Männer und Frauen", 30),
    ],
)
def test_people_are_counted_without_a_known_noun_and_leftovers_are_asked(text, personen):
    assert reading(text).personen == personen


@pytest.mark.parametrize(
    ("text", "ziel"),
    [
        ("Vielleicht Sylt, vielleicht Amrum.", None),
        ("Wir möchten nach Sylt. Rügen käme ebenfalls in Frage.", None),
        ("Wir möchten nach Sylt, vielleicht mit einem Ausflug nach Amrum.", "Sylt"),
        ("Wir möchten nach Rügen. Sylt ist auch schön, aber zu teuer.", "Rügen"),
    ],
)
def test_a_second_destination_is_asked_about_while_it_is_in_play(text, ziel):
    assert reading(text).ziel == ziel


@pytest.mark.parametrize(
    "words", ["6 Einzelzimmer", "sechs EZ", "Einzelzimmer: 6", "ein Einzelzimmer"]
)
def test_the_beleg_for_single_rooms_has_their_number(words):
    text = f"{COMPLETE}\n{words}"

    belege = {beleg.feld: text[beleg.start : beleg.end] for beleg in reading(text).belege}
    assert belege["einzelzimmer"] == words


@pytest.mark.parametrize(
    ("text", "einzelzimmer"),
    [
        ("8 Doppelzimmer, der Rest Einzelzimmer", 4),
        ("alle im Einzelzimmer bis auf ein Ehepaar", 18),
        ("ein Viertel davon im Einzelzimmer", 5),
        ("der Bedarf an Einzelzimmern liegt bei sieben.", 7),
        ("an den Einzelzimmern ändert sich nichts.", 0),
    ],
)
def test_single_rooms(text, einzelzimmer):
    assert reading(f"20 Personen, {text}").einzelzimmer == einzelzimmer


@pytest.mark.parametrize(
    ("text", "anreise"),
    [
        ("Am Tag nach Ostermontag los, drei Nächte.", date(2027, 3, 30)),
        ("Am zweiten Freitag im Juni für zwei Nächte.", date(2027, 6, 11)),
        ("Rund um das Konzert am 12. Juni: Freitag hin, Sonntag zurück.", date(2027, 6, 11)),
        ("11. bis 13. Juni. Die Ferien beginnen am 1. Juli.", date(2027, 6, 11)),
        ("11. bis 13. Juni. Pardon, ich meinte Juli.", None),
        ("In der Woche nach dem 11. Juni, drei Nächte.", None),
        ("Das Wochenende 12./13. Juni, Anreise schon am Freitag.", None),
    ],
)
def test_words_beside_a_date_are_read_or_asked(text, anreise):
    assert reading(text).anreise == anreise


@pytest.mark.parametrize(
    ("text", "bus"),
    [
        ("Busabholung in Soltau", True),
        ("Der Bus muss nicht luxuriös sein.", True),
        ("Der Bus darf nicht fehlen.", True),
        ("Bus? Brauchen wir nicht.", False),
        ("Ein Hotel nahe einer Bushaltestelle in Putbus", None),
    ],
)
def test_a_negation_reaches_only_what_it_governs(text, bus):
    assert reading(text).bus == bus


@pytest.mark.parametrize(
    "text",
    [
        "Ziel;Anreise;Abreise;Personen;EZ;Bus\nSylt;11.06.2027;14.06.2027;30;3;nein",
        "Ziel -> Sylt\nHin -> 11.6.\nZurück -> 14.6.\nLeute -> 30\nEZ -> 3\nBus -> nein",
        "Ziel\tSylt\nVon\t11.6.\nBis\t14.6.\nPersonen\t30\nEinzelzimmer\t3\nBus\tnein",
        f"{COMPLETE}\n> Einzelzimmer?\n3\n> Brauchen Sie einen Bus?\nNein",
    ],
)
def test_a_form_reads_the_same_in_any_layout(text):
    anfrage = reading(text)

    belege = {beleg.feld: text[beleg.start : beleg.end] for beleg in anfrage.belege}
    assert (anfrage.anreise, anfrage.abreise) == (date(2027, 6, 11), date(2027, 6, 14))
    assert (anfrage.personen, anfrage.einzelzimmer, anfrage.bus) == (30, 3, False)
    assert belege["ziel"] == "Sylt"
