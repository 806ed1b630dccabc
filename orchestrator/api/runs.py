"""Routes for runs."""

import json
from collections.abc import AsyncIterator
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, StrictBool

from orchestrator.api.dependencies import AtDesk, Before, Limit, Quoter
from orchestrator.desk import katalog, revisions, runs, views
from orchestrator.desk.aenderung import Aenderung, Zusage
from orchestrator.desk.desk import Desk
from orchestrator.desk.records import Page, RunStatus
from orchestrator.harness import Json
from orchestrator.intake.mail import nachricht
from orchestrator.trip.anfrage import Nachricht
from servers.common.clock import today
from servers.common.wire import Wire
from servers.lieferanten.schema import Art

router = APIRouter(prefix="/api/runs", tags=["runs"])


class Message(Wire):
    text: str
    """At most 50,000 characters."""
    received: date | None = Field(default=None, ge=date(2000, 1, 1), lt=date(2200, 1, 1))
    """Dates without a year count from this day. The default is today."""

    def nachricht(self, desk: Desk) -> Nachricht:
        return nachricht(self.text, self.received or today(desk.clock))


class Enquiry(Message):
    holds: StrictBool = False
    """Lets kalkulation propose holds. Each still needs an approval."""


class Trace(BaseModel):
    id: str
    events: list[Json]


@router.post("", status_code=202)
async def create_run(
    desk: AtDesk,
    user: Quoter,
    enquiry: Enquiry,
    response: Response,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> views.Run:
    """The first run of a new case. Repeating a key gives the same run."""
    run = await runs.submit(
        desk, enquiry.nachricht(desk), by=user.name, holds=enquiry.holds, key=idempotency_key
    )
    response.headers["Location"] = f"{router.prefix}/{run.id}"
    return views.run(run)


@router.get("")
async def list_runs(
    desk: AtDesk,
    _: Quoter,
    limit: Limit = 50,
    before: Before = None,
    status: RunStatus | None = None,
) -> Page[views.RunSummary]:
    """Newest first."""
    page = await runs.page(desk, limit=limit, before=before, status=status)
    return Page(items=[views.RunSummary.model_validate(run) for run in page.items], next=page.next)


@router.get("/{id}")
async def get_run(desk: AtDesk, _: Quoter, id: str) -> views.Run:
    return views.run(await runs.get(desk, id))


@router.get("/{id}/trace")
async def get_trace(desk: AtDesk, _: Quoter, id: str) -> Trace:
    return Trace(id=id, events=(await runs.trace(desk, id))[1])


@router.get(
    "/{id}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
async def stream_events(
    desk: AtDesk, _: Quoter, id: str, last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0
) -> StreamingResponse:
    """The trace as server-sent events named after their `kind`, and at the end the `run`."""
    await runs.get(desk, id)

    async def stream() -> AsyncIterator[str]:
        number = last_event_id
        async for run, events in runs.until_ended(desk, id, number):
            for event in events:
                number += 1
                yield f"id: {number}\nevent: {event['kind']}\ndata: {json.dumps(event)}\n\n"
            if not run.active:
                yield f"event: run\ndata: {views.run(run).model_dump_json()}\n\n"
            elif not events:
                yield ": still working\n\n"

    return StreamingResponse(stream(), 200, {"Cache-Control": "no-store"}, "text/event-stream")


@router.get("/{id}/offers")
async def list_offers(
    desk: AtDesk, _: Quoter, id: str, art: Art = "programm", ziel: str | None = None
) -> list[views.Offer]:
    """What a revision can add or swap in, cheapest first. 424 if no supplier can be read."""
    return [views.offer(each) for each in await katalog.offers(desk, id, art, ziel)]


@router.post("/{id}/cancel")
async def cancel_run(desk: AtDesk, _: Quoter, id: str) -> views.Run:
    """409 if the run has ended."""
    return views.run(await runs.cancel(desk, id))


@router.post("/{id}/replies", status_code=202)
async def add_reply(desk: AtDesk, user: Quoter, id: str, message: Message) -> views.Run:
    """The customer's reply, as the case's next run. 409 unless `id` is its newest and has ended.

    A message that the case has already gives the run `id` back, and changes nothing.
    """
    return views.run(await revisions.reply(desk, id, message.nachricht(desk), by=user.name))


@router.post("/{id}/revisions", status_code=202)
async def add_revision(desk: AtDesk, user: Quoter, id: str, aenderung: Aenderung) -> views.Run:
    """The clerk's change, as the case's next run. 409 unless `id` is its newest and has ended."""
    return views.run(await revisions.revise(desk, id, aenderung, by=user.name))


@router.post("/{id}/confirmations", status_code=202)
async def add_confirmation(desk: AtDesk, user: Quoter, id: str, zusage: Zusage) -> views.Run:
    """A supplier's answer for a rate on request or a typed line, as the case's next run."""
    return views.run(await revisions.record_zusage(desk, id, zusage, by=user.name))
