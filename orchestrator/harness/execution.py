"""Carrying out a call that the policy allowed."""

from collections.abc import Iterator
from dataclasses import replace

from orchestrator.harness.agent import Tool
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
    call = replace(call, rests_on=min(stamps, default=None))
    return call if tool.level is Level.A0 else replace(call, _outcome=Proposed())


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
    said = {} if tool._assumed else {"level": tool.level}

    async def attempt(seconds: float) -> Call:
        result = await server.read(tool.name, sent, seconds, **said)
        if isinstance(result, Failure):
            return replace(call, _outcome=result)
        return project(replace(call, raw=result), tool, state, clock(), limits)

    return await retrying(attempt, limits.deadline)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
