"""Approvals and holds: opening, deciding and listing them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from orchestrator.desk import approvals, cases, decisions, runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotConfirmed, status_of
from orchestrator.desk.records import IN_FLIGHT, Approval
from orchestrator.web.case import case_page
from orchestrator.web.forms import Before, Typed
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Approver, AtDesk, Quoter
from servers.common.errors import InputError

router = APIRouter()
_PAGE = 20
_HOLDS = 50


@router.get("/approvals")
async def overview(
    request: Request,
    desk: AtDesk,
    _: Quoter,
    last: str = "",
    before: Before = None,
    holds: Annotated[int, Query(ge=1, le=100_000)] = _HOLDS,
) -> Response:
    """`last` is the approval that the clerk has just dealt with; it comes first."""
    first = await approvals.get(desk, last) if last else None
    return await _overview(request, desk, first, before, holds)


@router.post("/runs/{id}/approvals/{position}")
async def open_hold(
    request: Request, desk: AtDesk, user: Quoter, id: str, position: str
) -> Response:
    try:
        opened = await approvals.open_hold(desk, id, position, by=user.name)
    except Conflict as error:
        run = await runs.get(desk, id)
        wanted = id, position, "hold"
        twins = (a for a in run.approvals if (a.run_id, a.position, a.kind) == wanted)
        if not (twin := next((each for each in twins if each.live), None)):
            return await case_page(request, desk, run.case_id, error=error)
        opened = twin
    return _back(opened, "case")


@router.post("/holds/{id}/release")
async def open_release(desk: AtDesk, user: Quoter, typed: Typed, id: str) -> Response:
    try:
        approval = await approvals.open_release(desk, id, by=user.name)
    except Conflict:  # proposed already, or no longer held: the page says which
        case = await cases.get(desk, (await approvals.get(desk, id)).case_id)
        approval = [each for each in case.approvals if id in (each.id, each.hold_id)][-1]
    return _back(approval, typed["page"])


@router.post("/approvals/{id}/{decision}")
async def decide(
    request: Request,
    desk: AtDesk,
    user: Approver,
    typed: Typed,
    id: str,
    decision: Literal["approve", "reject"],
) -> Response:
    act = decisions.approve if decision == "approve" else decisions.reject
    try:
        approval = await act(desk, id, by=user.name)
    except Conflict:  # decided already: the page says how, and by whom
        approval = await approvals.get(desk, id)
    except NotConfirmed as error:
        approval = await approvals.get(desk, id)
        if typed["page"] == "case":
            return await case_page(request, desk, approval.case_id, error=error)
        return await _overview(request, desk, approval, error=error)
    return _back(approval, typed["page"])


def _back(approval: Approval, page: str) -> Response:
    if page == "case":
        return see(f"/cases/{approval.case_id}#approval-{approval.id}")
    return see(f"/approvals?last={approval.id}")


async def _overview(
    request: Request,
    desk: Desk,
    first: Approval | None,
    before: int | None = None,
    limit: int = _HOLDS,
    error: InputError | None = None,
) -> Response:
    waiting = await approvals.page(desk, limit=_PAGE, before=before, statuses=["open"])
    unsettled = await approvals.page(desk, limit=_PAGE, statuses=IN_FLIGHT)
    holds = await approvals.holds(desk, limit + 1)
    cards = {each.id: each for each in (first, *unsettled.items, *waiting.items) if each}
    adjusted = {each.hold_id for each in cards.values() if each.kind == "adjust"}
    return render(
        request,
        "approvals.html",
        status_of(error) if error else 200,
        cards=list(cards.values()),
        adjusted={id: await approvals.get(desk, id) for id in adjusted if id},
        older=waiting.next,
        holds=holds[:limit],
        more_holds=len(holds) > limit and limit * 4,
        kunden=await cases.kunden(desk, {each.case_id for each in (*cards.values(), *holds)}),
        soon=desk.clock() + cases.EXPIRING,
        error=error,
    )
