"""A question, taken apart into numbers to calculate with and words to search for."""

import re
from dataclasses import dataclass

from nordlicht.lab.lessons.kurs.figures import numbers
from nordlicht.lab.lessons.kurs.tools import MAX_SUMMAND, MAX_TEXT
from orchestrator.knowledge.keywords import terms
from orchestrator.knowledge.sentences import MONTH, sentence_spans

_W = r"(?:wann|was|wer|wie\w*|wo|welche\w*)\b"
_GRADING = re.compile(r"noten?\b|benot|\b(?:gesamt)?punkt|bestanden", re.I)
_CALCULATING = re.compile(
    rf"{_GRADING.pattern}|summe|addier|zusammen|insgesamt|ergibt|\bplus\b|\+|\d und \d", re.I
)
# A scale („41 von 50“), a grade („für eine 1,3“), a count („zwei Teile“), a label („Teil 1“).
_NO_SCORE = re.compile(
    r"(?<=\d)(?: Punkten?)? ?(?:von|/) ?(?:[a-zö.]+ )?\d+"
    r"|(?:(?<=eine )|(?<=Note ))[1-5](?:[,.][037])?\b(?![,.]\d)"
    r"|\b(?:zwei|drei|vier) (?!Punkt|und|plus)(?=\w)"
    r"|\b(?:Teil|Aufgabe|Gruppe) \d\b(?![,.]\d| Punkt)",
    re.I,
)
_ASKING = re.compile(
    rf"\?|\b(?:{_W}|ob\b|bitte|nenn|sag|gib|such|find|zeig|brauch|wüsste|wissen)\w*", re.I
)
_SEPARATE = re.compile(r"\bwelche Noten\b|\bNoten für\b", re.I)
_COURTESY = re.compile(r"\b(?:hallo|hi|danke|gerne?|mal|außerdem)\b", re.I)
# After a score, a full stop ends the sentence, although „37.“ looks like an ordinal.
_EVERY_JOINT = re.compile(rf"[,;] | – |\b(?:und|sowie)\b|(?<=\d)\. (?!{MONTH})", re.I)
_NEW_QUESTION = re.compile(rf"; |\b(?:und|sowie) (?=(?:bis |ab )?{_W}|d(?:er|ie|as)\b)", re.I)


@dataclass(frozen=True)
class Question:
    operands: list[float]
    graded: bool
    """Whether it speaks of points or grades at all."""
    separate: bool
    """Whether it asks for a grade for each number, so that a sum would be wrong."""
    topics: list[str]
    """Its own words for each thing that calculating cannot answer."""


def read(text: str) -> Question:
    text = " ".join(text.split())
    found = numbers(_NO_SCORE.sub("", text)) if _CALCULATING.search(text) else []
    operands = [number for number in found if abs(number) <= MAX_SUMMAND]
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    topics = [
        clause.strip(" ,.?!")[:MAX_TEXT]
        for sentence in [each for each in sentences if _ASKING.search(each)] or sentences
        for clause in (_EVERY_JOINT if operands else _NEW_QUESTION).split(sentence)
        if terms(_COURTESY.sub("", _ASKING.sub("", clause)))
        if not (operands and (numbers(clause) or _CALCULATING.search(clause)))
    ]
    graded, separate = bool(_GRADING.search(text)), bool(_SEPARATE.search(text))
    return Question(operands, graded, separate, list(dict.fromkeys(topics)))
