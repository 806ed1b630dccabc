"""Showing a trace in the terminal, step by step."""

import json
from collections.abc import Callable, Sequence

from nordlicht.terminal import say, tell
from orchestrator.desk import narration, questions
from orchestrator.desk.events import LookedUp, Moved, Refused, event_of, events_of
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
    seat = questions.seat(request.model if request else None)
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
                write(f"  {question} → {answer} [{seat}{sure}]", "")
        case Replied(calls=[]):
            write(f"  Antwort [{seat}]: {' '.join(event.text.split())[:200]}", "")
        case Called():
            if own := _OWN_LOOKUPS.get(event.agent):
                write(f"{own}: {event.tool} [Code]", "cyan")
            else:
                who = str(questions.choice(event, request))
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
        case Refused():
            write(f"Freigabe {event.id}: {narration.refusal(event)}", "yellow")
        case LookedUp():
            write(f"Nachgelesen [Code]: {event.uri}", "cyan")
            write(f"    {narration.lookup(event)}", "")


def details(stored: Sequence[Json], model: str | None) -> None:
    """Every step, and for a call the raw result beside what the model saw."""
    events, request = events_of(stored), None
    for number, event in enumerate(events, 1):
        request = event if isinstance(event, Asked) else request
        step(event, request, say)
        if isinstance(event, Replied):
            say(f"  {event.input_tokens} + {event.output_tokens} Token, {event.ms} ms", "dim")
        elif isinstance(event, Called):
            _call(event, questions.sight(event, events[number:], model), questions.seat(model))


def _call(call: Called, sight: questions.Sight, seat: str) -> None:
    klasse = narration.ERRORS[call.failure.error] if call.failure else "Erfolg"
    say(f"    Klasse: {klasse} ({questions.effort(call)}, Fehler in Folge: {call.errors})", "dim")
    for label, value in (("Gesendet", call.sent), ("Roh", call.raw)):
        if value is not None:
            say(f"    {label}: {_json(value)}", "dim")
    say(f"    Das {seat} sah: {_json(sight.shown)}" if sight.shown else f"    {sight.words}")
    for line in filter(None, (*questions.withheld(call), sight.expired)):
        say(f"    {line}", "yellow")


def _json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def _pairs(values: Json) -> str:
    return ", ".join(f"{name}={'?' if value is None else value}" for name, value in values.items())
