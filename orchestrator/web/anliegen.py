"""Answering or striking the customer's open requests."""

from fastapi import APIRouter, Response

from orchestrator.desk.aenderung import Aenderung, Erledigung
from orchestrator.web.forms import checked
from orchestrator.web.saving import Submitted

router = APIRouter(prefix="/runs/{id}")


@router.post("/requests/strike")
async def strike_open_requests(form: Submitted) -> Response:
    offen = form.run.entwurf.offene_anliegen if form.run.entwurf else []
    struck = {each.nr: Erledigung(gestrichen=True) for each in offen}
    return await form.revise(lambda: Aenderung(anliegen=struck))


@router.post("/requests/{nr}")
async def settle_request(form: Submitted, nr: int) -> Response:
    """With no field, the request is open again."""
    fields = {name: form.typed[name] for name in Erledigung.model_fields if name in form.typed}
    return await form.revise(lambda: Aenderung(anliegen={nr: checked(Erledigung, fields)}))
