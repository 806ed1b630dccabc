"""Where the reader is in doubt, a capable model may suggest a value, in a kalkulation round."""

import json
from contextlib import suppress
from datetime import date

from pydantic import BaseModel, Field, ValidationError

from orchestrator.harness import Agent, Harness, closed, one_of
from orchestrator.team.prompting import anfragetext, prompt
from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.entwurf import Auftrag, Vorschlag


class _Wert(BaseModel):
    ziel: str | None = Field(default=None, pattern=r"^[^\x00-\x1f]{1,100}$")
    anreise: date | None = None
    abreise: date | None = None
    personen: int | None = Field(default=None, ge=1, le=1000)


async def vorschlaege(anfrage: Anfrage, auftrag: Auftrag, harness: Harness) -> list[Vorschlag]:
    """Only suggestions that are well-formed, and whose quote really stands in the enquiry."""
    if not (anfrage.zweifel and harness.model.capable):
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
    task = f"{anfragetext(auftrag, True)}\nEingang: {eingang}\nOffen: {', '.join(anfrage.fehlend)}"
    outcome = await harness.run(agent, task)
    if outcome.ending != "answered":
        return []
    text = " ".join(word for each in auftrag.nachrichten for word in each.text.split())
    found = {}
    for each in json.loads(outcome.text)["vorschlaege"]:
        with suppress(ValidationError):
            _Wert.model_validate({each["feld"]: each["wert"]})
            if (zitat := " ".join(each["zitat"].split())) and zitat in text:
                found[each["feld"]] = Vorschlag(**each)
    return list(found.values())
