"""The `kurs` agent: three tools, and no figure in the answer that the model made up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nordlicht.lab.lessons.kurs.choices import NOT_FOUND, Choices, fitting
from nordlicht.lab.lessons.kurs.figures import german, ungrounded
from nordlicht.lab.lessons.kurs.question import read
from nordlicht.lab.lessons.kurs.tools import tools
from orchestrator.harness import (
    Agent,
    Failure,
    Harness,
    Limits,
    McpServer,
    Model,
    Outcome,
    Reply,
    State,
    Tool,
    Trace,
    invalid,
)
from orchestrator.knowledge.index import Index
from servers.common.tools import ServedTool, build_server

_PROMPT = Path(__file__).with_name("prompt.md").read_text("utf-8").strip()
_DEADLINE = 1800  # The first search may have to download the embedding model.


async def ask(
    question: str,
    model: Model,
    index: Callable[[], Index],
    steps: int = 6,
    trace: Trace | None = None,
) -> Outcome:
    """A step is one model request, so the answer takes one too."""

    def check(reply: Reply, state: State) -> Failure | None:
        if reply.calls:
            return None
        if not reply.text.strip():
            return invalid("Rufe ein Werkzeug auf oder antworte in einem Satz.")
        if figure := ungrounded(reply.text, [question, *_results(state)]):
            return invalid(f"„{figure[:40]}“ steht weder in der Frage noch in einem Ergebnis.")
        return None

    served = tools(index)
    async with McpServer(build_server("kurs", served)) as server:
        agent = _free(served, server) if model.capable else _guided(served, server, question)
        # A small model makes one call a step, since its next choices depend on the result.
        calls = Limits().calls_per_reply if model.capable else 1
        limits = Limits(rounds=steps, deadline=_DEADLINE, calls_per_reply=calls)
        return await Harness(model, trace, limits).run(replace(agent, check=check), question)


def _free(served: Sequence[ServedTool], server: McpServer) -> Agent:
    """A capable model gets the server's own schemas, and answers in its own words."""
    offered = [Tool(t.name, t.description, t.takes.model_json_schema(), server) for t in served]
    return Agent("kurs", f"{_PROMPT} Fehlt eine Angabe darin, schreibe: {NOT_FOUND}", offered)


def _guided(served: Sequence[ServedTool], server: McpServer, question: str) -> Agent:
    choices = Choices(read(question))
    schemas = {"addiere": choices.addiere, "note": choices.note, "suche": choices.suche}
    offered = [
        Tool(t.name, t.description, schemas[t.name], server, project=fitting) for t in served
    ]
    return Agent("kurs", _PROMPT, offered, choices.steer, text_schema=choices.answer)


def _results(state: State) -> Iterator[str]:
    """A call's arguments are the model's own, so they prove nothing."""
    for fact in state.facts():
        for value in fact.shown.get("abschnitte", fact.shown.values()):
            text = value["text"] if isinstance(value, dict) else value
            yield text if isinstance(text, str) else german(text)
