"""Carrying out a call that the policy allowed."""

from collections.abc import Iterator

from orchestrator.harness.agent import Tool
from orchestrator.harness.client import said_a0
from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.sending import retrying
from orchestrator.harness.limits import Limits
from orchestrator.harness.projection import project
from orchestrator.harness.state import Call, Proposed, State
from servers.common.clock import Clock
from servers.common.levels import Level


def prepare(call: Call, tool: Tool, state: State) -> Call:
    """Note what the call rests on. An A2 call ends here, as a proposal (2.6-06)."""
    named = set(_strings(call.arguments))
    stamps = [f.as_of for f in state.facts() if f.as_of and f.shown.get("id") in named]
    outcome = None if tool.level is Level.A0 else Proposed()
    return call._with(outcome, rests_on=min(stamps, default=None))


async def execute(
    call: Call, tool: Tool, state: State, clock: Clock, limits: Limits
) -> tuple[Call, int]:
    """The finished call, and how often it was sent."""
    sent = tool.bind(call.arguments, state)
    call = prepare(call._with(sent=sent), tool, state)
    if call.proposed:
        return call, 0
    if (server := tool.server) is None:
        raise ValueError(f"the A0 tool {tool.name} needs a server")
    said_a0.set(not tool._assumed)  # each call has a task, and so a context, of its own

    async def attempt(seconds: float) -> Call:
        result = await server.read(tool.name, sent, seconds)
        if isinstance(result, Failure):
            return call._with(result)
        return project(call._with(raw=result), tool, state, clock(), limits)

    return await retrying(attempt, limits.deadline)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
