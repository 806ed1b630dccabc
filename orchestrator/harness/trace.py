"""The one record of a run, which every front end shows."""

import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import datetime

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json, Reply, Request
from orchestrator.harness.state import Call, State
from servers.common.clock import Clock, now
from servers.common.errors import ErrorClass


class Trace:
    """Events are JSON objects with a `kind`: request, reply, call, end, or the caller's own.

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
        return sum(e["kind"] == "request" and e["agent"] == agent for e in self.events)


def request_fields(request: Request, state: State) -> Json:
    stamps = [fact.as_of for fact in state.facts() if fact.as_of]
    return {
        "messages": request.messages,
        "tools": [vars(tool) for tool in request.tools],
        "tool_choice": request.tool_choice if request.tools else None,
        "response_schema": request.response_schema,
        "oldest_fact": _iso(min(stamps, default=None)),
    }


def reply_fields(reply: Reply, failure: Failure | None) -> Json:
    return vars(reply) | {"calls": [vars(call) for call in reply.calls]} | failure_fields(failure)


def call_fields(call: Call) -> Json:
    return {
        "tool": call.tool,
        "round": call.round,
        "chosen_by": call.chosen_by,
        "arguments": call.arguments,
        "sent": call.sent,
        "proposed": call.proposed,
        "raw": call.raw,
        "seen": call.seen,
        "withheld": [failure_fields(failure) for failure in call.withheld],
        **failure_fields(call.failure),
    }


def failure_fields(failure: Failure | None) -> Json:
    return {"error": failure and failure.error.value, "reason": failure and failure.reason}


def failure_in(event: Json) -> Failure | None:
    return Failure(ErrorClass(event["error"]), event["reason"]) if event.get("error") else None


def millis_since(start: float) -> int:
    return round((time.monotonic() - start) * 1000)


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
