"""The inbox: a new enquiry, and the list of cases."""

import asyncio
import secrets

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from orchestrator.desk import cases
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import status_of
from orchestrator.desk.inbox import order
from orchestrator.intake import mail
from orchestrator.store.cases import Attention
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.status import CaseStatus
from orchestrator.web.dropped import Batch, Dropped
from orchestrator.web.forms import Before, Fields, Typed, upload, uploads
from orchestrator.web.rendering import render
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
    batch, files = Batch(desk, user.name, typed), await uploads(request)
    if len(files) > 1 and not typed["text"]:
        await _sort_in(batch, files)
        return batch.response(request)
    try:
        nachricht = await read_message(request, desk, typed)
        await batch.sort_in(Dropped(name=_name(files[0]) if files else "Text", nachricht=nachricht))
    except InputError as error:
        return await _page(request, desk, error=error)
    return batch.response(request)


async def _sort_in(batch: Batch, files: list[UploadFile]) -> None:
    """A file that is refused holds up no other."""
    loaded, day = [], today(batch.desk.clock)
    for file in files:
        try:
            data = await file.read(mail.MAX_BYTES + 1)
            nachricht = await asyncio.to_thread(mail.load_nachricht, data, day)
            loaded.append(Dropped(name=_name(file), nachricht=nachricht))
        except InputError as error:
            batch.refused.append((_name(file), error))
    for each in sorted(loaded, key=lambda each: order(each.nachricht)):
        try:
            await batch.sort_in(each)
        except InputError as error:
            batch.refused.append((each.name, error))


def _name(file: UploadFile) -> str:
    return "".join(filter(str.isprintable, (file.filename or "")[:200]))


async def read_message(request: Request, desk: Desk, typed: Fields) -> Nachricht:
    """From the form's text or from its file."""
    if typed["text"] and await uploads(request):
        raise InputError("Bitte entweder Text einfügen oder eine Datei wählen, nicht beides.")
    if (data := await upload(request, mail.MAX_BYTES)) is None:
        return mail.nachricht(typed["text"], today(desk.clock))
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
