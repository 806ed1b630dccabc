"""What is due, across cases."""

from fastapi import APIRouter, Request, Response

from orchestrator.desk.due import due
from orchestrator.web.rendering import render
from orchestrator.web.session import AtDesk, Quoter
from servers.common.clock import today

router = APIRouter()
_SHOWN = 500


@router.get("/due")
async def overview(request: Request, desk: AtDesk, _: Quoter) -> Response:
    found = await due(desk, _SHOWN + 1)
    more = len(found) > _SHOWN
    return render(request, "due.html", due=found[:_SHOWN], more=more, today=today(desk.clock))
