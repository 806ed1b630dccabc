"""How the model did in its seats. No label says this, so offers are ranked as the product does."""

from orchestrator.harness import Json
from orchestrator.intake.requests import erfuellt
from orchestrator.trip.angebote import einkauf
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.wuensche import over_budget, unerfuellt

MEASURES = ("priced", "wishes", "thrift", "wording")
_MERIT = {"ganz": 3, "teils": 1, "nicht": 0}


def judge(entwurf: Entwurf, events: list[Json]) -> dict[str, bool | None]:
    """A verdict is None where the question does not arise."""
    asked = {e["arguments"].get("art") for e in events if e["kind"] == "call" and e["sent"]}
    skipped = any(position.art not in asked for position in entwurf.positionen)
    own = entwurf.gewaehlt_von in ("model", "forced") and not skipped
    wuensche = entwurf.anfrage.wuensche
    within = entwurf.preis and not over_budget(entwurf.preis, wuensche)
    saved = bool((wuensche.budget or wuensche.budget_gesamt) and within)
    offered = [position for position in entwurf.positionen if position.angebot]
    # The customer names a programme item, so a cheaper one is no alternative.
    ranks = [_ranks(position, entwurf) for position in offered if position.art != "programm"]
    wished = [each for each in ranks if len({unmet for unmet, _ in each}) > 1]
    return {
        "priced": own if offered or skipped else None,
        # Giving up a wish to keep the budget meets the wishes too.
        "wishes": own and (saved or all(r[0][0] == min(r)[0] for r in wished)) if wished else None,
        "thrift": all(r[0] == min(o for o in r if o[0] == r[0][0]) for r in ranks) if own else None,
        "wording": bool(entwurf.wortlaut and entwurf.wortlaut.quelle != "standard"),
    }


def _ranks(position: Position, entwurf: Entwurf) -> list[tuple[int, float]]:
    """The misfit to wishes and requests, and the cost, for the choice and each alternative."""
    wuensche = entwurf.anfrage.wuensche
    zitate = [each.zitat for each in entwurf.plan.anliegen if each.offen]
    return [
        (
            sum(unerfuellt(position.art, angebot, wuensche, None).values())
            - sum(_MERIT[erfuellt(zitat, angebot)] for zitat in zitate),
            float(einkauf(angebot, position.bedarf, {})),
        )
        for angebot in (position.angebot, *position.alternativen)
        if angebot
    ]
