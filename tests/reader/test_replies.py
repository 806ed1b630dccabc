"""A reply changes what it names, counting from the Anfrage as it stands, and nothing else."""

from datetime import date

import pytest

from orchestrator.documents.rueckfrage import rueckfrage
from orchestrator.intake.mail import nachricht
from orchestrator.intake.reader import read
from orchestrator.trip.anfrage import Anfrage, Wuensche
from orchestrator.trip.lesung import merged
from tests.reader.support import COMPLETE, TODAY, ZIELE, reading


def june(day):
    return date(2027, 6, day)


STANDS = Anfrage(
    ziel="Sylt",
    anreise=june(11),  # a Friday
    abreise=june(14),
    personen=30,
    einzelzimmer=6,
    bus=True,
    name="Gesine Tödter",
    gruppe="Chor Ellerbrook",
    gruppenart="musik",
    wuensche=Wuensche(verpflegung="Halbpension", abholort="Kiel"),
)
HEADER = (
    "Von: Gesine Tödter <g@example.org>\nGesendet: Dienstag, 22. Dezember 2026 14:07\n"
    "An: gruppen@example.org\nBetreff: Angebot Rügen, 44 Personen\n\n"
)


def lesung(text, bisher=STANDS):
    return read(nachricht(text, TODAY), 1, bisher, ZIELE, TODAY)


@pytest.mark.parametrize(
    ("text", "werte"),
    [
        ("Zwei mehr.", {"personen": 32}),
        ("Wir sind zwei mehr.", {"personen": 32}),
        ("Es werden drei Personen weniger.", {"personen": 27}),
        ("Drei haben abgesagt.", {"personen": 27}),
        ("Leider mussten vier Teilnehmer absagen.", {"personen": 26}),
        ("Herr Ott ist leider krank und kommt nicht mit.", {"personen": 29}),
        ("Ein Ehepaar kommt noch dazu.", {"personen": 32}),
        ("Es haben sich noch fünf Leute angemeldet.", {"personen": 35}),
        ("Wir haben zwei Nachmeldungen.", {"personen": 32}),
        ("Wir haben drei Absagen bekommen.", {"personen": 27}),
        ("Zwei sind abgesprungen, dafür kommen fünf neue dazu.", {"personen": 33}),
        ("Die Gruppe ist auf 34 angewachsen.", {"personen": 34}),
        ("Die Teilnehmerzahl hat sich um vier erhöht.", {"personen": 34}),
        ("Bitte reduzieren Sie um zwei Personen.", {"personen": 28}),
        ("Die Teilnehmerzahl hat sich von 30 auf 27 verringert.", {"personen": 27}),
        ("Wir sind nur noch 12.", {"personen": 12}),
        ("Zwei haben abgesagt, wir sind also 28.", {"personen": 28}),
        ("Statt 30 sind wir jetzt 33.", {"personen": 33}),
        ("Es fahren nun 26 Schüler und 2 Lehrer mit.", {"personen": 28}),
        ("Rechnen Sie bitte mit 35 bis 40 Personen.", {"personen": 35, "personen_bis": 40}),
        ("Können Sie das Angebot auf 36 Personen ändern?", {"personen": 36}),
        (HEADER + "Wir sind jetzt 33.", {"personen": 33}),
        ("Ein Einzelzimmer mehr, bitte.", {"einzelzimmer": 7}),
        ("Wir brauchen noch zwei weitere Einzelzimmer.", {"einzelzimmer": 8}),
        ("Zwei Einzelzimmer fallen weg.", {"einzelzimmer": 4}),
        ("Wir brauchen nur noch 4 Einzelzimmer.", {"einzelzimmer": 4}),
        ("Bitte 9 statt 6 Einzelzimmer.", {"einzelzimmer": 9}),
        ("Bitte erhöhen Sie die Einzelzimmer auf acht.", {"einzelzimmer": 8}),
        ("Frau Brix möchte nun doch ein Einzelzimmer.", {"einzelzimmer": 7}),
        ("Einzelzimmer brauchen wir doch keine.", {"einzelzimmer": 0}),
        ("Zwei Damen kommen dazu, beide im Einzelzimmer.", {"personen": 32, "einzelzimmer": 8}),
        ("Einer hat abgesagt, sein Einzelzimmer entfällt.", {"personen": 29, "einzelzimmer": 5}),
        ("Wir sind jetzt 32 und brauchen 8 Einzelzimmer.", {"personen": 32, "einzelzimmer": 8}),
        ("Wir müssen eine Woche später fahren.", {"anreise": june(18), "abreise": june(21)}),
        ("Bitte alles um eine Woche vorverlegen.", {"anreise": june(4), "abreise": june(7)}),
        ("Bitte um zwei Wochen verschieben.", {"anreise": june(25), "abreise": june(28)}),
        ("Neuer Termin: 18. bis 21. Juni.", {"anreise": june(18), "abreise": june(21)}),
        ("Wir fahren nun vom 18. bis 21.", {"anreise": june(18), "abreise": june(21)}),
        ("Wir verschieben die Reise auf den 18. Juni.", {"anreise": june(18), "abreise": june(21)}),
        ("Wir möchten eine Nacht anhängen.", {"abreise": june(15)}),
        ("Wir bleiben zwei Tage länger.", {"abreise": june(16)}),
        ("Wir müssen einen Tag früher zurück.", {"abreise": june(13)}),
        ("Wir reisen schon am Sonntag ab.", {"abreise": june(13)}),
        ("Wir bleiben bis Dienstag.", {"abreise": june(15)}),
        ("Bitte nur zwei Nächte statt drei.", {"abreise": june(13)}),
        ("Einen Tag früher, Abreise bleibt.", {"anreise": june(10)}),
        ("Wir kommen erst am Samstag.", {"anreise": june(12)}),
        ("Anreise bitte schon am 10.6.", {"anreise": june(10)}),
        ("Wir möchten doch lieber nach Rügen.", {"ziel": "Rügen"}),
        ("Statt Sylt bitte Hamburg.", {"ziel": "Hamburg"}),
        ("Der Vorstand hat sich jetzt für Oslo entschieden.", {"ziel": "Oslo"}),
        ("Den Bus brauchen wir doch nicht.", {"bus": False}),
        ("Wir fahren jetzt mit der Bahn.", {"bus": False}),
        ("Bitte streichen Sie den Bus.", {"bus": False}),
        ("Uns reicht doch Frühstück.", {"verpflegung": "Frühstück"}),
        ("Bitte Vollpension statt Halbpension.", {"verpflegung": "Vollpension"}),
        ("Das Hotel muss bitte barrierefrei sein.", {"barrierefrei": True}),
        ("Der Bus soll uns bitte in Itzehoe abholen.", {"abholort": "Itzehoe"}),
        ("Das Hotel buchen wir nun selbst.", {"unterkunft": False}),
        ("Wir fahren nach Lübeck.", {"ziel": "Lübeck"}),
        ("Update nach der Umfrage: 27 Zusagen.", {"personen": 27}),
        ("Unser Bass hat sich samt Gattin nachgemeldet. Das sind zwei mehr.", {"personen": 32}),
        ("Drei Absagen, an den Einzelzimmern ändert sich nichts.", {"personen": 27}),
        ("Es sind also zwei Einzelzimmer weniger.", {"einzelzimmer": 4}),
        ("Wegen einer Sitzung eine Woche später.", {"anreise": june(18), "abreise": june(21)}),
        ("Bitte vier statt drei Nächte, bei gleicher Anreise.", {"abreise": june(15)}),
        ("Wir nehmen das Wochenende danach.", {"anreise": june(18), "abreise": june(21)}),
        ("Geht 18.-21.6.? Dann bitte umbuchen.", {"anreise": june(18), "abreise": june(21)}),
        ("Wir kürzen um eine Nacht und kommen erst am 12.6.", {"anreise": june(12)}),
        ("Wir reisen bereits am Sonntag, 13. Juni, ab.", {"abreise": june(13)}),
        ("Zwei mehr, sonst ändert sich nichts.", {"personen": 32}),
        ("Drei Schüler nehmen nicht teil.", {"personen": 27}),
        ("Zum Halbjahr verlassen uns zwei Kinder.", {"personen": 28}),
        ("Vier Kollegen und eine Kollegin schließen sich an.", {"personen": 35}),
        ("Die zwei Töchter der Wirtin kommen auch mit.", {"personen": 32}),
        ("Wir haben zwei neue Sänger, die natürlich mitfahren.", {"personen": 32}),
        ("Inzwischen sieht es nach 34 Leuten aus.", {"personen": 34}),
        ("Die Zahl der Einzelzimmer steigt um drei.", {"einzelzimmer": 9}),
        ("Es kommt ein siebtes Einzelzimmer dazu.", {"einzelzimmer": 7}),
        ("Zwei Herren wollen nun doch ein Einzelzimmer.", {"einzelzimmer": 8}),
        (
            "Frau Ott hat abgesagt, ihr Einzelzimmer brauchen wir nicht mehr.",
            {"personen": 29, "einzelzimmer": 5},
        ),
        ("Wir gehen auf den 18. bis 21. Juni.", {"anreise": june(18), "abreise": june(21)}),
        ("Wir müssen am Sonntag zurück.", {"abreise": june(13)}),
        ("Wir werden bereits am Donnerstag eintreffen.", {"anreise": june(10)}),
        ("Sylt ist uns zu teuer, bitte rechnen Sie Rügen.", {"ziel": "Rügen"}),
        ("Wir bleiben alle einen Tag länger.", {"abreise": june(15)}),
        ("Eine der Lehrerinnen entfällt.", {"personen": 29}),
        ("Der Bus fliegt raus.", {"bus": False}),
        ("Drei haben abgesagt: ein Ehepaar und ein Herr.", {"personen": 27}),
        ("Einer ist raus.", {"personen": 29}),
        ("Eine weitere Familie ist dabei, zwei Erwachsene und zwei Kinder.", {"personen": 34}),
        ("Eine Familie (2 Erwachsene, 3 Kinder) hat abgesagt.", {"personen": 25}),
        ("Vier Personen weniger (2 Ehepaare).", {"personen": 26}),
        ("Frau Ott und Frau Brix haben abgesagt. Bitte für zwei weniger.", {"personen": 28}),
        ("Drei Kinder kommen dazu, und es fährt noch eine Mutter mit.", {"personen": 34}),
        ("Ein weiteres Paar schließt sich an.", {"personen": 32}),
        ("Wir nehmen drei Azubis mehr auf als geplant.", {"personen": 33}),
        ("Nach der Chorprobe steht es fest: 34 fahren mit.", {"personen": 34}),
        ("Es sind nicht 6 Einzelzimmer, sondern 8.", {"einzelzimmer": 8}),
        ("Wir bleiben eine Nacht länger.\nvom 2. bis 9.1. beim Rodeln", {"abreise": june(15)}),
        ("Ginge 18.-21.6.? Bitte buchen Sie um.", {"anreise": june(18), "abreise": june(21)}),
    ],
)
def test_a_clear_statement_changes_just_what_it_names(text, werte):
    assert (lesung(text).werte, lesung(text).pruefen) == (werte, {})


@pytest.mark.parametrize(
    "text",
    [
        "Zwei Personen sind Vegetarier.",
        "Zwei Mails sind raus.",
        "Zwölf Personen möchten ins Museum.",
        "Beim Abendessen sind wir zwei mehr, die Gastgeber kommen dazu.",
        "Wir sind 120 Mitglieder im Verein, da dauert so etwas.",
        "Unser Vorsitzender wird 70, wir feiern mit 50 Gästen.",
        "Einer fällt aus, dafür kommt sein Bruder mit.",
        "Zwei unserer Fahrer fallen aus.",
        "Zwei Herren kommen bei der Radtour nicht mit.",
        "Für die Kutterfahrt rechnen Sie bitte nur mit 20 Personen.",
        "Wir brauchen eine Woche länger für die Entscheidung.",
        "Am Sonntag brauchen wir den Bus nicht, da wandern wir.",
        "Herr Ott, der ein Einzelzimmer hat, braucht bitte ein festes Kissen.",
        "Neu rechnen müssen Sie nichts. Bei unserer Fahrt nach Oslo lag die Frist bei 8 Wochen.",
        "Ich melde mich am 4. Januar.",
        "Wir fahren vom 5. bis 7. Februar zum Probenwochenende.",
        "Ich bin vom 3. bis 17. Februar im Urlaub.",
        "Vom 4. bis 8. Januar bin ich leider auf Fortbildung, bitte schreiben Sie mir danach.",
        "Die Anzahlung kommt eine Woche später.",
        "Ich brauche noch zwei Tage länger für die Liste.",
        "Die Stadtführung bitte einen Tag später.",
        "Die Hafenrundfahrt möchten wir lieber am Samstag statt am Sonntag machen.",
        "Am Montag müssen wir bis 18 Uhr zurück sein.",
        "Letztes Jahr waren wir mit 44 Leuten in Lübeck.",
        "Meine Tochter wohnt jetzt in Hamburg.",
        "Ich bin jetzt in Hamburg und melde mich später.",
        "Nächstes Jahr wollen wir dann nach Oslo.",
        "Viele Grüße aus Lübeck\nGesine\nKegelclub Alle Neune",
        "Hat der Bus eine Toilette?",
        "Der Bus muss nicht vor Ort bleiben.",
        "Herr Ott kommt jetzt doch mit dem eigenen Auto nach.",
        "Haben die Einzelzimmer einen Balkon?",
        "Die Einzelzimmer sollen bitte im Erdgeschoss liegen.",
        "Ein Einzelzimmer sollte bitte ruhig liegen.",
        "Am Samstag bräuchten wir das Frühstück um 6:30.",
        "Bitte denken Sie an Stauraum für drei Rollatoren.",
        "Ich sammle von jedem 100 Euro ein.",
        "In die Therme wollen jetzt 18 Leute.",
        "Wir fahren doch lieber mit der Bahn auf den Berg.",
        "Bitte schicken Sie das Angebot jetzt an meine neue Adresse nach Hamburg.",
        "Onkel Veit hängt privat noch drei Tage an.",
        "Das Bergwerk verschieben wir auf den 13. Juni.",
        "Eine Woche später wäre billiger, geht bei uns aber nicht.",
        "Ein Schüler fällt aus, ein anderer rückt nach.",
        "Zwei von uns reisen anschließend weiter.",
        "Zwei Damen brauchen zusätzlich ein Kissen.",
        "Eine der Touren fällt aus.",
        "einzelzimmer brauchen wir jetzt 5. und den zoo machen wir doch nicht",
        "Jetzt wollen 22 Leute vorne sitzen.",
        "Von den 30 sind jetzt 20 Rentner.",
        "Die Feuerwehr fährt jetzt mit 40 Mann nach Oslo.",
        "Eine Dame ist abgesprungen, für sie kommt Nils, die Zahl stimmt also.",
        "Mein Neffe meint, wir sollten lieber nach Oslo.",
        "Mein Sohn fährt nun vom 3. bis 9. Juli nach Oslo.",
        "Im Jahr darauf soll es nach Oslo gehen.",
        "Ihre Kreuzfahrt vom 8. bis 18. Juni lässt sich nicht umbuchen.",
        "Rechnen Sie den Bus bitte für alle vier Tage dazu.",
        "Den Schlüssel hole ich selbst, das betrifft den Bus nicht.",
        "Zwei Paare übernachten vorher privat.",
        "Wir bringen zwei Pfund Tee mit.",
        "Es fehlen noch drei Unterschriften.",
        "Herr Ott fährt doch mit, er war ja schon eingerechnet.",
        "Für Frau Ott fährt jetzt Frau Brix mit.",
        "Frau Brix übernimmt das Einzelzimmer, wir bleiben also 30.",
        "Bitte halten Sie die Zimmer eine Woche länger frei.",
        "Herr Ott regte an, einen Tag anzuhängen.",
        "Bei uns läuft das unter Vorgang 27-0418.",
        "Bitte auf die Anreise achten, Abreise ist egal.",
        "Darauf bitte achten: Kinder sind dabei.",
        "Geben Sie acht: Kinder sind dabei.",
        "Danke!\n\nAm 21.12.2026 schrieb Gesine:\n> Wir sind jetzt 44 und wollen nach Oslo.",
        "Danke!\n\n" + HEADER + "Wir sind jetzt 44.",
    ],
)
def test_words_in_passing_change_nothing(text):
    assert lesung(text).werte == {}


@pytest.mark.parametrize(
    ("text", "feld", "other"),
    [
        ("Vielleicht kommen noch zwei dazu.", "personen", 32),
        ("Was würde es kosten, wenn wir nur 25 wären?", "personen", 25),
        ("Ginge es auch eine Woche später?", "anreise", "2027-06-18"),
        ("Vielleicht fahren wir doch nach Oslo.", "ziel", "Oslo"),
    ],
)
def test_what_may_be_a_change_leaves_the_value_and_asks_the_clerk(text, feld, other):
    gelesen = lesung(text)

    kept, candidate = gelesen.pruefen[feld]
    assert gelesen.werte == {}
    assert str(kept.werte[feld]) == str(getattr(STANDS, feld))
    assert candidate.werte[feld] == other
    assert candidate.zitat in text


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Wir fahren am Mittwoch derselben Woche.", 9),
        ("Wir fahren am Freitag der Woche darauf.", 18),
    ],
)
def test_a_day_trip_moves_to_a_weekday(text, day):
    bisher = STANDS.model_copy(update={"abreise": june(11)})

    assert lesung(text, bisher).werte == {"anreise": june(day), "abreise": june(day)}


def test_two_new_destinations_are_asked_about_and_the_answer_settles_it():
    choice = "Wir möchten doch lieber nach Oslo oder nach Lübeck fahren."

    asked = reading(COMPLETE, choice)

    assert (asked.fehlend, "mehr als ein" in asked.zweifel["ziel"]) == (["ziel"], True)
    assert reading(COMPLETE, choice, "Wir fahren nach Oslo.").ziel == "Oslo"


NO_COUNT = "Sylt vom 11. bis 14. Juni."
NO_END = "Wir möchten am 11. Juni mit 30 Personen nach Sylt."
TWO_DATES = "Sylt, 30 Personen, 20.-22.8. oder 11.-14.6."


@pytest.mark.parametrize(
    ("first", "reply"),
    [
        (NO_COUNT, "30"),
        (NO_COUNT, "Hallo,\n\n30.\n\nGruß Uwe"),
        (NO_COUNT, "Es sind dreißig."),
        (NO_END, "14.6."),
        (NO_END, "Am 14."),
        (NO_END, "Drei Nächte"),
        (NO_END, "Bis Montag"),
        ("Sylt, 3 Nächte im Juni, 30 Personen", "ab dem 11. Juni"),
        (TWO_DATES, "Wir nehmen den zweiten Termin, 11.–14.6."),
        (TWO_DATES, "Den zweiten bitte"),
        ("Sylt oder Rügen, 11.-14.6., 30 Personen", "Sylt"),
        ("Sylt, 11.-14.6., 25 bis 35 Personen", "Wir sind jetzt genau 30."),
    ],
)
def test_a_bare_answer_fills_what_was_open(first, reply):
    anfrage = reading(first, reply)

    assert (anfrage.ziel, anfrage.anreise, anfrage.abreise) == ("Sylt", june(11), june(14))
    assert (anfrage.personen, anfrage.personen_bis) == (30, None)
    assert (anfrage.zweifel, anfrage.pruefen) == ({}, {})


@pytest.mark.parametrize(
    "text",
    ["Meine Tochter wohnt in Hamburg.", "Ich bin vom 3. bis 8. Mai zur Kur.", "Anbei 12 Fotos."],
)
def test_words_in_passing_fill_nothing_that_is_missing(text):
    assert lesung(text, Anfrage()).werte == {}


def test_a_town_that_someone_tells_of_is_no_destination():
    bisher = STANDS.model_copy(update={"ziel": None})

    assert lesung("Mein Schwager sagt, in Hamburg zahlt man mehr.", bisher).werte == {}


def test_single_rooms_for_everyone_wait_for_the_count():
    assert reading(f"{NO_COUNT} Alle im Einzelzimmer.", "28").einzelzimmer == 28


def test_a_group_that_shrinks_keeps_no_more_single_rooms_than_people():
    anfrage = merged(STANDS, lesung("Wir sind nur noch 5 Personen."))

    assert (anfrage.personen, anfrage.einzelzimmer) == (5, 5)
    assert "einzelzimmer" in anfrage.pruefen


def test_a_house_and_a_coach_can_be_asked_for_after_all():
    bisher = STANDS.model_copy(update={"unterkunft": False, "bus": False})

    assert lesung("Wir brauchen doch ein Hotel.", bisher).werte == {"unterkunft": True}
    assert lesung("Bitte doch mit Bus.", bisher).werte == {"bus": True}


def test_a_reply_that_confirms_a_value_settles_its_doubt():
    first = "Betreff: Sylt, 25 Personen\n\n" + COMPLETE

    assert "personen" in reading(first).pruefen
    assert reading(first, "Wir sind 30.").pruefen == {}


@pytest.mark.parametrize(
    "intro", ["Am 25.12.2026 schrieb Nordlicht:\n", "-----Original Message-----\n"]
)
def test_our_quoted_question_is_not_read_as_the_answer(intro):
    first = "Wir möchten vom 11. bis 14. Juni verreisen."
    question = rueckfrage(reading(first), ZIELE, "Nordlicht Reisen")
    quote = question if "---" in intro else "> " + question.replace("\n", "\n> ")

    anfrage = reading(first, f"Oslo, 28 Personen\n\n{intro}{quote}")

    assert (anfrage.ziel, anfrage.personen, anfrage.fehlend) == ("Oslo", 28, [])
