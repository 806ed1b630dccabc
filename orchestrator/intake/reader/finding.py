"""What a part of a message says about one field: a value, perhaps with rivals, or none."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from orchestrator.intake.reader.sentences import Hit
from orchestrator.intake.reader.spelling import pattern

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_MAX_RIVALS = 8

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
    | ist~(?:\w+~){0,4}(?:zu~(?:weit|teuer|groß|voll)|vom~tisch|raus|falsch|belegt|ausgebucht)
    | kennen~wir~(?!(?:\w+~){0,2}(?:nicht|nur|kaum))
    | entfällt|scheidet|ausgeschlossen|gestrichen|verworfen|abgewählt|(?:\w+~){2}abgehakt"""
)


@dataclass(frozen=True)
class Found(Generic[T_co]):
    value: T_co
    hits: tuple[Hit, ...] = ()
    rivals: tuple["Found[T_co]", ...] = ()
    """Other readings. Any rival puts the value in doubt, even one that only repeats it."""


@dataclass(frozen=True)
class Missing:
    """The text speaks of the field, but only the customer can settle it."""

    reason: str
    """A sentence to the customer, in our words only."""
    hits: tuple[Hit, ...] = ()


Findings = dict[str, Found[Any] | Missing | None]
"""By the name of the field. `termin` stands for both days, and `personen` for both ends."""


def rejected(hit: Hit) -> bool:
    """Whether the words name what is not wanted: „statt Sylt“, „der 3. Mai klappt nicht“."""
    replaced = hit.before.endswith(("von ", "vom ")) and _REPLACED.match(hit.after)
    after = _REJECTED_AFTER.match(hit.tail.lstrip(" )"))
    return bool(replaced or after or _REJECTED_BEFORE.search(hit.before))


def against(found: Found[T], others: Iterable[Found[T]]) -> Found[T]:
    """The reading, in doubt if any of the others differs."""
    differing = (other for other in others if other.value != found.value)
    return replace(found, rivals=(*found.rivals, *differing)[:_MAX_RIVALS])


def unsure(found: Found[T]) -> Found[T]:
    """The reading, in doubt although no other suggests itself."""
    return replace(found, rivals=found.rivals or (found,))


def latest(readings: list[Found[T]]) -> Found[T]:
    """The last reading that is a correction, or else the first."""
    return next((r for r in reversed(readings) if r.hits[0].sentence.corrects), readings[0])
