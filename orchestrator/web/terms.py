"""Searching the operator's terms."""

from fastapi import APIRouter, Request, Response

from orchestrator.desk import runs
from orchestrator.desk.errors import NotFound, status_of
from orchestrator.desk.terms import Terms
from orchestrator.web.rendering import render
from orchestrator.web.session import AtDesk, Quoter
from servers.common.errors import InputError

router = APIRouter()


def terms_of(request: Request) -> Terms:
    terms: Terms | None = request.app.state.terms
    if not terms:
        raise NotFound(
            "Es sind keine Reisebedingungen hinterlegt. "
            "Dafür gibt es in nordlicht.toml den Eintrag „dokumente“ unter [bedingungen]."
        )
    return terms


@router.get("/terms")
async def search(request: Request, desk: AtDesk, _: Quoter, q: str = "", run: str = "") -> Response:
    """With a `run`, each passage can be put into its letter."""
    values = {"q": q, "run": await runs.get(desk, run) if run else None}
    try:
        terms = terms_of(request)
        hits, notes = await terms.search(q) if q.strip() else (None, [])
    except InputError as error:
        status = status_of(error) if q else 200
        return render(request, "terms.html", status, error=error, hits=None, notes=[], **values)
    return render(request, "terms.html", error=None, hits=hits, notes=notes, **values)
