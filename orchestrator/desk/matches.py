"""What a model has made of the customer's requests, for the clerk to confirm or to take."""

from collections.abc import Iterable

from orchestrator.desk.aenderung import Zugang
from orchestrator.trip.plan import Anliegen, Empfehlung, Plan
from servers.common.errors import InputError


def unconfirmed(plan: Plan) -> dict[str, list[Anliegen]]:
    """The programme items that stand on a model's word alone, each with the requests it answers."""
    found: dict[str, list[Anliegen]] = {}
    for anliegen, need in plan.vom_modell:
        found.setdefault(need.id, []).append(anliegen)
    return found


def suggestion(plan: Plan, anliegen: Anliegen) -> Empfehlung | None:
    """The request's suggestion as far as it can be taken now."""
    vorschlag, first, last = anliegen.vorschlag, plan.anfrage.anreise, plan.anfrage.abreise
    if not (vorschlag and anliegen.offen and first and last) or plan.anfrage.fehlend:
        return None
    if any(need.wahl and need.wahl.id == vorschlag.angebot for need in plan.aktiv):
        return None
    within = vorschlag.tag and first <= vorschlag.tag and (vorschlag.bis or vorschlag.tag) <= last
    return vorschlag if within else vorschlag.model_copy(update={"tag": None, "bis": None})


def taking(plan: Plan, numbers: Iterable[int]) -> list[Zugang]:
    """The positions that the suggestions for these requests add."""
    suggested = {each.nr: suggestion(plan, each) for each in plan.anliegen}
    added: dict[str, Zugang] = {}
    for nr in dict.fromkeys(numbers):
        if not (vorschlag := suggested.get(nr)):
            raise InputError(f"Zum Anliegen {nr} gibt es keinen Vorschlag.")
        if vorschlag.angebot in added:
            raise InputError(f"„{vorschlag.bezeichnung}“ stünde zweimal im Angebot.")
        added[vorschlag.angebot] = Zugang(
            art="programm",
            angebot=vorschlag.angebot,
            optional=vorschlag.optional,
            von=vorschlag.tag,
            bis=vorschlag.bis,
            personen=vorschlag.personen,
            anliegen=nr,
        )
    return list(added.values())
