"""Looking up a customer's side questions in the operator's terms. No model takes part."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING

from orchestrator.trip.plan import Auszug
from servers.common.clock import Clock

if TYPE_CHECKING:
    from orchestrator.knowledge.index import Hit, Index

_REOPEN_AFTER = timedelta(minutes=5)
_MAX_QUESTIONS = 8
_HITS = 8


class Terms:
    """Keeps the index open, and reads the documents again once it is five minutes old.

    A caller may give up waiting: the work goes on, and the next caller gets its result.
    """

    def __init__(self, open_index: Callable[[], "Index"], clock: Clock) -> None:
        self._open_index = open_index
        self._clock = clock
        self._opened_at = clock()
        self._opening: asyncio.Task[Index] | None = None
        self._lookup = lru_cache(maxsize=256)(_lookup)

    async def search(self, question: str) -> tuple[list[Auszug], list[str]]:
        """The best passages, and the index's remarks on how it searched."""
        index = await self._index()
        hits = await asyncio.to_thread(index.search, question, _HITS)
        return [_auszug(hit) for hit in hits], index.notes

    async def passages(self, questions: tuple[str, ...]) -> dict[str, Auszug | None]:
        """For each question, the passage that plausibly answers it."""
        return await asyncio.shield(self._lookup(await self._index(), questions[:_MAX_QUESTIONS]))

    async def _index(self) -> "Index":
        old = self._clock() - self._opened_at > _REOPEN_AFTER
        if self._opening is None or (old and self._opening.done()):
            self._opening = asyncio.create_task(asyncio.to_thread(self._open_index))
            self._opening.add_done_callback(self._opened)
        return await asyncio.shield(self._opening)

    def _opened(self, _: object) -> None:
        self._opened_at = self._clock()
        self._lookup.cache_clear()


def _lookup(index: "Index", questions: tuple[str, ...]) -> asyncio.Task[dict[str, Auszug | None]]:
    def find() -> dict[str, Auszug | None]:
        return {each: _auszug(hit) if (hit := index.passage(each)) else None for each in questions}

    return asyncio.create_task(asyncio.to_thread(find))


def _auszug(hit: "Hit") -> Auszug:
    return Auszug(text=" ".join(hit.text.split()), quelle=hit.source[:300])
