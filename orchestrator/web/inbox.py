"""The inbox: a new enquiry, and the list of cases."""

import asyncio
import secrets

from fastapi import APIRouter, Request, Response

from orchestrator.desk import cases, runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import status_of
from orchestrator.intake import mail
from orchestrator.store.cases import Attention
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.status import CaseStatus
from orchestrator.web.forms import Before, Fields, Typed, upload
from orchestrator.web.rendering import render, see
from orchestrator.web.session import AtDesk, Quoter
from servers.common.clock import today
from servers.common.errors import InputError

router = APIRouter()
_PAGE = 30


@router.get("/")
async def inbox(
    request: Request,
    desk: AtDesk,
    _: Quoter,
    q: str = "",
    status: CaseStatus | None = None,
    attention: Attention | None = None,
    before: Before = None,
) -> Response:
    return await _page(request, desk, q, status, attention, before)


@router.post("/")
async def submit(request: Request, desk: AtDesk, user: Quoter, typed: Typed) -> Response:
    try:
        nachricht, holds = await read_message(request, desk, typed), "holds" in typed
        # With the text in the key, going back and sending another enquiry is no repeat.
        key = typed["key"] and f"{typed['key']} {holds} {nachricht.text}"
        run = await runs.submit(desk, nachricht, by=user.name, holds=holds, key=key)
    except InputError as error:
        return await _page(request, desk, error=error)
    return see(f"/cases/{run.case_id}")


async def read_message(request: Request, desk: Desk, typed: Fields) -> Nachricht:
    """From the form's text or from its file."""
    data = await upload(request, mail.MAX_BYTES)
    if data is None:
        return mail.nachricht(typed["text"], today(desk.clock))
    if typed["text"]:
        raise InputError("Bitte entweder Text einfügen oder eine Datei wählen, nicht beides.")
    return await asyncio.to_thread(mail.load_nachricht, data, today(desk.clock))


async def _page(
    request: Request,
    desk: Desk,
    q: str = "",
    status: CaseStatus | None = None,
    attention: Attention | None = None,
    before: int | None = None,
    error: InputError | None = None,
) -> Response:
    return render(
        request,
        "inbox.html",
        status_of(error) if error else 200,
        page=await cases.page(
            desk, limit=_PAGE, before=before, search=q, status=status, attention=attention
        ),
        counts=await cases.counts(desk),
        q=q[:200],
        status=status,
        attention=attention,
        before=before,
        key=secrets.token_hex(12),
        error=error,
    )
