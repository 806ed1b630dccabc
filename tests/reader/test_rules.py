"""Each general rule, with a case that it takes and one that it leaves."""

from datetime import date

import pytest

from tests.reader.support import COMPLETE, reading


@pytest.mark.parametrize(
    ("text", "personen"),
    [
        ("19 Jecke wollen verreisen.", 19),
        ("26 Studierende aus 12 Ländern", 26),
        ("23 Sportler, ein Zeugwart, der Kaplan und eine Küsterin", 26),
        ("26 Mitarbeiter, der Chef zahlt.", 26),
        ("24 Kinder, dazu meine Kollegin und ich", 26),
        ("20 Kollegen, jeder mit Partner", 40),
        ("Von unseren 70 Mitgliedern haben 26 zugesagt.", 26),
        ("Von 30 Angemeldeten sind zwei abgesprungen.", 28),
        ("20 Musiker und ein Kontrabass.", 20),
        ("7a mit 26, 7b mit 24 und 4 Lehrkräfte", 54),
        ("Kurs A hat 30, Kurs B 28 Auszubildende, hinzu kommen vier Dozentinnen.", 62),
        ("37 Sängerinnen und Sänger und unser Chorleiter", 38),
        ("Wir haben 52 Mitglieder, mit fahren 43.", 43),
        ("Zwei Klassen, 24 und 26 Schüler, 4 Lehrer", 54),
        ("24 Personen, meine Frau und ich kommen noch dazu.", 26),
        ("14 Doppelzimmer und 4 Einzelzimmer", 32),
        ("Haben Sie Platz für 20 Personen?", 20),
        ("Wir wären 30, zwei können aber nicht.", 28),
        ("Wir sind nur noch 22, zwei haben abgesagt.", 22),
        ("Wir sind 20 Personen. PS: Unser Hotel hat abgesagt.", 20),
        ("Zwei Klassen mit je 20 Schülern und 4 Lehrer", 44),
        ("30 Sänger, Männer und Frauen", 30),
        ("Drei Klassen (21, 22 und 18 Azubis) und fünf Lehrer", 66),
        ("6a: 26 Kinder\n6c: 28 Kinder\npro Klasse zwei Begleitungen", 58),
        ("Zimmerbedarf: 18 Doppel, 8 Einzel.", 44),
    ],
)
def test_people_are_counted(text, personen):
    assert reading(text).personen == personen


@pytest.mark.parametrize(
    "text",
    [
        "Etwa 20 Leute möchten am Sonntag in die Therme.",
        "Zum Abendessen kommen noch 6 Gäste dazu.",
        "Wir brauchen einen Raum für 40 Personen.",
        "Zwei Personen steigen erst in Kassel zu.",
        "Mit der Bahn wollen wir auf den Berg fahren.",
        "Vom 4. bis 15. Januar ist das Sekretariat nicht besetzt.",
        "Oslo kennen alle schon.",
    ],
)
def test_the_programme_and_other_business_move_and_doubt_nothing(text):
    anfrage = reading(f"{COMPLETE} {text}")

    assert (anfrage.ziel, anfrage.anreise) == ("Sylt", date(2027, 6, 11))
    assert (anfrage.personen, anfrage.bus, anfrage.pruefen) == (30, None, {})


@pytest.mark.parametrize("words", ["35 bis 40", "35-40", "zwischen 35 und 40"])
def test_a_range_is_neither_a_question_nor_a_doubt(words):
    anfrage = reading(f"Sylt, 11.-14.6. Wir sind {words} Personen.")

    assert (anfrage.personen, anfrage.personen_bis) == (35, 40)
    assert (anfrage.fehlend, anfrage.pruefen) == ([], {})


@pytest.mark.parametrize(
    "text",
    [
        "Tagesfahrt nach Lübeck am 11. Juni.",
        "Am Freitag, 11. Juni, nach Lübeck, abends wieder zurück.",
        "Am 11. Juni morgens los und gegen acht wieder daheim, also ohne Übernachtung.",
    ],
)
def test_a_day_trip_needs_one_date(text):
    anfrage = reading(text)

    assert (anfrage.anreise, anfrage.abreise) == (date(2027, 6, 11), date(2027, 6, 11))


@pytest.mark.parametrize(
    ("text", "ziel"),
    [
        ("Vielleicht Sylt, vielleicht Amrum.", None),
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
        ("alle im Einzelzimmer", 20),
        ("20 Zimmer", 20),
        ("die Hälfte davon im Einzelzimmer", 10),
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
        ("Anreise an Mariä Himmelfahrt, 3 Nächte.", date(2027, 8, 15)),
        ("11. bis 13. Juni. Die Ferien beginnen am 1. Juli.", date(2027, 6, 11)),
        ("Woche nach Pfingsten, Mo-Fr", date(2027, 5, 17)),
        ("Am Wochenende nach Ostern, Freitag bis Sonntag.", date(2027, 4, 2)),
        ("Am zweiten Adventswochenende, Freitag bis Sonntag.", date(2027, 12, 3)),
        ("In der Woche nach Pfingsten.", None),
        ("In der Woche nach dem 11. Juni, drei Nächte.", None),
    ],
)
def test_words_beside_a_date_are_read_or_asked(text, anreise):
    assert reading(text).anreise == anreise


@pytest.mark.parametrize(
    ("text", "feld"),
    [
        ("Wir sind 20 Personen. Es könnten aber auch 30 werden.", "personen"),
        ("Im Bus sollen 50 Leute Platz haben.", "personen"),
        ("Wir sind 20 Personen. PS: Holger hat abgesagt.", "personen"),
        ("Zwei Klassen mit je 20 Schülern und je zwei Lehrern", "personen"),
        ("18 Damen und genauso viele Herren", "personen"),
        ("20 Personen, alle im Einzelzimmer bis auf ein Ehepaar", "einzelzimmer"),
        ("30 Personen, 12 Doppelzimmer.", "einzelzimmer"),
        ("30 Personen. Vier Einzelzimmer, dazu eines für mich.", "einzelzimmer"),
        ("Neun Paare, drei davon mit je einem Kind.", "personen"),
        ("Gefahren werden wir vom Busunternehmen meines Schwagers.", "bus"),
        ("11. bis 13. Juni. Pardon, ich meinte Juli.", "anreise"),
        ("Das Wochenende 12./13. Juni, Anreise schon am Freitag.", "anreise"),
        ("Wir möchten nach Sylt. Rügen käme ebenfalls in Frage.", "ziel"),
    ],
)
def test_what_the_rules_cannot_follow_goes_to_the_clerk(text, feld):
    assert feld in reading(text).pruefen


@pytest.mark.parametrize(
    ("text", "bus"),
    [
        ("Busabholung in Soltau", True),
        ("Die Busreise unseres Seniorenkreises", True),
        ("Wir möchten mit der Brockenbahn fahren.", None),
        ("Der Bus muss nicht luxuriös sein.", True),
        ("Der Bus darf nicht fehlen.", True),
        ("Bus? Brauchen wir nicht.", False),
        ("Für unseren Kreis organisiere ich eine Bahnreise.", False),
        ("Ein Hotel nahe einer Bushaltestelle in Putbus", None),
    ],
)
def test_a_negation_reaches_only_what_it_governs(text, bus):
    assert reading(text).bus == bus


@pytest.mark.parametrize(
    "text",
    [
        "Ziel -> Sylt\nHin -> 11.6.\nZurück -> 14.6.\nLeute -> 30\nEZ -> 3\nBus -> nein",
        "Ziel\tSylt\nVon\t11.6.\nBis\t14.6.\nPersonen\t30\nEinzelzimmer\t3\nBus\tnein",
        "Ziel | Von | Bis | Personen | EZ | Bus\n--|--\nSylt | 11.6. | 14.6. | 30 | 3 | nein",
        "Ziel;Termin;Teilnehmer;Einzelzimmer;Bus\nSylt;11.-14.6.;30;3;nein",
        f"{COMPLETE}\n> Einzelzimmer?\n3\n> Brauchen Sie einen Bus?\nNein",
    ],
)
def test_a_form_reads_the_same_in_any_layout(text):
    anfrage = reading(text)

    belege = {beleg.feld: text[beleg.start : beleg.end] for beleg in anfrage.belege}
    assert (anfrage.anreise, anfrage.abreise) == (date(2027, 6, 11), date(2027, 6, 14))
    assert (anfrage.personen, anfrage.einzelzimmer, anfrage.bus) == (30, 3, False)
    assert belege["ziel"] == "Sylt"
