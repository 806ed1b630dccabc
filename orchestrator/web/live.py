"""Telling a page that its run has moved on.

An element with an `id` and `data-live="/runs/ID/changes"` is replaced by its counterpart from a
fresh copy of the page at each message. The attribute's absence there ends the updates.
"""

from collections.abc import AsyncIterator

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from orchestrator.desk import runs
from orchestrator.web.session import AtDesk, Quoter

router = APIRouter()


@router.get("/runs/{id}/changes")
async def changes(desk: AtDesk, _: Quoter, id: str) -> StreamingResponse:
    await runs.get(desk, id)

    async def stream() -> AsyncIterator[str]:
        async for run, events in runs.follow(desk, id):
            yield f"data: {run.status}\n\n" if events or not run.active else ": still working\n\n"

    return StreamingResponse(stream(), media_type="text/event-stream")
