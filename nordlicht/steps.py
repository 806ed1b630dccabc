"""Showing a trace in the terminal, step by step."""

import json
from collections.abc import Callable

from nordlicht.terminal import say, tell
from orchestrator.desk import narration
from orchestrator.desk.events import Moved, event_of
from orchestrator.harness import Failure, Json
from orchestrator.harness.events import Asked, Called, Ended, Event, Replied
from orchestrator.team.events import Agreed, Found, Planned, Read

# Lookups that code makes for itself. No model sees them.
_OWN_LOOKUPS = {"katalog": "Programm zu den Anliegen", "nachpruefung": "Erneute Prüfung"}


def watcher(show: Callable[[Event, Asked | None], None]) -> Callable[[Json], None]:
    """A reply is read beside the request that it answers, so that one is remembered."""
    request: Asked | None = None

    def watch(stored: Json) -> None:
        nonlocal request
        event = event_of(stored)
        request = event if isinstance(event, Asked) else request
        show(event, request)

    return watch


def step(event: Event, request: Asked | None, write: Callable[[str, str], None] = tell) -> None:
    """A few lines that say what happened, and who decided it."""
    match event:
        case Read():
            write(f"Gelesen [Code]: {_pairs(event.anfrage)}", "")
        case Found():
            write(f"Nach dem Wortlaut [Code]: {narration.requests(event)}", "")
        case Planned() if event.plan.get("anliegen"):
            write(f"Plan [Code]: {narration.requests(event)}", "")
        case Agreed():
            write("Der vereinbarte Preis bleibt stehen [Code]", "")
        case Asked():
            write(f"{event.agent}, Runde {event.round} ({narration.tool_choice(event)})", "bold")
        case Replied(failure=Failure() as failure):
            write(f"  ✗ {narration.failure(failure)}", "red")
        case Replied() if request and (answers := narration.answers(request, event)):
            for question, answer, confidence in answers:
                sure = f", Sicherheit {confidence}" * bool(confidence)
                write(f"  {question} → {answer} [Modell{sure}]", "")
        case Replied(calls=[]):
            write(f"  Antwort [Modell]: {' '.join(event.text.split())[:200]}", "")
        case Called():
            if own := _OWN_LOOKUPS.get(event.agent):
                write(f"{own}: {event.tool} [Code]", "cyan")
            else:
                who = narration.CHOSEN_BY[event.chosen_by]
                write(f"  {event.tool}({_pairs(event.arguments)[:200]}) [{who}]", "cyan")
            if event.failure:
                write(f"    ✗ {narration.failure(event.failure)}", "red")
            else:
                write(f"    ✓ {'gelesen, für kein Modell' if own else narration.result(event)}", "")
        case Ended(ending="aborted" | "capped"):
            write(f"{event.agent} {narration.ENDINGS[event.ending]} [Code]", "red")
        case Moved():
            what = f"{event.position} {narration.ACTIONS[event.action]}"
            status = narration.approval_status(event.action, event.status)
            who = event.decided_by or event.created_by
            write(f"Freigabe {event.id} ({what}): {status} [{who}]", "bold")


def details(event: Event, request: Asked | None) -> None:
    """The step, and for a call the raw result beside what the model saw."""
    step(event, request, say)
    if isinstance(event, Replied):
        say(f"  {event.input_tokens} + {event.output_tokens} Token, {event.ms} ms", "dim")
    if not isinstance(event, Called):
        return
    klasse = narration.ERRORS[event.failure.error] if event.failure else "Erfolg"
    effort = f"{event.attempts}× gesendet, {event.ms} ms, Fehler in Folge: {event.errors}"
    say(f"    Klasse: {klasse} ({effort})", "dim")
    seen = None if event.agent in _OWN_LOOKUPS else event.seen
    sides = (
        ("Gesendet", event.sent, "dim"),
        ("Roh", event.raw, "dim"),
        ("Das Modell sah", seen, ""),
    )
    for label, value, style in sides:
        text = "nichts" if value is None else json.dumps(value, ensure_ascii=False)
        say(f"    {label}: {text}", style)
    for withheld in dict.fromkeys(map(narration.failure, event.withheld)):
        say(f"    Zurückgehalten, {withheld}", "yellow")


def _pairs(values: Json) -> str:
    return ", ".join(f"{name}={'?' if value is None else value}" for name, value in values.items())
