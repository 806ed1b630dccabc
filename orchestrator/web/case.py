"""A case: its newest run or an earlier one, and what can be done to the case as a whole."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from orchestrator.desk import cases, exports, runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotFound, status_of
from orchestrator.desk.records import Run
from orchestrator.documents.brief import brief
from orchestrator.trip.plan import Wahl
from orchestrator.trip.status import CaseStatus
from orchestrator.web.evidence import pieces
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Admin, Approver, AtDesk, Quoter
from orchestrator.web.terms import terms_of
from servers.common.errors import InputError

router = APIRouter()
_PATIENCE = 0.03


@router.get("/cases/{id}")
async def newest(request: Request, desk: AtDesk, _: Quoter, id: str) -> Response:
    return await case_page(request, desk, id)


@router.get("/runs/{id}")
async def revision(request: Request, desk: AtDesk, _: Quoter, id: str) -> Response:
    run = await runs.get(desk, id)
    return await case_page(request, desk, run.case_id, run)


@router.post("/runs/{id}/cancel")
async def cancel(desk: AtDesk, _: Quoter, id: str) -> Response:
    with suppress(Conflict):  # it has ended, and the page says how
        await runs.cancel(desk, id)
    return see(f"/cases/{(await runs.get(desk, id)).case_id}")


@router.post("/cases/{id}/status/{status}")
async def mark(
    request: Request, desk: AtDesk, user: Approver, id: str, status: CaseStatus
) -> Response:
    try:
        await cases.mark(desk, id, status, by=user.name)
    except Conflict as error:
        return await case_page(request, desk, id, error=error)
    return see(f"/cases/{id}")


@router.post("/cases/{id}/delete")
async def delete(request: Request, desk: AtDesk, _: Admin, id: str) -> Response:
    try:
        with suppress(NotFound):  # a second click
            await cases.delete(desk, id)
    except Conflict as error:
        return await case_page(request, desk, id, error=error)
    return see("/")


async def case_page(
    request: Request,
    desk: Desk,
    case_id: str,
    run: Run | None = None,
    error: InputError | None = None,
) -> Response:
    """With an `error`, the form that was sent is open and holds what was typed."""
    case = await cases.get(desk, case_id)
    run = case.newest if run is None or run.id == case.run_id else run
    entwurf = run.entwurf
    anfrage = entwurf.anfrage if entwurf else None
    return render(
        request,
        "case/page.html",
        status_of(error) if error else 200,
        case=case,
        run=run,
        entwurf=entwurf,
        editable=run.id == case.run_id and not run.active,
        messages=[
            (each, pieces(each.text, number, anfrage))
            for number, each in enumerate(run.auftrag.nachrichten)
        ],
        letter=brief(entwurf, desk.betrieb) if entwurf and run.status == "drafted" else None,
        passages=await _passages(request, anfrage.fragen if anfrage else ()),
        events=(await runs.trace(desk, run.id))[1] if run.active else [],
        missing=exports.missing(desk.betrieb),
        wahl=Wahl.of,
        error=error,
        conflict=isinstance(error, Conflict),
    )


async def _passages(request: Request, fragen: tuple[str, ...]) -> object:
    """A mapping, the reason why there is none, or None while the lookup is still going on."""
    try:
        async with asyncio.timeout(_PATIENCE):
            return await terms_of(request).passages(fragen) if fragen else {}
    except InputError as error:
        return str(error)
    except TimeoutError:
        return None
