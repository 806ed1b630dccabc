"""The plan has schiff, schloss, brauerei and stralsund, and pfad as an option."""

from datetime import date

import pytest

from orchestrator.intake.requests import has_requests
from tests.requests.support import TRIP, letter, message, reply


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("Bitte nehmen Sie noch das Ozeaneum dazu.", "ozeaneum"),
        ("Können Sie noch eine Radtour einplanen?", "rad"),
        ("Wir hätten gern noch ein Mittagessen.", "mittag"),
        ("zusätzl. Sa vormittags ins Ozeaneum", "ozeaneum"),
        ("Als Ersatz bitte das Ozeaneum.", "ozeaneum"),
        ("Der Baumwipfelpfad soll für alle in den Preis.", "pfad"),
        ("Bitte streichen Sie Schloss, Brauerei und Schifffahrt.", "-schloss -brauerei -schiff"),
        ("Bitte streichen Sie das Schloss, Brauerei ok.", "-schloss"),
        ("Bitte streichen Sie das Schloss, es bleiben: Brauerei, Schifffahrt", "-schloss"),
        ("Streichen Sie das Schloss, wir behalten Brauerei, Schifffahrt", "-schloss"),
        ("Neu dazu: Ozeaneum, Radtour", "ozeaneum rad"),
        ("Das Ozeaneum soll doch mit ins Programm.", "ozeaneum"),
        ("Den Baumwipfelpfad nehmen wir jetzt fest dazu.", "pfad"),
        ("Die Option Baumwipfelpfad buchen wir.", "pfad"),
        ("Für den Baumwipfelpfad haben wir uns entschieden.", "pfad"),
        ("Die Brauerei bitte nur als Option.", "?brauerei"),
        ("Bitte bieten Sie die Radtour optional an.", "?rad"),
        ("Das Schloss bitte streichen.", "-schloss"),
        ("Das Schiff ist uns zu teuer, das nehmen Sie bitte raus.", "-schiff"),
        ("Auf die Brauerei verzichten wir, der Rest bleibt.", "-brauerei"),
        ("Den Pfad brauchen wir nicht mehr.", "-pfad"),
        ("Die Stadtführung lassen wir weg.", "-stralsund"),
        ("Die Stadtführung machen wir selbst.", "-stralsund"),
        ("Bitte rechnen Sie ohne die Schifffahrt.", "-schiff"),
        ("Statt der Brauerei lieber das Ozeaneum.", "-brauerei ozeaneum"),
        ("Statt der Schifffahrt lieber die Abendschifffahrt.", "-schiff abendschiff"),
        ("statt brauerei bitte ozeaneum", "-brauerei ozeaneum"),
        ("Bitte tauschen Sie das Schloss gegen eine Radtour.", "-schloss rad"),
        ("Bitte die Radtour anstelle der Schifffahrt.", "rad -schiff"),
        ("Wir möchten nicht in die Brauerei, sondern ins Ozeaneum.", "-brauerei ozeaneum"),
        ("Können Sie noch das Ozeaneum und eine Radtour dazunehmen?", "ozeaneum rad"),
        ("Wir möchten das Schloss sehen und die Brauerei streichen.", "-brauerei"),
        ("Die Brauerei streichen und das Ozeaneum aufnehmen.", "-brauerei ozeaneum"),
        ("Das Schloss bleibt, die Brauerei entfällt.", "-brauerei"),
        ("Bitte streichen Sie die Brauerei und lassen Sie das Schloss drin.", "-brauerei"),
        ("Schloss und Brauerei bitte streichen.", "-schloss -brauerei"),
        ("Die Brauerei ist zu teuer, das fliegt raus.", "-brauerei"),
        ("Die Brauerei müssen wir leider opfern.", "-brauerei"),
        ("Die Brauerei ist uns zu teuer, bitte entfernen Sie die Position.", "-brauerei"),
        ("Die Freigabe für den Baumwipfelpfad liegt vor, bitte fest einplanen.", "pfad"),
        ("Von dem Geld leisten wir uns die Wipfel, die kommen verbindlich dazu.", "pfad"),
        ("Wir bitten, die Brauerei herauszunehmen.", "-brauerei"),
        ("Den Sonntag füllen wir mit dem Ozeaneum.", "ozeaneum"),
        ("Für das gesparte Geld möchten wir ins Ozeaneum.", "ozeaneum"),
        ("Könnt ihr uns noch das Ozeaneum dazubuchen?", "ozeaneum"),
        ("Die gewonnene Zeit möchten wir für das Ozeaneum nutzen.", "ozeaneum"),
        ("Statt Pfad möchten wir lieber eine Radtour probieren.", "-pfad rad"),
        ("Bitte nehmen Sie das Schloss am Samstag heraus, wir müssen sparen.", "-schloss"),
        ("Das Schloss schaffen wir dann nicht mehr.", "-schloss"),
        ("Die Brauerei am Sonntag möchten wir nicht mehr.", "-brauerei"),
        ("Der Vorstand möchte den Baumwipfelpfad für alle im Paket haben.", "pfad"),
    ],
)
def test_a_change_is_found(text, offers):
    assert reply(text).offers == offers


@pytest.mark.parametrize(
    "text",
    [
        "Auf die Schifffahrt freuen sich schon alle.",
        "Der Baumwipfelpfad klingt toll.",
        "Das Schloss bleibt natürlich drin.",
        "Die Brauerei bitte auf keinen Fall streichen!",
        "Streichen Sie die Brauerei bitte nicht.",
        "Den Baumwipfelpfad lassen Sie bitte als Option stehen.",
        "Ob wir den Baumwipfelpfad nehmen, wissen wir noch nicht.",
        "Vielleicht nehmen wir den Baumwipfelpfad noch dazu.",
        "Den Baumwipfelpfad bitte noch nicht fest buchen.",
        "Über den Baumwipfelpfad entscheiden wir im März, dann buchen wir.",
        "Das Ozeaneum brauchen wir nicht.",
        "Letztes Jahr hatten wir das Ozeaneum dazu gebucht.",
        "Herr Meier wollte noch ins Ozeaneum.",
        "Meine Frau möchte privat ins Ozeaneum.",
        "Unsere Nachbarn nehmen immer die Radtour.",
        "Nächstes Jahr möchten wir dann ins Ozeaneum.",
        "Wir nehmen das Angebot mit Schifffahrt und Schloss so an.",
        "Die Schifffahrt fällt hoffentlich nicht aus.",
        "Das Schloss kennen einige schon, aber das macht nichts.",
        "Herr Meier verzichtet auf die Schifffahrt.",
        "Wir fahren doch nicht mit dem Bus zum Schloss.",
        "Wir haben keine Einwände gegen die Schifffahrt.",
        "Wir möchten den Baumwipfelpfad erst besprechen.",
        "Wir nehmen Regenjacken mit auf den Baumwipfelpfad.",
        "Wir hätten das Ozeaneum gern genommen, aber das Geld reicht nicht.",
        "Bei der Schifffahrt gibt es Sekt, den bitte streichen.",
        "Der Vorschlag, zusätzlich das Ozeaneum anzufahren, fand keine Mehrheit.",
        "Bitte tauschen Sie Schloss und Schifffahrt.",
        "Der Baumwipfelpfad ist noch nicht fest.",
        "Die Schifffahrt ist toll, da kommt man mal raus.",
        "Am Sonntag haben wir im Fernsehen das Ozeaneum gesehen.",
        "Das Ozeaneum nehmen wir nicht dazu, zu teuer.",
        "Die Kinder möchten noch ins Ozeaneum, aber das gibt die Kasse nicht her.",
        "Das Mittagessen nehmen wir unterwegs ein.",
        "Das Abendessen möchten wir um 18 Uhr.",
        "Danke.\n\n> Gern nehmen wir das Ozeaneum dazu.",
    ],
)
def test_a_mention_changes_nothing(text):
    assert reply(text).offers == ""


@pytest.mark.parametrize(
    "text",
    [
        "Ist das Schiff überdacht?",
        "Was würde das Ozeaneum kosten?",
        "Könnten wir die Brauerei später noch streichen?",
        "Falls es regnet, möchten wir die Schifffahrt streichen.",
        "Bitte streichen Sie die Verkostung bei der Brauereibesichtigung.",
        "Die Verkostung streichen.",
        "Eine zweite Schifffahrt brauchen wir nicht.",
        "Die Führung bitte streichen.",
        "Wir möchten ein Foto vom Baumwipfelpfad.",
        "Drei von uns möchten nicht aufs Schiff.",
        "Das Schloss ist uns zu teuer.",
        "Können wir die Schifffahrt bei Sturm streichen?",
        "Den Ausflug am Sonntag bitte streichen.",
        "Bitte nehmen Sie noch eine Weinprobe dazu.",
        "Fahren wir dafür zu den Glasbläsern.",
        "Punkt 4 ist damit gebucht.",
        "Freitag abends dann Schnapsbrennerei.",
    ],
)
def test_a_question_or_a_change_that_cannot_be_placed_is_open(text):
    found = reply(text)
    assert (found.offers, found.open) == ("", [text])


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("Bitte verschieben Sie die Schifffahrt von Samstag auf Sonntag.", "schiff"),
        ("Das Schloss lieber am Sonntag statt am Samstag.", "schloss"),
        ("Das Schloss bitte nicht am Samstag, sondern am Sonntag.", "schloss"),
        ("Den Baumwipfelpfad bitte auf den Sonntag legen.", "?pfad"),
    ],
)
def test_a_move_has_the_new_day_and_keeps_the_standing(text, offers):
    found = reply(text)
    assert (found.offers, found.funde[0].von) == (offers, date(2027, 6, 13))


@pytest.mark.parametrize(
    "text",
    [
        "Das fliegt raus.",
        "Den Montag lassen wir weg.",
        "KW 25",
        "Wir verschieben um einen Monat.",
        "Wir müssen den Termin leider verschieben, ich melde mich.",
        "Wir sagen die Reise ab.",
        "Es kommen noch ein paar Leute dazu.",
        "Eine weitere Familie ist dabei.",
        "Ein Doppelzimmer fällt weg, Meiers können nicht.",
        "Ein Ehepaar möchte getrennte Zimmer.",
        "Ein Ehepaar kommt mit dem Auto.",
        "Wir möchten doch lieber nach Rom.",
    ],
)
def test_a_change_that_cannot_be_read_changes_nothing_and_reaches_the_clerk(text):
    bisher = message(TRIP)[1]
    nachricht, anfrage = message(letter(text), 1, bisher)
    found = reply(text)

    for feld in ("ziel", "anreise", "abreise", "personen", "einzelzimmer", "bus"):
        assert getattr(anfrage, feld) == getattr(bisher, feld)
    assert has_requests(nachricht, 1, anfrage)
    assert found.offers == ""
    assert found.open[0] in text


@pytest.mark.parametrize(
    ("zitat", "offers"),
    [
        ("Wir möchten zum Jagdsitz des Fürsten.", "-schloss"),
        ("Nach dem Jagdsitz möchten wir auf den Turm.", ""),
        ("Wir möchten zum Jagdsitz und ins Schloss.", ""),
    ],
)
def test_an_item_is_known_by_the_words_that_asked_for_it(zitat, offers):
    assert reply("Den Jagdsitz bitte streichen.", schloss=zitat).offers == offers


def test_a_number_beside_an_offer_that_the_reader_missed_is_open():
    assert reply("mir san jetz fix 14. die brauerei streichen wir").open


def test_a_replacement_that_was_not_found_is_open():
    text = "Statt der Schifffahrt genügt uns dann die kleine."
    found = reply(text)
    assert (found.offers, found.open) == ("-schiff", [text])


@pytest.mark.parametrize(
    "text",
    [
        "vielen Dank, das liest sich gut. Alles andere bleibt, wie es ist.",
        "Grüezi Frau Lohmeyer,\nSieht gut aus. Bitte nichts ändern.",
    ],
)
def test_thanks_are_no_request(text):
    assert reply(text).funde == []
