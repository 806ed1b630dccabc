"""What a model has made of the customer's requests, for the clerk to confirm or to take."""

from orchestrator.desk.aenderung import Zugang
from orchestrator.trip.plan import Anliegen, Empfehlung, Plan


def unconfirmed(plan: Plan) -> dict[str, list[Anliegen]]:
    """The programme items that stand on a model's word alone, each with the requests it answers."""
    chosen = (n.id for n in plan.aktiv if n.art == "programm" and n.gewaehlt_von == "modell")
    found = {id: [each for each in plan.anliegen if each.position == id] for id in chosen}
    return {id: anliegen for id, anliegen in found.items() if anliegen}


def suggestion(plan: Plan, anliegen: Anliegen) -> Empfehlung | None:
    """The request's suggestion as far as it can be taken now."""
    vorschlag, first, last = anliegen.vorschlag, plan.anfrage.anreise, plan.anfrage.abreise
    if not (vorschlag and anliegen.offen and first and last) or plan.anfrage.fehlend:
        return None
    if any(need.wahl and need.wahl.id == vorschlag.angebot for need in plan.aktiv):
        return None
    within = vorschlag.tag and first <= vorschlag.tag <= last
    return vorschlag if within else vorschlag.model_copy(update={"tag": None})


def taking(vorschlag: Empfehlung, nr: int) -> Zugang:
    return Zugang(
        art="programm",
        angebot=vorschlag.angebot,
        optional=vorschlag.optional,
        von=vorschlag.tag,
        anliegen=nr,
    )
