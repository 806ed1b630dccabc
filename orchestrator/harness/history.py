"""One agent's memory within a run: its rounds, its calls and its errors."""

import json
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from orchestrator.harness.agent import Agent
from orchestrator.harness.errors import Failure
from orchestrator.harness.events import Asked, Called, Ended, Event, Replied, pick
from orchestrator.harness.execution import prepare
from orchestrator.harness.guards.freshness import doubt
from orchestrator.harness.limits import Limits
from orchestrator.harness.model import Json
from orchestrator.harness.projection import project
from orchestrator.harness.state import Answered, Call, Expired, State
from orchestrator.harness.trace import Trace
from servers.common.errors import ErrorClass

_BY_MODEL = ("model", "forced")


class History:
    """It starts from the trace, so a restarted run carries on where the last one died."""

    def __init__(self, agent: Agent, trace: Trace, limits: Limits) -> None:
        self._limits = limits
        self._calls: list[Call] = []
        self._corrections: dict[int, str] = {}
        self.rounds = 0
        self.errors = 0
        self.aborted = False
        own = (each for each in trace.events if each.get("agent") == agent.name)
        for event in pick(own, Asked, Replied, Called, Ended):
            self._restore(event, agent)

    def add(self, call: Call) -> None:
        self._calls.append(call)
        if call.chosen_by in _BY_MODEL:
            self.count(call.failure)

    def reject(self, failure: Failure) -> None:
        """The round's reply was unusable as a whole, or there was none."""
        if failure.error is ErrorClass.INVALID:
            self._corrections[self.rounds] = failure.told
        self.count(failure)

    def close(self) -> None:
        """The task has ended. What was wrong with an answer to it would only mislead the next."""
        self._corrections.clear()

    def count(self, failure: Failure | None) -> None:
        """The abort rule. A success resets the count, but does not undo an abort."""
        self.errors = self.errors + 1 if failure else 0
        self.aborted |= self.errors >= self._limits.errors

    def state(self, now: datetime) -> State:
        calls = tuple(_aged(call, now, self._limits) for call in self._calls)
        return State(calls, self._limits.rounds - self.rounds)

    def messages(self, agent: Agent, task: str, state: State) -> list[Json]:
        """The prompt, built afresh each round. No word of the model's own is played back."""
        shown = (
            turn
            for pair in agent.examples
            for turn in zip(("user", "assistant"), pair, strict=True)
        )
        turns = [("system", agent.prompt), *shown, ("user", task)]
        messages: list[Json] = [{"role": role, "content": content} for role, content in turns]
        live = [pair for pair in enumerate(state.calls) if not pair[1].expired]
        by_round = {number: list(calls) for number, calls in groupby(live, lambda c: c[1].round)}
        for number in range(self.rounds + 1):
            if number in self._corrections:
                messages.append({"role": "assistant", "content": "(verworfen)"})
                messages.append({"role": "user", "content": self._corrections[number]})
            if number in by_round:
                messages += _exchange(agent, by_round[number])
        return messages

    def _restore(self, event: Event, agent: Agent) -> None:
        match event:
            case Asked():
                self.rounds += 1
            case Ended():
                self.close()
            case Replied(failure=Failure() as failure):
                self.reject(failure)
            case Replied(calls=[]):
                self.count(None)
            case Called():
                self.add(self._call(event, agent))

    def _call(self, event: Called, agent: Agent) -> Call:
        call = Call(
            event.tool,
            event.arguments,
            event.round,
            event.chosen_by,
            event.sent,
            event.raw,
            failure=event.failure,
        )
        tool = next((tool for tool in agent.tools if tool.name == call.tool), None)
        if not tool or call.sent is None:
            return call
        known = self.state(event.at)
        if call.chosen_by in _BY_MODEL:  # the calls of one reply ran side by side
            known = replace(known, calls=tuple(c for c in known.calls if c.round < call.round))
        call = prepare(call, tool, known)
        return call if call.raw is None else project(call, tool, known, event.at, self._limits)


def _aged(call: Call, now: datetime, limits: Limits) -> Call:
    """The call without what has expired since it arrived (2.6-05)."""
    stamps = {call.rests_on, *(fact.as_of for fact in call.facts)}
    doubts = {stamp: why for stamp in stamps if stamp and (why := doubt(stamp, now, limits))}
    if not doubts:
        return call
    facts = tuple(f for f in call.facts if f.as_of not in doubts and call.rests_on not in doubts)
    withheld = (*call.withheld, *dict.fromkeys(doubts.values()))
    outcome = Answered(facts) if facts else Expired(call._outcome)
    return call._with(outcome, withheld=withheld)


def _exchange(agent: Agent, calls: list[tuple[int, Call]]) -> list[Json]:
    """Endpoints choke on malformed calls in the history, so a refused one is replayed bare."""
    known = {tool.name for tool in agent.tools}
    asked, answers = [], []
    for number, call in calls:
        call_id = f"call{number:05}"  # nine letters and digits, which is all that some accept
        function = {
            "name": call.tool if call.tool in known else "unbekannt",
            "arguments": _compact({} if call.sent is None else call.arguments),
        }
        asked.append({"id": call_id, "type": "function", "function": function})
        answers.append({"role": "tool", "tool_call_id": call_id, "content": _compact(call.seen)})
    return [{"role": "assistant", "content": None, "tool_calls": asked}, *answers]


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
