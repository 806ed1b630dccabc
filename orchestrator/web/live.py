"""Telling a page that what it shows has moved on.

An element with an `id` and `data-live="/runs/ID/changes"` is replaced by its counterpart from a
fresh copy of the page at each message that differs from its `data-seen`. Without `data-live` in
that copy, the updates end. Elements with `data-follows` are replaced along with it.

A browser has six connections to a host for all its tabs. So no stream stays open: each ends at
once, and says when to ask again.
"""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from orchestrator.desk import approvals, runs
from orchestrator.web.session import AtDesk, Quoter
from orchestrator.web.terms import terms_of
from servers.common.errors import InputError

router = APIRouter()
_CHANGED = "changed"
_GLANCE = 0.05


def news(message: str | None, again: float) -> Response:
    """The answer to a `data-live` address. The browser asks `again` after so many seconds."""
    data = f"data: {message}\n" if message else ""
    return Response(f"retry: {round(again * 1000)}\n{data}\n", media_type="text/event-stream")


def run_seen(status: str, events: int) -> str:
    """The `data-seen` of a run's page. Approvals add to its events."""
    return f"{status} {events}"


@router.get("/runs/{id}/changes")
async def run_changes(desk: AtDesk, _: Quoter, id: str) -> Response:
    status, events = await runs.pulse(desk, id)
    return news(run_seen(status, events), 0.25 if status in ("queued", "running") else 1.5)


@router.get("/runs/{id}/passages/changes")
async def passages_found(request: Request, desk: AtDesk, _: Quoter, id: str) -> Response:
    entwurf = (await runs.get(desk, id)).entwurf
    try:
        async with asyncio.timeout(_GLANCE):
            with suppress(InputError):  # the page tells it
                await terms_of(request).passages(entwurf.anfrage.fragen if entwurf else ())
    except TimeoutError:
        return news(None, 0.5)
    return news(_CHANGED, 0.5)


@router.get("/approvals/{id}/changes")
async def approval_changes(desk: AtDesk, _: Quoter, id: str, shown: str) -> Response:
    return news(None if (await approvals.get(desk, id)).status == shown else _CHANGED, 1.5)
