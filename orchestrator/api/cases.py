"""Routes for cases."""

from typing import Literal

from fastapi import APIRouter

from orchestrator.api.dependencies import Admin, Approver, AtDesk, Before, Limit, Quoter
from orchestrator.desk import cases, due, orders, views
from orchestrator.desk.records import Page
from orchestrator.store.cases import Attention
from orchestrator.trip.status import CaseStatus
from servers.common.wire import Wire

router = APIRouter(prefix="/api", tags=["cases"])


class Mark(Wire):
    status: CaseStatus
    variante: Literal["A", "B", "C"] | None = None
    """Accepting an offer with variants names one. The case then gets a run with it alone."""


@router.get("/cases")
async def list_cases(
    desk: AtDesk,
    _: Quoter,
    limit: Limit = 50,
    before: Before = None,
    search: str = "",
    status: CaseStatus | None = None,
    attention: Attention | None = None,
) -> Page[views.CaseSummary]:
    """Newest first. `search` takes words in any order, and „Vorgang 32“."""
    page = await cases.page(
        desk, limit=limit, before=before, search=search, status=status, attention=attention
    )
    return Page(
        items=[views.CaseSummary.model_validate(each) for each in page.items], next=page.next
    )


@router.get("/cases/{id}")
async def get_case(desk: AtDesk, _: Quoter, id: str) -> views.Case:
    return views.case(await cases.get(desk, id))


@router.get("/due")
async def list_due(desk: AtDesk, _: Quoter, limit: Limit = 200) -> list[due.Due]:
    """Options and holds that lapse, offers that expire, what is not booked, last days to cancel."""
    return await due.due(desk, limit)


@router.get("/cases/{id}/orders")
async def list_orders(desk: AtDesk, _: Quoter, id: str) -> list[views.Order]:
    """The orders, changes and cancellations that the case's suppliers may have to be sent."""
    return [views.order(each) for each in await orders.pending(desk, id)]


@router.patch("/cases/{id}")
async def mark_case(desk: AtDesk, user: Approver, id: str, mark: Mark) -> views.Case:
    """Declining proposes the releases. Accepting fixes the newest draft's price, an amendment's
    too, and keeps our own allotments taken. Each step can be undone."""
    return views.case(await cases.mark(desk, id, mark.status, by=user.name, variante=mark.variante))


@router.delete("/cases/{id}", status_code=204)
async def delete_case(desk: AtDesk, _: Admin, id: str) -> None:
    """Deletes the case with all its personal data. 409 while an approval is live."""
    await cases.delete(desk, id)
