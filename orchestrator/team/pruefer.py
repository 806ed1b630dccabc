"""The agent that compares letter and enquiry. It has no tools (2.6-02).

It sees only wordings that have passed the checks in code, so it can add an objection and can
never clear one.
"""

import json

from orchestrator.harness import Agent, Trace, closed, one_of
from orchestrator.team.prompting import prompt

_URTEILE = {
    "in_ordnung": None,
    "ton_passt_nicht": "Der Ton passt nicht zur Anfrage.",
    "gruppe_passt_nicht": "Der Text passt nicht zu dieser Gruppe.",
    "widerspricht_anfrage": "Der Brief widerspricht der Anfrage.",
}


def pruefer() -> Agent:
    return Agent("pruefer", prompt("pruefer"), response_schema=closed(urteil=one_of(_URTEILE)))


def einwaende_in(trace: Trace) -> list[str]:
    """The objections so far. A restart does not clear them."""
    replies = [e for e in trace.events if e["kind"] == "reply" and e["agent"] == "pruefer"]
    answers = [reply["text"] for reply in replies if not (reply["error"] or reply["calls"])]
    return [found for found in map(einwand, answers) if found]


def einwand(answer: str) -> str | None:
    return _URTEILE[json.loads(answer)["urteil"]]
