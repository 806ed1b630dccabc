"""The one record of a run, which every front end shows."""

import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import datetime
from typing import Concatenate, ParamSpec

from orchestrator.harness.events import Asked, Event
from orchestrator.harness.model import Json
from servers.common.clock import Clock, now

_P = ParamSpec("_P")


class Trace:
    """Events in their stored form: JSON objects with a `kind`, which is request, reply, call, end,
    or the caller's own.

    `events` are those of an earlier attempt at the same run. `store` makes events durable, and
    `watch` sees each one as it happens.
    """

    def __init__(
        self,
        events: Iterable[Json] = (),
        *,
        store: Callable[[Sequence[Json]], Awaitable[None]] | None = None,
        watch: Callable[[Json], None] | None = None,
        clock: Clock = now,
    ) -> None:
        self.events = list(events)
        self._stored = len(self.events)
        self._store = store
        self._watch = watch
        self._clock = clock

    def add(self, kind: str, **fields: object) -> None:
        event = {"kind": kind, "at": self._clock().isoformat(), **fields}
        self.events.append(event)
        if self._watch:
            self._watch(event)

    def take(self) -> list[Json]:
        """The events not yet stored, for a caller that stores them with something else."""
        new, self._stored = self.events[self._stored :], len(self.events)
        return new

    async def flush(self) -> None:
        if self._store and (new := self.take()):
            await self._store(new)

    def rounds(self, agent: str) -> int:
        return sum(e["kind"] == Asked.kind and e["agent"] == agent for e in self.events)


def note(
    trace: Trace, event: Callable[Concatenate[datetime, _P], Event], /, *a: _P.args, **k: _P.kwargs
) -> None:
    """Add an event of this type, with the time of now. It is no method, since those are public."""
    trace.add(**event(trace._clock(), *a, **k).stored())


def millis_since(start: float) -> int:
    return round((time.monotonic() - start) * 1000)
