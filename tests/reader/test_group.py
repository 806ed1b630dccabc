"""Who travels and who sleeps alone, where an enquiry does not give the two numbers outright."""

import pytest

from tests.reader.support import reading


@pytest.mark.parametrize(
    ("text", "personen", "einzelzimmer"),
    [
        ("Wir sind 30 Personen. Auf Einzelzimmer achten wir nicht.", 30, 0),
        ("Wir sind 30 Personen. Bitte geben Sie acht Einzelzimmer an.", 30, 8),
        ("30 Kinder und 3 Lehrer. Für die drei Begleitpersonen bitte Einzelzimmer.", 33, 3),
        ("30 Kinder, 3 Lehrer und eine Mutter. Alle Erwachsenen im Einzelzimmer.", 34, 4),
        ("40 Schüler und vier Lehrer, die alle ein Einzelzimmer bekommen.", 44, 4),
        ("Aus Kiel kommen 14, aus Celle 9 Azubis, dazu zwei Trainer.", 25, 0),
        ("Wir zwei und 11 Gäste.", 13, 0),
        ("Oma, Opa, drei Kinder und fünf Enkel.", 10, 0),
        ("Meine Frau und ich möchten mit zwölf Freunden verreisen.", 14, 0),
        ("Wir sind zu zwölft, fünf wollen ein Einzelzimmer.", 12, 5),
        ("20 Personen, von denen sechs alleine nächtigen möchten.", 20, 6),
        ("20 Personen. Einzelzimmer wünschen sechs Damen.", 20, 6),
        ("20 Personen, 14 im Doppelzimmer, die übrigen einzeln.", 20, 6),
        ("20 Personen. Er und meine Tante bekommen je ein Einzelzimmer.", 20, 2),
        ("20 Personen, 4 EZ. Nachtrag: Es sind also 22 Personen und 5 EZ.", 22, 5),
        ("20 Personen. Ein Gästeführer soll uns den ganzen Tag begleiten.", 20, 0),
        ("Es kommen die Maler (21), die Tischler (19) und die Maurer (23), dazu 5 Lehrer.", 68, 0),
        ("Aus Kiel kommen 14 Azubis, aus Celle 9 und aus Stade 6. Dazu 2 Trainer.", 31, 0),
        ("Teilnehmende: 26\nAusbilder (nicht in der Zahl enthalten): 2", 28, 0),
        ("17 Teilnehmer + sie selbst", 18, 0),
        ("27 Kolleg:innen. Buffet, für 6 Leute bitte vegetarisch.", 27, 0),
        ("20 Personen, davon schlafen 13 allein.", 20, 13),
        ("20 Personen. An Einzelzimmern sind sieben vorzusehen.", 20, 7),
        ("20 Kinder, unser Pastor und ich. Einzelzimmer nur für uns zwei.", 22, 2),
    ],
)
def test_what_the_words_settle_is_read_without_a_doubt(text, personen, einzelzimmer):
    anfrage = reading(text)

    assert (anfrage.personen, anfrage.einzelzimmer) == (personen, einzelzimmer)
    assert anfrage.pruefen == {}


@pytest.mark.parametrize(
    ("text", "feld", "guess"),
    [
        ("Im Chor singen 48 Frauen, mitreisen werden 36.", "personen", 36),
        ("Angemeldet sind 24 Frauen. Unser Präses begleitet uns.", "personen", 25),
        ("Es fahren 24 Lehrlinge. Begleitet werden sie vom Meister.", "personen", 24),
        ("Ich begleite 28 Studierende.", "personen", 28),
        ("20 Landfrauen. Zum Kaffee stoßen vier Freundinnen dazu.", "personen", 20),
        ("Wir erwarten 24 Gäste und brauchen 16 Doppel- und 8 Einzelzimmer.", "personen", 40),
        ("Wir sind 30 Personen. Nachtrag: Bitte 33 statt 30.", "personen", 30),
        ("17 Spielerinnen plus Trainer.", "personen", 18),
        ("25 Kinder fahren mit Herrn Ott und mir von Kiel aus.", "personen", 27),
        ("Mit Ihrem Busfahrer wären wir 44.", "personen", 43),
        ("Wir brauchen 16 Einzelzimmer für unsere Monteure.", "personen", 16),
        ("17 Personen plus Moderator.", "personen", 17),
        ("Wir sind 28 Personen, mich nicht mitgerechnet.", "personen", 28),
        ("21 haben zugesagt, neun bringen zusätzlich den Ehepartner mit.", "personen", 30),
        ("Zur Feier kommen 90 Leute. Wir brauchen 11 DZ und 3 EZ.", "personen", 25),
        ("17 Personen plus Moderator, alle im Einzelzimmer.", "einzelzimmer", 17),
        ("20 Personen, alle im Doppelzimmer bis auf zwei.", "einzelzimmer", 0),
        ("20 Personen. Letztes Jahr hatten wir 4 Einzelzimmer.", "einzelzimmer", 0),
        ("20 Personen, 3 EZ. Auch unser Vorsitzender möchte eines.", "einzelzimmer", 3),
        ("20 Personen, 7 EZ. PS: Die Tochter nimmt das achte Einzelzimmer.", "einzelzimmer", 7),
        ("20 Personen. Vier zahlen gern den Einzelzimmerzuschlag.", "einzelzimmer", 4),
        ("20 Personen. Doppelzimmer kommen nicht in Frage.", "einzelzimmer", 0),
        ("20 Personen, 4 Einzelzimmer. PS: Machen Sie bitte fünf daraus.", "einzelzimmer", 4),
        ("20 Personen, 4 EZ. PS: Aus den 4 Einzelzimmern werden 6.", "einzelzimmer", 6),
        ("20 Kinder und 3 Betreuer. Wir Großen hätten gern je ein EZ.", "einzelzimmer", 3),
    ],
)
def test_what_no_rule_accounts_for_is_a_doubt_with_a_guess(text, feld, guess):
    anfrage = reading(text)

    assert getattr(anfrage, feld) == guess
    assert feld in anfrage.pruefen
