"""A run's trace as a timeline, with the six requirements counted from it."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from orchestrator.desk import runs
from orchestrator.desk.audit import audit
from orchestrator.harness import Json
from orchestrator.web.rendering import render
from orchestrator.web.session import AtDesk, Quoter

router = APIRouter()


@router.get("/runs/{id}/trace")
async def timeline(request: Request, desk: AtDesk, _: Quoter, id: str) -> Response:
    run, events = await runs.trace(desk, id)
    return render(
        request,
        "trace.html",
        run=run,
        steps=_steps(events),
        failures=Counter(event["agent"] for event in events if event.get("error")),
        counts=audit(run.entwurf, events, desk.limits),
        as_json=_as_json,
    )


def _steps(events: Sequence[Json]) -> list[list[Json]]:
    """A round with all that the model did in it, or else one event.

    Each event gains its `index`, its time as `moment`, and its agent's `errors` in a row.
    """
    steps: list[list[Json]] = []
    errors: dict[str | None, int] = {}
    for index, event in enumerate(events):
        agent = event.get("agent")
        if event["kind"] == "call":
            errors[agent] = event["errors"]
        elif event["kind"] == "reply" and (event["error"] or not event["calls"]):
            errors[agent] = errors.get(agent, 0) + 1 if event["error"] else 0
        if event.get("ending") in ("answered", "done"):
            continue
        moment = datetime.fromisoformat(event["at"])
        shown = event | {"index": index, "moment": moment, "errors": errors.get(agent, 0)}
        if event["kind"] == "reply" or event.get("chosen_by") in ("model", "forced"):
            next(step for step in reversed(steps) if step[0]["kind"] == "request").append(shown)
        else:
            steps.append([shown])
    return steps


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
