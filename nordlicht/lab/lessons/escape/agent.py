"""The `escape` agent. Its tools are A2, so its calls are proposals, which make up a plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jsonschema import Draft202012Validator

from nordlicht.lab.lessons.escape.room import THINGS, TOOLS, Einsatz
from orchestrator.harness import (
    Agent,
    Failure,
    Harness,
    Json,
    Limits,
    Model,
    Reply,
    State,
    Tool,
    closed,
    invalid,
    one_of,
)
from orchestrator.harness.events import failures
from servers.common.levels import Level

_PROMPT = Path(__file__).with_name("prompt.md").read_text("utf-8").strip()
# The harness drops calls past its limit, and a plan must be judged whole.
_LIMITS = Limits(calls_per_reply=200)


@dataclass(frozen=True)
class Step:
    tool: str
    ziel: str

    def __str__(self) -> str:
        return f"{self.tool} → {self.ziel}"


Plan = tuple[Step, ...]


async def propose(model: Model, drawn: Sequence[str], failed: Sequence[Plan]) -> Plan | str:
    """A plan that uses only drawn tools and has not failed yet, or why there is none."""
    schemas = {name: schema for name in drawn if (schema := _schema(name, failed, model.capable))}
    if not schemas:
        return "Mit diesen Werkzeugen ist alles versucht."

    def check(reply: Reply, _: State) -> Failure | None:
        # The harness would refuse a bad call alone. What is left of a plan is not that plan.
        for call in reply.calls:
            if call.name not in schemas:
                return invalid(f"Du hast nur diese Werkzeuge: {', '.join(schemas)}.")
            if not Draft202012Validator(schemas[call.name]).is_valid(call.arguments):
                return invalid("Jeder Aufruf braucht genau ein „ziel“, das sein Schema erlaubt.")
        plan = _plan((call.name, call.arguments or {}) for call in reply.calls)
        if spelled(plan).casefold() in (spelled(each).casefold() for each in failed):
            return invalid("Dieser Plan ist schon gescheitert. Schlage einen anderen vor.")
        return None

    tools = [Tool(name, TOOLS[name], schema, level=Level.A2) for name, schema in schemas.items()]
    agent = Agent("escape", _PROMPT, tools, lambda s: None if s.proposals else "required", check)
    task = [f"Im Raum siehst du: {', '.join(THINGS)}."]
    task += [f"Gescheitert: {spelled(plan)}" for plan in failed]
    harness = Harness(model, limits=_LIMITS)
    if proposals := (await harness.run(agent, "\n".join(task))).state.proposals:
        return _plan((call.tool, call.arguments) for call in proposals)
    reason = failures(harness.trace.events)[-1].reason
    return f"Das Modell hat keinen gültigen Plan geliefert. Zuletzt hieß es: {reason}"


def spelled(plan: Plan) -> str:
    return ", ".join(map(str, plan))


def _schema(tool: str, failed: Sequence[Plan], capable: bool) -> Json | None:
    """A small model would repeat itself, so it loses the first step of each plan that failed."""
    if capable:
        return Einsatz.model_json_schema()
    tried = {plan[0] for plan in failed}
    things = [thing for thing in THINGS if Step(tool, thing) not in tried]
    return closed(ziel=one_of(things)) if things else None


def _plan(calls: Iterable[tuple[str, Json]]) -> Plan:
    """A tool that is used twice counts once."""
    steps: dict[str, Step] = {}
    for tool, arguments in calls:
        steps.setdefault(tool, Step(tool, " ".join(arguments["ziel"].split())))
    return tuple(steps.values())
