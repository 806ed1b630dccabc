"""Telling a page that what it shows has moved on.

An element with an `id` and `data-live="/runs/ID/changes"` is replaced by its counterpart from a
fresh copy of the page at each message. The attribute's absence there ends the updates.
Elements with `data-follows` are replaced along with it.
"""

from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from orchestrator.desk import approvals, runs
from orchestrator.web.session import AtDesk, Quoter
from orchestrator.web.terms import terms_of
from servers.common.errors import InputError

router = APIRouter()
_CHANGED = "data: changed\n\n"
_WAITING = ": waiting\n\n"


@router.get("/runs/{id}/changes")
async def run_changes(desk: AtDesk, _: Quoter, id: str) -> StreamingResponse:
    await runs.get(desk, id)
    steps = runs.follow(desk, id)
    return _events(_CHANGED if new or not run.active else _WAITING async for run, new in steps)


@router.get("/runs/{id}/passages/changes")
async def passages_found(request: Request, desk: AtDesk, _: Quoter, id: str) -> StreamingResponse:
    entwurf = (await runs.get(desk, id)).entwurf

    async def stream() -> AsyncIterator[str]:
        with suppress(InputError):  # the page tells it
            await terms_of(request).passages(entwurf.anfrage.fragen if entwurf else ())
        yield _CHANGED

    return _events(stream())


@router.get("/approvals/{id}/changes")
async def approval_changes(desk: AtDesk, _: Quoter, id: str, shown: str) -> Response:
    """An unknown outcome can last for hours, so this ends at once and the browser asks again."""
    news = _WAITING if (await approvals.get(desk, id)).status == shown else _CHANGED
    return Response(f"retry: 1500\n{news}", media_type="text/event-stream")


def _events(stream: AsyncIterator[str]) -> StreamingResponse:
    return StreamingResponse(stream, media_type="text/event-stream")
