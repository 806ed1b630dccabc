"""What code can check of an answer that a model wrote. It cannot check that the claim follows."""

import re
from collections.abc import Sequence

from orchestrator.knowledge.sentences import MONTH, sentence_spans

_CITATION = re.compile(r"\[Abschnitte? ([^\]]*)\]")
_CITED_AFTER_STOP = re.compile(r"([.!?])((?: *\[Abschnitt[^\]]*\])+)")
_NUMERAL = (
    "zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|sechzehn|siebzehn|zwanzig|dreißig"
    "|(?:vier|fünf|sech|sieb|acht|neun)zig|hundert|tausend|million(?:en)?|milliarden?"
)
_FACT = re.compile(
    rf"""
      (?:https?://|www\.) \S* [\w/] | [\w.+-]{{1,64}} @ [\w.-]* \w
    | (?:\d\d?\.[ ]?)? \b{MONTH}\b (?:[ ]\d{{4}})?
    | \d{{4}}-\d\d-\d\d | \d+ (?:[.,:/]\d+)*
    | \b (?:ein|einund)? (?:{_NUMERAL}) (?:und|eins?|{_NUMERAL})* \b
    | \b (?:Montag|Dienstag|Mittwoch|Donnerstag|Freitag|Samstag|Sonntag)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def citations(text: str) -> list[int]:
    """Give the numbers in each `[Abschnitt N]` or `[Abschnitte N, M]`, once and in order."""
    numbers = re.findall(r"\d{1,9}", " ".join(_CITATION.findall(text)))
    return sorted(set(map(int, numbers)))


def objection(answer: str, passages: Sequence[str]) -> str | None:
    """Say what is wrong with an answer, in words for the model. Passages count from 1.

    Each number, date and address must stand, exactly so, in a passage that its sentence cites.
    A sentence that cites nothing is held against all that the answer cites.
    """
    cited = citations(answer)
    if not cited or not re.search(r"\w", _CITATION.sub("", answer)):
        return "Antworte in ganzen Sätzen und belege jeden mit [Abschnitt N]."
    for number in cited:
        if not 1 <= number <= len(passages):
            return f"Einen Abschnitt {number} gibt es nicht."
    answer = _CITED_AFTER_STOP.sub(r"\2\1", answer)
    for start, end in sentence_spans(answer):
        sentence = " ".join(answer[start:end].split())
        sources = [passages[number - 1] for number in citations(sentence) or cited]
        for fact in _FACT.findall(_CITATION.sub(" ", sentence)):
            if not any(_stands_in(fact, source) for source in sources):
                return f"„{fact}“ steht nicht im zitierten Abschnitt. Übernimm Angaben wörtlich."
    return None


def _stands_in(fact: str, passage: str) -> bool:
    """Whether it stands there whole: „20“ is not in „120“, „20,5“ or „20.03.2027“."""
    words = r"\s*".join(map(re.escape, fact.split()))
    before = r"(?<!\d)(?<!\d[.,:])" if fact[0].isdigit() else r"\b"
    after = r"(?![.,:]?\d)" if fact[-1].isdigit() else r"s?\b"
    return bool(re.search(before + words + after, passage, re.IGNORECASE))
