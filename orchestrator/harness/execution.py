"""Carrying out a call that the policy allowed. This is the only layer that retries."""

import time
from collections.abc import Iterator
from dataclasses import replace

from tenacity import AsyncRetrying, retry_if_result, stop_after_attempt, stop_before_delay
from tenacity import wait_random_exponential as jitter

from orchestrator.harness.agent import Tool
from orchestrator.harness.errors import Failure
from orchestrator.harness.limits import Limits
from orchestrator.harness.projection import project
from orchestrator.harness.state import Call, Fact, State
from servers.common.clock import Clock
from servers.common.errors import ErrorClass
from servers.common.levels import Level

_ATTEMPTS = 3


def prepare(call: Call, tool: Tool, state: State) -> Call:
    """Note what the call rests on. An A2 call ends here, as a proposal (2.6-06)."""
    named = set(_strings(call.arguments))
    stamps = [f.as_of for f in state.facts() if f.as_of and f.shown.get("id") in named]
    call = replace(call, rests_on=min(stamps, default=None))
    if tool.level is Level.A0:
        return call
    return replace(call, proposed=True, facts=(Fact({"status": "wartet auf Freigabe"}),))


async def execute(
    call: Call, tool: Tool, state: State, clock: Clock, limits: Limits
) -> tuple[Call, int]:
    """The finished call, and how often it was sent."""
    sent = tool.bind(call.arguments, state)
    call = prepare(replace(call, sent=sent), tool, state)
    if call.proposed:
        return call, 0
    if (server := tool.server) is None:
        raise ValueError(f"the A0 tool {tool.name} needs a server")
    due = time.monotonic() + limits.deadline
    attempts = 0

    async def attempt() -> Call:
        nonlocal attempts
        attempts += 1
        result = await server.read(tool.name, sent, due - time.monotonic())
        if isinstance(result, Failure):
            return replace(call, failure=result)
        return project(replace(call, raw=result), tool, state, clock(), limits)

    # An attempt that starts in the second half of the deadline would only be cut off.
    done: Call = await AsyncRetrying(
        retry=retry_if_result(_transient),
        stop=stop_after_attempt(_ATTEMPTS) | stop_before_delay(limits.deadline / 2),
        wait=jitter(multiplier=0.1, max=0.2),
        retry_error_callback=lambda last: last.outcome and last.outcome.result(),
    )(attempt)
    return done, attempts


def _transient(call: Call) -> bool:
    return call.failure is not None and call.failure.error is ErrorClass.TRANSIENT


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
