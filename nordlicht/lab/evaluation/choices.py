"""How the model did in its seats. Labels say what is right, never the product's own ranking."""

from nordlicht.lab.evaluation.labels import Enquiry, key
from orchestrator.harness import Json
from orchestrator.harness.events import Called, pick
from orchestrator.team.tools import LESEN
from orchestrator.trip.entwurf import Entwurf

MEASURES = ("priced", "wishes", "thrift", "wording")


def judge(label: Enquiry, entwurf: Entwurf, events: list[Json]) -> dict[str, bool | None]:
    """A verdict is None where the question does not arise."""
    # Not the programme that code reads for itself, which confirms no position.
    calls = [e for e in pick(events, Called) if e.agent == "kalkulation"]
    asked = {e.arguments["art"] for e in calls if e.tool == LESEN and e.sent}
    skipped = any(p.status == "unconfirmed" and p.art not in asked for p in entwurf.positionen)
    # A need's own `gewaehlt_von` would not do: a model may add an item and then reach no price.
    own = entwurf.gewaehlt_von in ("model", "forced") and not skipped
    chosen = {p.id: key(p.angebot.bezeichnung) for p in entwurf.positionen if p.angebot}
    labelled = [(chosen.get(need), list(map(key, names))) for need, names in label.choices.items()]
    return {
        "priced": own if chosen or skipped else None,
        "wishes": own and all(name in good for name, good in labelled) if labelled else None,
        "thrift": own and all(name == good[0] for name, good in labelled) if labelled else None,
        "wording": bool(entwurf.wortlaut and entwurf.wortlaut.quelle != "standard"),
    }
