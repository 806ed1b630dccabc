"""What `rules` does in each agent's seat. It sees the request, as a model would, and no more."""

import json
from typing import get_args

from orchestrator.harness import Json, Reply, Request, ToolCall
from orchestrator.models.rules import Rule
from orchestrator.team.angebote import passendstes, sparsamstes
from orchestrator.team.preis import BERECHNET
from orchestrator.team.prompting import shown_facts
from orchestrator.team.tools import BUCHUNG, LESEN, RECHNEN, RESERVIEREN
from orchestrator.team.zuordnung import NONE
from orchestrator.trip.anfrage import Gruppenart


def _kalkulation(request: Request) -> Reply:
    if questions := (request.response_schema or {}).get("properties"):
        # Code has matched all that words can match, so there is nothing to add.
        return Reply(json.dumps({key: [] if key == "vorschlaege" else NONE for key in questions}))
    options = {
        tool.name: {name: each["enum"] for name, each in tool.parameters["properties"].items()}
        for tool in request.tools
    }
    for tool, argument in ((BUCHUNG, "nummer"), (LESEN, "art")):
        if tool in options:
            return Reply(calls=[ToolCall(tool, {argument: v}) for v in options[tool][argument]])
    if RECHNEN in options and (wahl := _wahl(request, options[RECHNEN])):
        return Reply(calls=[ToolCall(RECHNEN, wahl)])
    kennungen = options.get(RESERVIEREN, {}).get("angebot", [])
    return Reply("fertig", [ToolCall(RESERVIEREN, {"angebot": each}) for each in kennungen])


def _wahl(request: Request, kennungen: dict[str, list[str]]) -> Json | None:
    """The best fit. Over budget: the cheapest, and back again if that does not help."""
    facts = shown_facts(request.messages)
    angebote = {fact["id"]: fact for fact in facts if "id" in fact}
    preise = [fact for fact in facts if "pro_person" in fact or fact == BERECHNET]
    offered = {need: [angebote[id] for id in ids] for need, ids in kennungen.items()}
    best = {need: passendstes(each) for need, each in offered.items()}
    if not preise or request.tool_choice == RECHNEN:
        return best

    cheapest = {need: sparsamstes(each) for need, each in offered.items()}
    if preise[-1].get("budget") != "überschritten" or cheapest == best:
        return None
    return {1: cheapest, 2: best}.get(len(preise))


def _texter(request: Request) -> Reply:
    names = (request.response_schema or {})["properties"]["einleitung"]["enum"]
    # Of the blocks for a kind of group, only this group's is offered.
    own = next((name for name in names if name in get_args(Gruppenart)), "sachlich")
    wording = {"einleitung": own, "absaetze": ["aenderungen"], "schluss": "sachlich"}
    return Reply(json.dumps(wording))


RULES: dict[str, Rule] = {
    "kalkulation": _kalkulation,
    "texter": _texter,
    "pruefer": lambda _: Reply('{"urteil": "in_ordnung"}'),
}
