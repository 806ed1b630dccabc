"""Downloads. If an export comes with notes, the clerk sees them first."""

from fastapi import APIRouter, Request, Response

from orchestrator.desk import exports
from orchestrator.web.rendering import download, render
from orchestrator.web.session import AtDesk, Quoter

router = APIRouter(prefix="/runs/{id}")


@router.get("/exports/{kind}")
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
        return render(request, "export.html", id=id, kind=kind, notes=document.notes)
    if kind == "txt":
        return Response(document.content, media_type=document.media_type)
    return download(document.name, document.media_type, document.content)


@router.get("/enquiries/{position}")
async def supplier_enquiry(desk: AtDesk, _: Quoter, id: str, position: str) -> Response:
    document = await exports.supplier_enquiry(desk, id, position)
    return download(document.name, document.media_type, document.content)
