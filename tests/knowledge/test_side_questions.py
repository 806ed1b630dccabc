"""Questions as customers put them into enquiries, model-written and model-labelled."""

import pytest

from orchestrator.knowledge.index import open_index
from tests.knowledge.conftest import TERMS

CLAUSES = {
    "Bis wann können wir kostenlos stornieren?": 3,
    "Wie hoch ist die Anzahlung?": 2,
    "Darf mein Hund mit?": 9,
    "Können wir auch mit Kreditkarte zahlen?": 2,
    "Was passiert, wenn wir zu wenige Teilnehmer sind?": 4,
    "Ist eine Reiserücktrittsversicherung enthalten?": 7,
    "Wie viel Gepäck darf jeder mitnehmen?": 8,
    "Können wir später noch Namen ändern?": 5,
    "Brauchen wir einen Reisepass?": 12,
    "Gibt es auch vegetarisches Essen?": 11,
    "Kann eine Teilnehmerin ihren Rollator mitnehmen?": 10,
    "Ist die Kurtaxe schon im Preis enthalten?": 13,
    "Was kostet es, wenn jemand krank wird und absagen muss?": 3,
    "Und wie sind eigentlich Ihre Stornobedingungen?": 3,
    "Wann müssen wir bezahlen?": 2,
    "Könnten wir den Termin notfalls noch verschieben?": 6,
    "Bis wann brauchen Sie die Namensliste?": 5,
    "Dürfen wir unsere Fahrräder mitnehmen?": 8,
    "Kann man in Raten zahlen?": 2,
    "Zwei von uns essen glutenfrei, geht das?": 11,
    "Was passiert, wenn einer kurzfristig abspringt?": 3,
    "Gibt es eine Mindestteilnehmerzahl?": 4,
    "Reicht für Oslo der Personalausweis?": 12,
    "Bieten Sie auch eine Versicherung an?": 7,
    "Wie sind die Zahlungsfristen?": 2,
    "Kann meine Katze mitkommen?": 9,
}
UNANSWERED = [
    "Gibt es WLAN im Bus?",
    "Wie wird das Wetter im Juni?",
    "Hat das Hotel eine Sauna?",
    "Können Sie uns ein Angebot machen?",
    "Was würde das pro Person kosten?",
    "Haben Sie da noch etwas frei?",
    "Gibt es einen Probenraum mit Klavier?",
    "Wann hat die Mensa geöffnet?",
    "Können Sie uns ein Restaurant empfehlen?",
    "Wie lange dauert die Fahrt?",
    "Geht das?",
    "Können Sie einen Bus stellen?",
    "Könnten Sie uns bis Freitag ein Angebot schicken?",
    "Gibt es eine Toilette im Bus?",
    "Wann gibt es Frühstück?",
    "Wäre im Juni noch etwas für 30 Personen frei?",
    "Gibt es einen Rabatt für Kinder?",
    "Können Sie uns weiterhelfen?",
    "Wo fährt der Bus ab?",
    "Was kostet ein Einzelzimmer?",
    "Ist Halbpension möglich?",
    "Hätten Sie etwas Passendes für uns?",
]


@pytest.mark.parametrize(
    ("embed", "least_right", "most_stray"),
    [(False, 20, 0), pytest.param(True, 22, 2, marks=pytest.mark.slow)],
)
def test_a_side_question_gets_its_clause_or_nothing(embed, least_right, most_stray):
    terms = open_index(TERMS, embed=embed)

    shown = {question: hit for question in CLAUSES if (hit := terms.passage(question))}
    wrong = [
        question for question, hit in shown.items() if f"› {CLAUSES[question]}." not in hit.source
    ]
    stray = [question for question in UNANSWERED if terms.passage(question)]

    assert len(shown) - len(wrong) >= least_right
    assert len(wrong) <= 1, wrong
    assert len(stray) <= most_stray, stray
