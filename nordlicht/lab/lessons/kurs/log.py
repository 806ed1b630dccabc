"""A trace as the lesson shows it: each step is a proposal, a check, an execution and a result."""

import json

from orchestrator.harness import Json, Outcome


def step(event: Json) -> Json | None:
    """One call, or one reply that led to none. The calls of one reply share their number."""
    if event["kind"] == "call":
        proposal = {"tool": event["tool"], "arguments": event["arguments"]}
        executed = event["sent"] is not None
    elif event["kind"] == "reply" and (event["error"] or not event["calls"]):
        proposal, executed = {"answer": event["text"]}, False
    else:
        return None
    return {
        "step": event["round"],
        **proposal,
        "executed": executed,
        "result": event.get("raw"),
        "error": event["reason"],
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
