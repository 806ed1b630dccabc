"""Where, when and how the group travels, and who writes."""

from datetime import date

import pytest

from tests.reader.support import COMPLETE, reading


@pytest.mark.parametrize(
    ("text", "ziel"),
    [
        ("Binz, 11. bis 14. Juni. Das Museum ist unser Plan für Regen.", "Rügen"),
        ("Wir tagen am 11. Juni in Lübeck. Als Ersatz für Regen bitte ein Museum.", "Lübeck"),
        ("Wir denken gern an die Tage in Oslo zurück. Im Juni geht es nach Sylt.", "Sylt"),
        ("Hamburg, 11. bis 14. Juni. Die Führung bitte auf Englisch.", "Hamburg"),
        ("Hamburg, 11. bis 14. Juni. Abends sehen wir den Film über Oslo.", "Hamburg"),
        ("Wohin: Altstadt Lübeck", "Lübeck"),
        ("Unsere Staffel startet beim Marathon in Hamburg.", "Hamburg"),
        ("Wohin es geht, wissen wir noch nicht. In Hamburg spielen wir dauernd.", None),
        ("Sylt ist für ein Wochenende zu weit.", None),
        ("Abfahrtsort: Lübeck", None),
    ],
)
def test_the_destination_is_told_from_other_places_without_a_doubt(text, ziel):
    anfrage = reading(text)

    assert (anfrage.ziel, anfrage.pruefen) == (ziel, {})


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("Wir reisen zum ersten Mal. Anreise am 11. Juni, zurück am 13. Juni.", 11, 13),
        ("Erster Tag ... 11.06.2027\nLetzter Tag ... 13.06.2027", 11, 13),
        ("11.6.: Hinfahrt\n12.6.: Wanderung\n13.6.: mit der Bäderbahn hin und zurück", 11, 13),
        ("Abreisen wollen wir hier am 11. Juni und drei Nächte bleiben.", 11, 14),
        ("Die Fahrt soll am 11. Juni beginnen und nach zwei Nächten enden.", 11, 13),
        ("Das Team startet am Freitag, 11. Juni, und fährt bis Sonntag nach Sylt.", 11, 13),
        ("Die Gäste sind vom 5. bis 20. Juni bei uns. Wir fahren vom 11. bis 13. Juni.", 11, 13),
        ("Vom 4. bis 6. Juni. Korrektur: vom 11. bis 13. Juni.", 11, 13),
        ("Herr Ott vom Skatclub Grand mit Vieren aus Hameln war da\nSylt 11.-13.6.", 11, 13),
        ("Am 11. Juni nach Sylt, nur den einen Tag.", 11, 11),
        ("Am 11. Juni nach Sylt, zum Abendbrot zurück. Zimmer sind nicht nötig.", 11, 11),
        ("Abreise von hier am Freitag, dem 11. Juni, Rückkehr am Sonntag.", 11, 13),
        ("Vom achten bis zum elften Juni. Bei der Abreise achten Sie auf die Zeit.", 8, 11),
        ("Anreise: achten Juni, zwei Nächte.", 8, 10),
        ("Ab 11. Juni, 2 Übern. im Hotel. Wir wollen zu zehnt übern See.", 11, 13),
    ],
)
def test_the_days_are_told_from_other_days_without_a_doubt(text, first, last):
    anfrage = reading(text)

    assert (anfrage.anreise, anfrage.abreise) == (date(2027, 6, first), date(2027, 6, last))
    assert not anfrage.pruefen


@pytest.mark.parametrize(
    "text",
    [
        "Anreise 11.6., letzte Nacht 12.6.",
        "Zimmer für die Nächte 11. und 12. Juni.",
        "Zimmer in den Nächten vom 11. bis 12. Juni.",
    ],
)
def test_the_group_leaves_on_the_morning_after_its_last_night(text):
    anfrage = reading(text)

    assert (anfrage.anreise, anfrage.abreise) == (date(2027, 6, 11), date(2027, 6, 13))
    assert [each.werte["abreise"] for each in anfrage.pruefen["abreise"]] == [
        "2027-06-13",
        "2027-06-12",
    ]


def test_a_day_in_the_next_weeks_is_no_last_day_without_a_first():
    anfrage = reading("Wir möchten eine Woche nach Sylt. Der Kurs sieht sich am 12. Januar wieder.")

    assert (anfrage.anreise, anfrage.abreise) == (None, None)


def test_of_two_lengths_the_longer_is_taken_in_doubt():
    anfrage = reading("Wir suchen eine Übernachtung auf Sylt: ab 11. Juni, für zwei Nächte.")

    assert anfrage.abreise == date(2027, 6, 13)
    assert "abreise" in anfrage.pruefen


def test_an_outing_with_one_date_and_no_bed_is_a_day_trip_in_doubt():
    anfrage = reading("Unser Ausflug geht am 11. Juni nach Lübeck.")

    assert anfrage.anreise == anfrage.abreise == date(2027, 6, 11)
    assert "abreise" in anfrage.pruefen


@pytest.mark.parametrize(
    ("text", "feld"),
    [
        (f"{COMPLETE} Um den Bus kümmere ich mich.", "bus"),
        (f"{COMPLETE} Die Anreise soll über Sie laufen.", "bus"),
        ("Die Feier ist am 12. Juni; wir kommen Freitag und bleiben bis Sonntag.", "anreise"),
        (f"{COMPLETE} Die Rückfahrt ist erst am Dienstag.", "abreise"),
        (f"{COMPLETE} Den Bus sponsert die Sparkasse.", "bus"),
        ("Das Turnier ist vom 12. bis 13. Juni, wir fahren Freitag bis Montag.", "anreise"),
        ("Letztes Jahr waren wir auf Sylt, da wollen wir wieder hin.", "ziel"),
    ],
)
def test_words_on_the_journey_that_no_rule_reads_go_to_the_clerk(text, feld):
    assert feld in reading(text).pruefen


@pytest.mark.parametrize(
    "text",
    ["Das hängt vom Spielplan ab, der am 12. März erscheint.", "Die nächste Probe ist am 5. März."],
)
def test_the_only_date_is_not_the_trips_if_it_is_other_business(text):
    assert reading(f"Wir möchten nach Sylt. {text}").anreise is None


@pytest.mark.parametrize(
    ("text", "bus"),
    [
        ("Bus: (keine Angabe)", None),
        ("Von einem Bus bitte ich abzusehen.", False),
        ("Einen Bus benötigen wir zu keiner Zeit.", False),
        ("Wir kommen mit zwei privaten Kleinbussen.", False),
        ("Wir kommen mit dem Vereinsbus.", False),
        ("Wir nehmen den Regionalzug.", False),
        ("Alle reisen mit ihren Firmenwagen an.", False),
        ("Die Anreise ab Kassel ist mit anzubieten.", True),
        ("Einen eigenen Bus haben wir nicht.", True),
        ("Sie stellen den Bus.", True),
        ("Den Bus organisiert am besten Nordlicht.", True),
        ("Bus bitte mit WC und nicht älter als fünf Jahre.", True),
        ("Bus brauche mer kenner.", False),
    ],
)
def test_the_coach_is_read_without_a_doubt(text, bus):
    anfrage = reading(f"{COMPLETE}\n{text}")

    assert (anfrage.bus, anfrage.pruefen) == (bus, {})


@pytest.mark.parametrize(
    ("ending", "name"),
    [
        ("Mit Imkergruß\nEva Roth", "Eva Roth"),
        ("Gut Holz\nEva Roth (Kassenwartin)\n02041 555909", "Eva Roth"),
        ("Danke schon mal\nEva Roth", "Eva Roth"),
        ("Ein frohes Fest!\nIhre Eva Roth", "Eva Roth"),
        ("Eva Roth\nWanderfreunde Ilmenau", "Eva Roth"),
        ("Viele Grüße\nppa. Eva Roth 0171 555909", "Eva Roth"),
        ("Schöne Feiertage", None),
        ("Programm:\nKap Arkona", None),
    ],
)
def test_a_name_is_found_below_any_greeting_or_none(ending, name):
    assert reading(f"Guten Tag,\n\n{COMPLETE}\n\n{ending}").name == name
