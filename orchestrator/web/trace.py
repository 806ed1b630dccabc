"""A run's trace as a timeline, with the six requirements counted from it."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from orchestrator.desk import questions, runs
from orchestrator.desk.audit import audit
from orchestrator.desk.events import LookedUp, events_of
from orchestrator.harness.events import Asked, Called, Ended, Event, Replied
from orchestrator.web.live import run_seen
from orchestrator.web.rendering import render
from orchestrator.web.session import AtDesk, Quoter

router = APIRouter()


@router.get("/runs/{id}/trace")
async def timeline(request: Request, desk: AtDesk, _: Quoter, id: str) -> Response:
    run, stored = await runs.trace(desk, id)
    events = events_of(stored)
    return render(
        request,
        "trace.html",
        run=run,
        seen=run_seen(run.status, len(events)),
        seat=questions.seat(run.model),
        questions=questions,
        events=events,
        steps=_steps(events),
        failures=Counter(e.agent for e in events if isinstance(e, Replied | Called) and e.failure),
        counts=audit(run.entwurf, stored, desk.limits),
        as_json=_as_json,
    )


class _Shown(NamedTuple):
    event: Event
    number: int
    errors: int
    """Of its agent, in a row."""


def _steps(events: Sequence[Event]) -> list[list[_Shown]]:
    """A round with all that the model did in it, lookups that found the same, or else one event."""
    steps: list[list[_Shown]] = []
    errors: dict[str, int] = {}
    for number, event in enumerate(events):
        match event:
            case Called():
                errors[event.agent] = event.errors
            case Replied() if event.failure or not event.calls:
                errors[event.agent] = errors.get(event.agent, 0) + 1 if event.failure else 0
        match event:
            case Ended(ending="answered" | "done"):
                pass
            case Replied() | Called(chosen_by="model" | "forced"):
                step = next(each for each in reversed(steps) if isinstance(each[0].event, Asked))
                step.append(_Shown(event, number, errors.get(event.agent, 0)))
            case LookedUp() if steps and _found(steps[-1][0].event) == _found(event):
                steps[-1].append(_Shown(event, number, 0))
            case _:
                steps.append([_Shown(event, number, 0)])
    return steps


def _found(event: Event) -> object:
    return isinstance(event, LookedUp) and (event.id, event.raw, event.failure)


def _as_json(value: object, levels: int = 2) -> Markup:
    """Escaped JSON with its keys marked. On the outer levels, each item has a line of its own."""
    if isinstance(value, dict):
        brackets = "{}"
        items = [
            Markup("<i>{}:</i> {}").format(_as_json(key), _as_json(item, levels - 1))
            for key, item in value.items()
        ]
    elif isinstance(value, list):
        brackets, items = "[]", [_as_json(item, levels - 1) for item in value]
    else:
        return Markup.escape(json.dumps(value, ensure_ascii=False))
    if levels > 0 and items:
        body = Markup("<span>{}</span>").format(Markup(",</span><span>").join(items))
    else:
        body = Markup(", ").join(items)
    return brackets[0] + body + brackets[1]
