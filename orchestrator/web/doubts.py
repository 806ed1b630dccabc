"""Settling a field that is in doubt, by picking one of its readings."""

from fastapi import APIRouter, Response

from orchestrator.desk.aenderung import Aenderung, Korrektur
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
