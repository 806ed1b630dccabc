"""The closed set of error classes, and the two exceptions that are not bugs."""

from enum import StrEnum

ERROR_KEY = "nordlicht/error"


class ErrorClass(StrEnum):
    INVALID = "invalid"
    TRANSIENT = "transient"
    PERMANENT = "permanent"
    STALE = "stale"
    IMPLAUSIBLE = "implausible"
    UNKNOWN = "unknown"


class ToolError(Exception):
    """A tool's expected failure. The message is in our words, never a supplier's.

    An A2 tool raises `UNKNOWN` if its change may have happened. Any other class is its
    promise that nothing changed.
    """

    def __init__(self, error: ErrorClass, message: str) -> None:
        super().__init__(message)
        self.error = error


class InputError(Exception):
    """Something that a user gave us cannot be used. The message names the cause."""
