"""Routes for approvals and holds."""

from typing import Literal

from fastapi import APIRouter, Response

from orchestrator.api.dependencies import Approver, AtDesk, Before, Limit, Quoter
from orchestrator.desk import approvals, decisions, views
from orchestrator.desk.records import IN_FLIGHT, ApprovalStatus, Page
from servers.common.wire import Wire

router = APIRouter(prefix="/api", tags=["approvals"])


class Hold(Wire):
    position: str
    """A position's id."""


class Decision(Wire):
    decision: Literal["approve", "reject"]


@router.post("/runs/{id}/approvals", status_code=201)
async def open_approval(desk: AtDesk, user: Quoter, id: str, hold: Hold) -> views.Approval:
    """409 if the position is not confirmed, or already has a live approval."""
    return views.approval(await approvals.open_hold(desk, id, hold.position, by=user.name))


@router.get("/approvals")
async def list_approvals(
    desk: AtDesk,
    _: Quoter,
    limit: Limit = 50,
    before: Before = None,
    status: ApprovalStatus | None = None,
) -> Page[views.Approval]:
    """Newest first."""
    page = await approvals.page(
        desk, limit=limit, before=before, statuses=[status] if status else []
    )
    return Page(items=[views.approval(each) for each in page.items], next=page.next)


@router.get("/approvals/{id}")
async def get_approval(desk: AtDesk, _: Quoter, id: str) -> views.Approval:
    return views.approval(await approvals.get(desk, id))


@router.post("/approvals/{id}", responses={202: {"model": views.Approval}})
async def decide_approval(
    desk: AtDesk, user: Approver, id: str, decision: Decision, response: Response
) -> views.Approval:
    """202 if the outcome is unknown; it is then settled by reading. 409 if already decided.

    424 if the availability had to be read again and could not be. The approval stays open.
    """
    decide = decisions.approve if decision.decision == "approve" else decisions.reject
    approval = await decide(desk, id, by=user.name)
    response.status_code = 202 if approval.status in IN_FLIGHT else 200
    return views.approval(approval)


@router.get("/holds")
async def list_holds(desk: AtDesk, _: Quoter, limit: Limit = 200) -> list[views.Approval]:
    """The one that expires first comes first."""
    return [views.approval(hold) for hold in await approvals.holds(desk, limit)]


@router.post("/holds/{id}/release", status_code=201)
async def open_release(desk: AtDesk, user: Quoter, id: str) -> views.Approval:
    """Opens the approval for a release. `id` is that of the hold's approval."""
    return views.approval(await approvals.open_release(desk, id, by=user.name))
