"""Adding grades up."""

from collections.abc import Sequence
from statistics import fmean, median

from nordlicht.lab.evaluation import choices
from nordlicht.lab.evaluation.grades import Grade
from nordlicht.lab.evaluation.labels import Felder
from orchestrator.harness import Json

MEASURES = {
    "reading": "Alle sechs Felder richtig",
    "wrong_unflagged": "Entwurf mit falschem Feld, das nicht markiert ist",
    "flagged": "Anfragen mit markiertem Feld",
    "needless_question": "Unnötige Rückfragen",
    "wrong_draft": "Entwurf mit falschem Ziel, Datum oder falscher Personenzahl",
    "programme": "Programmpunkte gefunden",
    "programme_named": "  davon beim Namen genannte",
    "programme_paraphrased": "  davon umschriebene",
    "unasked": "Berechnet, obwohl nicht gewünscht",
    "requests": "Sonstige Anliegen, die offen vorliegen",
    "quoted": "Zeichen des Texts in offenen Anliegen",
    "over_capacity": "Angebote über der Kapazität einer Einheit",
    "reply_right": "Antworten ganz richtig übernommen",
    "reply_unnamed": "Antworten, die Ungenanntes ändern",
    "priced": "Modell kam selbst zum Preis",
    "wishes": "Haus und Bus erfüllen die Wünsche",
    "thrift": "Haus und Bus sind die günstigsten, die sie erfüllen",
    "wording": "Wortlaut bestand die Prüfung",
    "always_passed": "Fälle, die Lesen, Wahl und Wortlaut in jeder Wiederholung bestehen",
}
EFFORT = {
    "rounds": "Runden",
    "input_tokens": "Token im Prompt",
    "output_tokens": "Token erzeugt",
    "seconds": "Sekunden",
}


def report(cases: Sequence[Sequence[Grade]]) -> Json:
    """Each share is `[count, out of]`. `cases` holds the repeats of each message."""
    grades = [grade for repeats in cases for grade in repeats]
    efforts = [grade.effort for grade in grades if grade.effort]
    enquiries = [repeats for repeats in cases if "reading" in repeats[0].shares]
    passed = [
        all(n == of for n, of in (_sum(repeats, name) for name in ("reading", *choices.MEASURES)))
        for repeats in enquiries
    ]
    return {
        "fields": {name: _sum(grades, f"fields.{name}") for name in Felder.model_fields},
        **{name: _sum(grades, name) for name in MEASURES},
        "always_passed": (sum(passed), len(passed)),
        "per_draft": {name: fmean(each[name] for each in efforts) for name in EFFORT if efforts},
        "median_seconds": median(each["seconds"] for each in efforts) if efforts else None,
    }


def _sum(grades: Sequence[Grade], name: str) -> tuple[int, int]:
    shares = [grade.shares[name] for grade in grades if name in grade.shares]
    return sum(count for count, _ in shares), sum(of for _, of in shares)
