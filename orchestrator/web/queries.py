"""Settling what a message left for the clerk: its doubts and its open requests."""

from fastapi import APIRouter, Response

from orchestrator.desk.aenderung import Aenderung, Erledigung, Korrektur
from orchestrator.desk.doubts import readings
from orchestrator.desk.errors import Conflict
from orchestrator.web.forms import checked
from orchestrator.web.saving import Submitted

router = APIRouter(prefix="/runs/{id}")


@router.post("/doubts/{feld}/{number}")
async def settle_doubt(form: Submitted, feld: str, number: int) -> Response:
    def aenderung() -> Aenderung:
        known = readings(form.run.plan.anfrage).get(feld, [])
        if not 0 <= number < len(known):
            raise Conflict("Diese Angabe ist nicht mehr zu prüfen.")
        werte = known[number].werte
        leeren = [name for name, value in werte.items() if value is None and name != "personen_bis"]
        return checked(Aenderung, {"korrektur": checked(Korrektur, werte), "leeren": leeren})

    return await form.revise(aenderung)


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
