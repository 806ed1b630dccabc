"""Where the reader is in doubt, a model that writes may suggest a value, in a kalkulation round."""

import json

from orchestrator.harness import Agent, Harness, closed, one_of
from orchestrator.intake import zitate
from orchestrator.models.profiles import profile_of
from orchestrator.team.prompting import WHOLE, anfragetext, prompt
from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.entwurf import Auftrag, Vorschlag


async def vorschlaege(anfrage: Anfrage, auftrag: Auftrag, harness: Harness) -> list[Vorschlag]:
    """Only suggestions that are well-formed, and whose quote really stands in the enquiry."""
    if not (anfrage.zweifel and profile_of(harness.model).writes):
        return []
    words = {"type": "string", "minLength": 1, "maxLength": 200}
    item = closed(feld=one_of(anfrage.fehlend), wert=words, zitat=words)
    agent = Agent(
        "kalkulation",
        prompt("vorschlag"),
        steer=lambda state: "auto" if state.rounds_left == harness.limits.rounds else None,
        response_schema=closed(vorschlaege={"type": "array", "items": item, "maxItems": 4}),
    )
    eingang = auftrag.nachrichten[-1].received
    task = f"{anfragetext(auftrag, WHOLE)}\nEingang: {eingang}\nOffen: {', '.join(anfrage.fehlend)}"
    outcome = await harness.run(agent, task)
    if outcome.ending != "answered":
        return []
    found = {
        each["feld"]: Vorschlag(**each)
        for each in json.loads(outcome.text)["vorschlaege"]
        if zitate.wert(each["feld"], each["wert"])
        and zitate.find(each["zitat"], auftrag.nachrichten)
    }
    return list(found.values())
