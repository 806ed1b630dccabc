"""Showing a trace in the terminal, step by step."""

import json
from collections.abc import Callable

from nordlicht.terminal import say, tell
from orchestrator.desk import narration
from orchestrator.harness import Json

ACTIONS = {"hold": "vorreservieren", "adjust": "anpassen", "release": "lösen"}
# Lookups that code makes for itself. No model sees them.
_OWN_LOOKUPS = {"katalog": "Programm zu den Anliegen", "nachpruefung": "Erneute Prüfung"}


def approval_status(kind: str, status: str) -> str:
    return "angepasst" if (kind, status) == ("adjust", "held") else narration.APPROVALS[status]


def watcher(show: Callable[[Json, Json], None]) -> Callable[[Json], None]:
    """A reply is read beside the request that it answers, so that one is remembered."""
    request: Json = {}

    def watch(event: Json) -> None:
        nonlocal request
        request = event if event["kind"] == "request" else request
        show(event, request)

    return watch


def step(event: Json, request: Json, write: Callable[[str, str], None] = tell) -> None:
    """A few lines that say what happened, and who decided it."""
    trouble = "red" if event.get("error") else ""
    match event["kind"]:
        case "read":
            write(f"Gelesen [Code]: {_pairs(event['anfrage'])}", "")
        case "found":
            write(f"Nach dem Wortlaut [Code]: {narration.requests(event)}", "")
        case "plan" if event["plan"].get("anliegen"):
            write(f"Plan [Code]: {narration.requests(event)}", "")
        case "vereinbart":
            write("Der vereinbarte Preis bleibt stehen [Code]", "")
        case "request":
            choice = narration.tool_choice(event)
            write(f"{event['agent']}, Runde {event['round']} ({choice})", "bold")
        case "reply" if event["error"]:
            write(f"  ✗ {narration.failure(event)}", trouble)
        case "reply" if answers := narration.answers(request, event):
            for question, answer, confidence in answers:
                sure = f", Sicherheit {confidence}" * bool(confidence)
                write(f"  {question} → {answer} [Modell{sure}]", "")
        case "reply" if not event["calls"]:
            write(f"  Antwort [Modell]: {' '.join(event['text'].split())[:200]}", "")
        case "call" if event["agent"] in _OWN_LOOKUPS:
            write(f"{_OWN_LOOKUPS[event['agent']]}: {event['tool']} [Code]", "cyan")
            outcome = narration.failure(event) if trouble else "gelesen, für kein Modell"
            write(f"    {'✗' if trouble else '✓'} {outcome}", trouble)
        case "call":
            who = narration.CHOSEN_BY[event["chosen_by"]]
            write(f"  {event['tool']}({_pairs(event['arguments'])[:200]}) [{who}]", "cyan")
            write(f"    {'✗' if trouble else '✓'} {narration.result(event)}", trouble)
        case "end" if event["ending"] in ("aborted", "capped"):
            write(f"{event['agent']} {narration.ENDINGS[event['ending']]} [Code]", "red")
        case "approval":
            what = f"{event['position']} {ACTIONS[event['action']]}"
            status = approval_status(event["action"], event["status"])
            who = event["decided_by"] or event["created_by"]
            write(f"Freigabe {event['id']} ({what}): {status} [{who}]", "bold")


def details(event: Json, request: Json) -> None:
    """The step, and for a call the raw result beside what the model saw."""
    step(event, request, say)
    if event["kind"] == "reply":
        tokens = f"{event['input_tokens']} + {event['output_tokens']} Token"
        say(f"  {tokens}, {event['ms']} ms", "dim")
    if event["kind"] != "call":
        return
    klasse = narration.ERRORS.get(event["error"], "Erfolg")
    effort = f"{event['attempts']}× gesendet, {event['ms']} ms, Fehler in Folge: {event['errors']}"
    say(f"    Klasse: {klasse} ({effort})", "dim")
    if event["agent"] in _OWN_LOOKUPS:
        event = event | {"seen": None}
    for label, key in (("Gesendet", "sent"), ("Roh", "raw"), ("Das Modell sah", "seen")):
        value = "nichts" if event[key] is None else json.dumps(event[key], ensure_ascii=False)
        say(f"    {label}: {value}", "" if key == "seen" else "dim")
    for withheld in dict.fromkeys(map(narration.failure, event["withheld"])):
        say(f"    Zurückgehalten, {withheld}", "yellow")


def _pairs(values: Json) -> str:
    return ", ".join(f"{name}={'?' if value is None else value}" for name, value in values.items())
