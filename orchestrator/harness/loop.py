"""The one loop that runs every agent."""

import asyncio
import logging
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from orchestrator.harness import policy
from orchestrator.harness.agent import Agent
from orchestrator.harness.errors import Failure
from orchestrator.harness.events import Asked, Called, Ended, Ending, Replied
from orchestrator.harness.execution import execute
from orchestrator.harness.history import History
from orchestrator.harness.limits import Limits
from orchestrator.harness.model import Json, Model, Reply, Request, ToolCall, ToolSpec
from orchestrator.harness.spans import mark, span
from orchestrator.harness.state import Call, State
from orchestrator.harness.trace import Trace, millis_since, note
from servers.common.clock import Clock, now
from servers.common.errors import ErrorClass

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    text: str
    """The accepted answer; empty unless the ending is `answered`."""
    state: State


class Harness:
    """Runs agents for one run. An agent that is run again keeps its rounds and its history."""

    def __init__(
        self,
        model: Model,
        trace: Trace | None = None,
        limits: Limits | None = None,
        clock: Clock = now,
    ) -> None:
        self.model = model
        self.trace = trace or Trace(clock=clock)
        self.limits = limits or Limits()
        self.clock = clock
        self._histories: dict[str, History] = {}

    async def run(self, agent: Agent, task: str | Callable[[], str]) -> Outcome:
        """A task that quotes results is given as a function, and is written anew each round."""
        with span("invoke_agent", agent.name):
            ending, text = await self._loop(agent, task if callable(task) else lambda: task)
        self._history(agent).close()
        note(self.trace, Ended, agent=agent.name, ending=ending)
        return Outcome(ending, text, self.state(agent))

    async def _loop(self, agent: Agent, task: Callable[[], str]) -> tuple[Ending, str]:
        history = self._history(agent)
        while not history.aborted:
            state = history.state(self.clock())
            if (choice := agent.steer(state)) is None:
                return "done", ""
            if state.rounds_left <= 0:  # 2.6-03
                return "capped", ""
            request = Request(
                agent.name,
                history.messages(agent, task(), state),
                policy.offer(agent, state, choice),
                choice,
                agent.response_schema,
                agent.text_schema(state),
                self._fresh_for(agent, state),
            )
            reply = await self._round(agent, request, state)
            if isinstance(reply, Failure):
                history.reject(reply)
            elif reply.calls:
                chosen_by = "model" if choice in ("auto", "required") else "forced"
                await self._calls(agent, reply.calls, request.tools, state, chosen_by)
            else:
                history.count(None)
                return "answered", reply.text
        return "aborted", ""

    async def call(
        self, agent: Agent, calls: Sequence[ToolCall], chosen_by: Literal["code", "clerk"]
    ) -> State:
        """Make calls in the model's place, under the same policy. This uses no round."""
        state = self.state(agent)
        await self._calls(agent, calls, policy.offer(agent, state, "auto"), state, chosen_by)
        return self.state(agent)

    def state(self, agent: Agent) -> State:
        """What the agent knows that is still fresh."""
        return self._history(agent).state(self.clock())

    def _history(self, agent: Agent) -> History:
        if agent.name not in self._histories:
            self._histories[agent.name] = History(agent, self.trace, self.limits)
        return self._histories[agent.name]

    def _fresh_for(self, agent: Agent, state: State) -> float | None:
        """Of all agents' facts, since a task may quote another agent's."""
        now = self.clock()
        others = (each.state(now) for name, each in self._histories.items() if name != agent.name)
        stamps = [fact.as_of for each in (state, *others) for fact in each.facts() if fact.as_of]
        return self.limits.max_age - (now - min(stamps)).total_seconds() if stamps else None

    async def _round(self, agent: Agent, request: Request, state: State) -> Reply | Failure:
        history = self._history(agent)
        history.rounds += 1
        where: Json = {"agent": agent.name, "round": history.rounds}
        note(
            self.trace,
            Asked,
            **where,
            model=self.model.label,
            messages=request.messages,
            tools=request.tools,
            tool_choice=request.tool_choice if request.tools else None,
            response_schema=request.response_schema,
            oldest_fact=min((fact.as_of for fact in state.facts() if fact.as_of), default=None),
            examples=len(agent.examples),
        )
        await self.trace.flush()  # the round is spent even if this process dies now
        start = time.monotonic()
        with span("chat", self.model.label) as current:
            answer = await self._complete(request)
            failure: Failure | None
            if isinstance(answer, Failure):
                reply, failure = Reply(), answer
            else:
                reply = policy.tidy(answer, request.tools, self.limits)
                failure = policy.refuse_reply(reply, request) or agent.check(reply, state)
            current.set_attribute("gen_ai.provider.name", re.split("[: ]", self.model.label)[0])
            current.set_attribute("gen_ai.usage.input_tokens", reply.input_tokens)
            current.set_attribute("gen_ai.usage.output_tokens", reply.output_tokens)
            mark(current, failure)
        note(self.trace, Replied, **where, **vars(reply), failure=failure, ms=millis_since(start))
        return failure or reply

    async def _complete(self, request: Request) -> Reply | Failure:
        try:
            return await self.model.complete(request)
        except Exception:
            _log.exception("the model crashed")
            return Failure(ErrorClass.PERMANENT, "Das Modell ist abgestürzt.")

    async def _calls(
        self,
        agent: Agent,
        proposed: Sequence[ToolCall],
        offered: Sequence[ToolSpec],
        state: State,
        chosen_by: str,
    ) -> None:
        """All calls of a reply finish, and are then counted in the model's order."""
        history = self._history(agent)
        tools = {tool.name: tool for tool in agent.tools}

        async def one(each: ToolCall) -> tuple[Call, Json]:
            call = Call(each.name, each.arguments or {}, history.rounds, chosen_by)
            start, attempts = time.monotonic(), 0
            if refusal := policy.refuse_call(each, offered):
                call = call._with(refusal)
            else:
                with span("execute_tool", call.tool) as current:
                    tool = tools[call.tool]
                    call, attempts = await execute(call, tool, state, self.clock, self.limits)
                    mark(current, call.failure)
            return call, {"attempts": attempts, "ms": millis_since(start)}

        for call, effort in await asyncio.gather(*map(one, proposed)):
            history.add(call)
            note(
                self.trace,
                Called,
                agent=agent.name,
                tool=call.tool,
                round=call.round,
                chosen_by=call.chosen_by,
                arguments=call.arguments,
                sent=call.sent,
                proposed=call.proposed,
                raw=call.raw,
                seen=call.seen,
                withheld=call.withheld,
                failure=call.failure,
                **effort,
                errors=history.errors,
            )
