"""A trace as the lesson shows it: each step is a proposal, a check, an execution and a result."""

import json
from collections.abc import Iterator

from orchestrator.harness import Json, Outcome
from orchestrator.harness.events import Called, Replied, pick


def steps(events: list[Json]) -> Iterator[Json]:
    """Each call, and each reply that led to none. The calls of one reply share their number."""
    for event in pick(events, Replied, Called):
        match event:
            case Called():
                proposal = {"tool": event.tool, "arguments": event.arguments}
                executed, result = event.sent is not None, event.raw
            case Replied() if event.failure or not event.calls:
                proposal, executed, result = {"answer": event.text}, False, None
            case _:
                continue
        yield {
            "step": event.round,
            **proposal,
            "executed": executed,
            "result": result,
            "error": event.failure and event.failure.reason,
        }


def lines(step: Json) -> list[str]:
    if "tool" in step:
        arguments = ", ".join(f"{key}={_json(value)}" for key, value in step["arguments"].items())
        proposal, check = f"{step['tool']}({arguments})", "Werkzeug erlaubt, Argumente gültig"
    else:
        proposal = f"Antwort {_json(step['answer'])}" if step["answer"] else "keiner"
        check = "jede Zahl stammt aus der Frage oder aus einem Ergebnis"
    if step["executed"]:
        result = step["error"] or _json(step["result"])
    elif step["error"]:
        check, result = f"abgelehnt. {step['error']}", "zählt als Fehler"
    else:
        result = "Die Antwort gilt."
    return [
        f"Vorschlag:  {proposal}",
        f"Prüfung:    {check}",
        f"Ausführung: {'über den MCP-Server kurs' if step['executed'] else 'keine'}",
        f"Ergebnis:   {result}",
    ]


def answer(outcome: Outcome) -> str:
    """The answer, or why there is none. A rejected one is never given out."""
    match outcome.ending:
        case "answered":
            return outcome.text.strip()
        case "capped":
            return "Keine Antwort: Das Schrittlimit ist erreicht."
        case _:
            return "Keine Antwort: Abbruch nach zwei Fehlern in Folge."


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
