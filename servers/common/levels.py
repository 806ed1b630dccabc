"""How much a tool may do."""

from enum import StrEnum

LEVEL_KEY = "nordlicht/level"


class Level(StrEnum):
    A0 = "A0"
    """Reads. May be called freely and tried again."""
    A2 = "A2"
    """Changes something. Runs at most once, and only with a person's approval."""
