"""Recording what a supplier has answered: an option or a firm booking."""

from fastapi import APIRouter, Response

from orchestrator.desk import revisions
from orchestrator.desk.aenderung import Aenderung, Zusage
from orchestrator.desk.records import Run
from orchestrator.web.forms import checked
from orchestrator.web.saving import Submitted

router = APIRouter(prefix="/runs/{id}")


@router.post("/confirmations")
async def record(form: Submitted) -> Response:
    typed, entwurf = form.typed, form.run.entwurf
    position = entwurf.position(typed["position"]) if entwurf else None
    currency = position.angebot.waehrung if position and position.angebot else "EUR"

    async def change() -> Run:
        fields = {
            "position": typed["position"],
            **{name: typed.amount(name, currency) for name in ("preis", "ez_zuschlag")},
            "option_bis": typed.day("option_bis"),
            "fest": "referenz" in typed,
            "referenz": typed["referenz"] or None,
        }
        zusage = checked(Zusage, fields)
        return await revisions.record_zusage(form.desk, form.run.id, zusage, by=form.by)

    return await form.save(change)


@router.post("/confirmations/{position}/withdraw")
async def withdraw(form: Submitted, position: str) -> Response:
    return await form.revise(lambda: checked(Aenderung, {"zusage_weg": [position]}))


@router.post("/bookings/{nr}/cancelled")
async def cancelled(form: Submitted, nr: int) -> Response:
    return await form.revise(lambda: Aenderung(storniert=(nr,)))
