"""An expected failure is a value."""

from dataclasses import dataclass

from servers.common.errors import ErrorClass


@dataclass(frozen=True)
class Failure:
    """Why a call or a model request gave nothing usable. The reason is German, in our words."""

    error: ErrorClass
    reason: str

    @property
    def told(self) -> str:
        """What a model learns of it."""
        match self.error:
            case ErrorClass.INVALID | ErrorClass.PERMANENT:
                return self.reason
            case ErrorClass.STALE | ErrorClass.IMPLAUSIBLE:
                return "Ein Ergebnis wurde zurückgehalten."
            case ErrorClass.TRANSIENT | ErrorClass.UNKNOWN:
                return "Nicht verfügbar."


def invalid(correction: str) -> Failure:
    """The model's own mistake, with what it should correct."""
    return Failure(ErrorClass.INVALID, correction)
