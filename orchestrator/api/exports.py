"""Routes for a run's files."""

import json
from typing import Any

from fastapi import APIRouter, Response

from orchestrator.api.dependencies import AtDesk, Quoter
from orchestrator.desk import exports, orders
from orchestrator.documents.bestellung import Anlass

router = APIRouter(prefix="/api", tags=["exports"])
_NOTES = "X-Nordlicht-Notes"


def _file(*kinds: exports.Kind) -> dict[int | str, dict[str, Any]]:
    notes = {"description": "Notes for the clerk, as a JSON array.", "schema": {"type": "string"}}
    content: dict[str, object] = {exports.MEDIA_TYPES[kind]: {} for kind in kinds}
    return {200: {"content": content, "headers": {_NOTES: notes}}}


@router.get(
    "/runs/{id}/export/{kind}", response_class=Response, responses=_file(*exports.MEDIA_TYPES)
)
async def export_run(desk: AtDesk, _: Quoter, id: str, kind: exports.Kind) -> Response:
    """The draft as things stand now. 409 without a draft, and for a question as pdf or xlsx.

    `bestaetigung` is 409 unless the case is accepted.
    """
    return _download(await exports.export(desk, id, kind))


@router.get(
    "/runs/{id}/positions/{position}/enquiry", response_class=Response, responses=_file("eml")
)
async def get_supplier_enquiry(desk: AtDesk, _: Quoter, id: str, position: str) -> Response:
    """An unsent e-mail that asks the supplier for availability, price and option date."""
    return _download(await exports.supplier_enquiry(desk, id, position))


@router.get("/cases/{id}/orders/{anlass}", response_class=Response, responses=_file("eml"))
async def get_order(desk: AtDesk, _: Quoter, id: str, anlass: Anlass, lieferant: str) -> Response:
    """One of the case's orders, as an unsent e-mail."""
    return _download(await orders.mail(desk, id, lieferant, anlass))


def _download(document: exports.Document) -> Response:
    headers = {
        "Content-Disposition": f'attachment; filename="{document.name}"',
        "Cache-Control": "no-store",
        _NOTES: json.dumps(document.notes),
    }
    return Response(document.content, 200, headers, document.media_type)
