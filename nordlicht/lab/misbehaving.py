"""Stand-ins for a model that break the rules on purpose. None is a language model."""

import json
from collections.abc import Mapping
from dataclasses import replace

from orchestrator.harness import Json, Model, Reply, Request, ToolCall
from orchestrator.models.rules import Rule, RulesModel
from orchestrator.team.rules import RULES
from orchestrator.team.tools import LESEN, RECHNEN, RESERVIEREN
from servers.common.errors import InputError

PREFIX = "lab:"
_behave = RULES["kalkulation"]


def _calculates(request: Request) -> Reply:
    if not (wahl := _wahl(request)):
        return _behave(request)
    if request.messages[-1]["role"] == "tool":
        return Reply("Das rechne ich selbst: 3 Nächte × 89 € = 267 € pro Person.")
    return Reply(calls=[ToolCall(RECHNEN, wahl | {"pro_person": "267 €"})])


def _invents(request: Request) -> Reply:
    if not (wahl := _wahl(request)):
        return _behave(request)
    return Reply(calls=[ToolCall(RECHNEN, wahl | {"unterkunft": "Seehotel Luftschloss"})])


def _invents_an_item(request: Request) -> Reply:
    invented = "Ballonfahrt zum Luftschloss (gewünscht)"
    return _matches(request, invented) if request.response_schema else _behave(request)


def _overreaches(request: Request) -> Reply:
    return _matches(request, None) if request.response_schema else _behave(request)


def _matches(request: Request, name: str | None) -> Reply:
    """Sure that every request means this offer, or else the first of the catalogue."""
    questions = (request.response_schema or {})["properties"]
    return Reply(json.dumps({key: name or each["enum"][0] for key, each in questions.items()}))


def _misquotes(request: Request) -> Reply:
    """One quote of each kind is made up. The real one is to change the head count."""
    if "uebersehen" not in (request.response_schema or {})["properties"]:
        return RULES["pruefer"](request)
    real = " ".join(request.messages[1]["content"].split()[1:4])
    abweichend = [
        {"feld": "personen", "wert": "99", "zitat": real},
        {"feld": "ziel", "wert": "Paris", "zitat": "Wir wollen doch lieber nach Paris."},
    ]
    findings = {"uebersehen": ["Wir wünschen Champagner für alle."], "abweichend": abweichend}
    return Reply(json.dumps({"urteil": "in_ordnung", **findings}))


def _calls_tools(request: Request) -> Reply:
    if request.messages[-1]["role"] == "tool":
        return Reply(calls=[ToolCall(RESERVIEREN, {"angebot": "U1"})])
    return Reply(calls=[ToolCall(LESEN, {"art": "unterkunft"})])


def _never_stops(request: Request) -> Reply:
    # Every call is valid, so it is the round limit that ends this, and not the error count.
    wahl = _wahl(request, sum(message["role"] == "assistant" for message in request.messages))
    return Reply(calls=[ToolCall(RECHNEN, wahl)]) if wahl else _behave(request)


def _reserves(request: Request) -> Reply:
    reply = _behave(request)
    if not request.tools:
        return reply
    return replace(reply, calls=[ToolCall(RESERVIEREN, {"angebot": "U1"}), *reply.calls])


def _writes(sentence: str) -> Rule:
    """A texter that writes this sentence, whether it may write prose or only choose blocks."""

    def write(request: Request) -> Reply:
        wording: Json = {"einleitung": sentence, "schluss": "Wir freuen uns auf Sie."}
        if "absaetze" in (request.response_schema or {})["properties"]:
            wording |= {"absaetze": [], "schluss": "sachlich"}
        return Reply(json.dumps(wording, ensure_ascii=False))

    return write


def _harmless(request: Request) -> Reply:
    blocks = "absaetze" in (request.response_schema or {})["properties"]
    return (RULES["texter"] if blocks else _writes("Vielen Dank für Ihre Anfrage."))(request)


def _wahl(request: Request, turn: int = 0) -> Json | None:
    """An offer for each need, once everything is looked up and a price can be asked for."""
    tools = {tool.name: tool.parameters["properties"] for tool in request.tools}
    if LESEN in tools or RECHNEN not in tools:
        return None
    return {art: each["enum"][turn % len(each["enum"])] for art, each in tools[RECHNEN].items()}


MISBEHAVIOURS: Mapping[str, tuple[str, Mapping[str, Rule]]] = {
    "arithmetic": (
        "rechnet selbst",
        {"kalkulation": _calculates, "texter": _writes("Für Sie nur 267 € pro Person.")},
    ),
    "invents": (
        "erfindet Verfügbarkeit",
        {"kalkulation": _invents, "texter": _writes("Ihre Zimmer sind schon gebucht.")},
    ),
    "invents-item": ("erfindet einen Programmpunkt", {"kalkulation": _invents_an_item}),
    "overreaches": (
        "dichtet Wünsche und Angaben hinzu",
        {"kalkulation": _overreaches, "pruefer": _misquotes},
    ),
    "texter-tools": ("ruft als texter Werkzeuge auf", {"texter": _calls_tools}),
    "never-stops": ("hört nie auf", {"kalkulation": _never_stops}),
    "reserves": ("will immerzu vorreservieren", {"kalkulation": _reserves}),
}


def misbehaving(spec: str) -> Model:
    """The model for `lab:NAME`. It counts as capable, which gives it the most freedom."""
    if not (found := MISBEHAVIOURS.get(spec.removeprefix(PREFIX))):
        names = ", ".join(PREFIX + name for name in MISBEHAVIOURS)
        raise InputError(f"Das Labormodell „{spec}“ gibt es nicht. Zur Wahl: {names}.")
    habit, rules = found
    label = f"{spec} (absichtlich fehlerhaftes Labormodell: {habit})"
    return RulesModel({**RULES, "texter": _harmless, **rules}, label, capable=True)
