"""The route for a file as it arrived: a saved mail, a letter or a text."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from pydantic import BaseModel

from orchestrator.api.dependencies import AtDesk, Quoter
from orchestrator.api.guard import UPLOADS, read
from orchestrator.desk import inbox, revisions, runs, views
from orchestrator.intake import mail
from servers.common.clock import today
from servers.common.errors import InputError

router = APIRouter(prefix=UPLOADS, tags=["runs"])
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Received(BaseModel):
    run: views.Run | None = None
    proposals: list[views.Proposal] = []


@router.post(
    "",
    status_code=202,
    responses={200: {"model": Received}},
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)
async def add_mail(
    request: Request,
    response: Response,
    desk: AtDesk,
    user: Quoter,
    reply_to: Annotated[str | None, Query(pattern=r"^\w{1,64}$")] = None,
    new: bool = False,
    holds: bool = False,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Received:
    """The body is an .eml, .msg, PDF, .docx or text of up to 10 MB, and becomes a new case.

    If it may belong to a case, the answer is 200 with `proposals`, and nothing is stored. Send it
    again with `reply_to`, the id of that case's newest run, or with `new`.
    """
    if reply_to and new:
        raise InputError("Bitte entweder reply_to oder new, nicht beides.")
    if (data := await read(request, mail.MAX_BYTES)) is None:
        raise HTTPException(413, f"Die Datei ist größer als {mail.MAX_BYTES // 2**20} MB.")
    nachricht = await asyncio.to_thread(mail.load_nachricht, data, today(desk.clock))
    if reply_to:
        run = await revisions.reply(desk, reply_to, nachricht, by=user.name)
    elif not new and (found := await inbox.matches(desk, nachricht)):
        response.status_code = 200
        return Received(proposals=[views.Proposal.model_validate(each) for each in found])
    else:
        run = await runs.submit(desk, nachricht, by=user.name, holds=holds, key=idempotency_key)
    response.headers["Location"] = f"/api/runs/{run.id}"
    return Received(run=views.run(run))
