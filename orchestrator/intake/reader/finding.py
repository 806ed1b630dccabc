"""What a part of a message says about one field: a value, or a doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from orchestrator.intake.reader.sentences import Hit
from orchestrator.intake.reader.spelling import pattern, words

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_REJECTED_BEFORE = pattern(
    r"""\b(?:nicht|nie|statt|anstatt|anstelle|kein\w*|keinen~fall|weder|außer(?!~den~$)|ungern
          | gegen(?!~\d)|streich(?:t|e|en~sie)|vergesst|vergessen~sie)
        (?<!noch~nie)
        (?:~(?:mehr|unbedingt|erneut|einmal|wieder|schon|noch|mal|nochmal|wie|geplant|bisher\w*
            | von|vom|am|ab|de[mnrs]|die|nach|auf|in|mit|zu|für|genannten|angegeben\w*))*~$
    | \b(?:an)?statt~(?:wie|de[mnrs])~(?:[a-z]+~){1,3}(?:vom|am|nach|mit)~$
    | \blieber~(?:\w+~){1,3}als~(?:nach~|auf~)?$
    | \b(?:an)?statt~de[mnrs]~(?:[a-z]+~){0,3}[a-z]+en~$"""
)
_REPLACED = pattern(r"~auf~(?:den~)?\d")
_REJECTED_AFTER = pattern(
    r"""(?:klappt|geht|passt|können|kommt|wollen|möchten)~(?:\w+~){0,4}nicht\b(?!~(?:mit|so|zu))
    | (?:haben|hätten)~(?:\w+~){1,2}keine~zeit | muss~es~nicht | (?:\w+~){0,3}auf~keinen~fall\W*$
    | fällt~(?:\w+~){0,2}(?:aus|weg|flach) | sprengt | übersteigt
    | ist~(?:\w+~){0,2}(?:zu~(?:weit|teuer|groß|voll)|vom~tisch|raus|falsch|belegt|ausgebucht)
    | kennen~wir~(?!(?:\w+~){0,2}(?:nicht|nur|kaum))
    | entfällt|scheidet|ausgeschlossen|gestrichen|verworfen|abgewählt|(?:\w+~){2}abgehakt"""
)


@dataclass(frozen=True)
class Found(Generic[T_co]):
    value: T_co
    hits: tuple[Hit, ...] = ()


@dataclass(frozen=True)
class Doubt:
    reason: str
    """A sentence to the customer, in our words only."""
    hits: tuple[Hit, ...] = ()


def rejected(hit: Hit) -> bool:
    """Whether the words name what is not wanted: „statt Sylt“, „der 3. Mai klappt nicht“."""
    replaced = hit.before.endswith(("von ", "vom ")) and _REPLACED.match(hit.after)
    after = _REJECTED_AFTER.match(hit.tail.lstrip(" )"))
    return bool(replaced or after or _REJECTED_BEFORE.search(hit.before))


def settle(findings: Sequence[Found[T] | Doubt], conflict: str) -> Found[T] | Doubt | None:
    """The one value that all findings agree on, counting from the last correction."""
    current: list[Found[T] | Doubt] = []
    for finding in findings:
        hit = finding.hits[0]
        if current and hit.sentence.corrects and not _offers_choice(current[-1].hits[0], hit):
            current = []
        current.append(finding)
    values = [finding for finding in current if isinstance(finding, Found)]
    if len(values) < len(current):
        return next(finding for finding in current if isinstance(finding, Doubt))
    hits = tuple(hit for finding in values for hit in finding.hits)
    if len({finding.value for finding in values}) > 1:
        return Doubt(conflict, hits)
    return Found(values[0].value, hits) if values else None


_CHOICE = pattern(
    r"\b(?:oder|alternativ\w*|ausweich\w*|ersatz\w*|notfalls|sonst|evtl|vielleicht|auch)\b"
)
_CHANGE = words(
    r"""sondern|aber|doch|stattdessen|inzwischen|diesmal|jetzt|nun|also|entschieden|gewonnen
    | moment|nein|nee|quatsch|sorry|korrektur|meinte?|äh+m?"""
)


def _offers_choice(earlier: Hit, later: Hit) -> bool:
    gap = earlier.gap(later)
    return bool(_CHOICE.search(later.before) or (gap is not None and not _CHANGE.search(gap)))
