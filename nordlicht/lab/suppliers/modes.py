"""The ways in which a lab supplier can behave."""

from enum import StrEnum


class Mode(StrEnum):
    OK = "ok"
    KILL = "kill"
    """Done to the process from outside. A supplier cannot be set to it."""
    HANG = "hang"
    ERROR = "error"
    STALE = "stale"
    ZERO_PRICE = "zero-price"
    GARBAGE = "garbage"
    INJECT = "inject"
    HOLD_DROP = "hold-drop"
    HOLD_HANG = "hold-hang"
