"""How far a learner has come with each exercise."""

from collections.abc import Iterable
from dataclasses import dataclass

from nordlicht.lab.classroom.register import Attempt
from nordlicht.lab.exercises.catalogue import EXERCISES


@dataclass(frozen=True)
class Mark:
    attempt: Attempt
    """The one to look at."""
    label: str
    tone: str

    @property
    def graded(self) -> bool:
        return self.attempt.outcome in ("right", "wrong")


def marks(attempts: Iterable[Attempt]) -> dict[str, Mark]:
    """Of one learner's attempts, oldest first. An exercise that was never started has no mark."""
    by_exercise: dict[str, list[Attempt]] = {}
    for attempt in attempts:
        if attempt.exercise in EXERCISES:
            by_exercise.setdefault(attempt.exercise, []).append(attempt)
    return {name: _mark(each) for name, each in by_exercise.items()}


def _mark(attempts: list[Attempt]) -> Mark:
    """The first verdict stays in view, since the result page has told the answer."""
    last = attempts[-1]
    graded = [each for each in attempts if each.outcome in ("right", "wrong")]
    right = next((each for each in graded if each.outcome == "right"), None)
    if right and right is graded[0]:
        return Mark(right, "richtig", "ok")
    if right:
        return Mark(right, f"im {graded.index(right) + 1}. Versuch", "plain")
    if graded:
        return Mark(graded[-1], "falsch", "warn")
    if last.outcome is None:
        return Mark(last, "läuft", "busy")
    return Mark(last, "abgebrochen" if last.outcome == "interrupted" else "ohne Wertung", "plain")
