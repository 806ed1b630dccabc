"""Downloads. If an export comes with notes, the clerk sees them first."""

from fastapi import APIRouter, Request, Response

from orchestrator.desk import exports, orders
from orchestrator.documents.bestellung import Anlass
from orchestrator.web.rendering import download, render
from orchestrator.web.session import AtDesk, Quoter

router = APIRouter()


@router.get("/runs/{id}/exports/{kind}")
async def export(
    request: Request,
    desk: AtDesk,
    _: Quoter,
    id: str,
    kind: exports.Kind,
    anyway: bool = False,
) -> Response:
    document = await exports.export(desk, id, kind)
    if document.notes and not anyway:
        return _notes_first(request, document, f"/runs/{id}", copy=kind == "txt")
    if kind == "txt":
        return Response(document.content, media_type=document.media_type)
    return download(document.name, document.media_type, document.content)


@router.get("/runs/{id}/enquiries/{position}")
async def supplier_enquiry(desk: AtDesk, _: Quoter, id: str, position: str) -> Response:
    document = await exports.supplier_enquiry(desk, id, position)
    return download(document.name, document.media_type, document.content)


@router.get("/cases/{id}/orders/{anlass}")
async def order(
    request: Request,
    desk: AtDesk,
    _: Quoter,
    id: str,
    anlass: Anlass,
    lieferant: str = "",
    anyway: bool = False,
) -> Response:
    document = await orders.mail(desk, id, lieferant, anlass)
    if document.notes and not anyway:
        return _notes_first(request, document, f"/cases/{id}")
    return download(document.name, document.media_type, document.content)


def _notes_first(
    request: Request, document: exports.Document, back: str, *, copy: bool = False
) -> Response:
    url = request.url.include_query_params(anyway="true")
    anyway = f"{url.path}?{url.query}"
    return render(request, "export.html", notes=document.notes, anyway=anyway, back=back, copy=copy)
