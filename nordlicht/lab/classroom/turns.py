"""Whose turn it is. A killed process is dead for everyone, so kills cannot be kept apart."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import groupby


@dataclass(frozen=True, eq=False)
class Place:
    who: str
    what: str
    dead: frozenset[str] | None
    """The processes that must be dead for it, and no others. None if it changes that itself."""
    begun: asyncio.Event = field(default_factory=asyncio.Event)

    def goes_with(self, other: "Place") -> bool:
        return self is other or (self.dead is not None and self.dead == other.dead)


class Turns:
    """Those who need the same processes dead share a turn, at most `width` of them at a time.

    A turn that has begun takes in nobody while others wait, so everyone's turn comes.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        self._places: list[Place] = []

    @property
    def queue(self) -> list[list[Place]]:
        """Those who are at work, and then each turn that waits."""
        turns = groupby(self._places, lambda place: (place.begun.is_set(), place.dead))
        return [list(places) for _, places in turns]

    @asynccontextmanager
    async def take(self, place: Place) -> AsyncIterator[None]:
        self._places.insert(self._position(place), place)
        try:
            self._admit()
            await place.begun.wait()
            yield
        finally:
            self._places.remove(place)
            self._admit()

    def _position(self, new: Place) -> int:
        places = self._places
        if new.dead is None:  # a teacher's switch takes a moment, and a class is watching
            return sum(place.begun.is_set() or place.dead is None for place in places)
        current = next((n for n, each in enumerate(places) if not each.goes_with(places[0])), None)
        alike = [n for n, each in enumerate(places) if each.goes_with(new)]
        return alike[-1] + 1 if alike and current and alike[-1] >= current else len(places)

    def _admit(self) -> None:
        for place in self._places[: self._width]:
            if not place.goes_with(self._places[0]):
                return
            place.begun.set()
