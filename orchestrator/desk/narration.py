"""A trace's events in German words, for the terminal and the pages."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from orchestrator.desk import matches
from orchestrator.desk.events import LookedUp, Refused
from orchestrator.harness import Failure, Json
from orchestrator.harness.events import Asked, Called, Replied
from orchestrator.team.events import Found, Planned
from orchestrator.trip.german import FELDER, anzahl
from orchestrator.trip.plan import Plan

ERRORS = {
    "invalid": "ungültiger Aufruf",
    "transient": "vorübergehend",
    "permanent": "dauerhaft",
    "stale": "veraltet",
    "implausible": "unplausibel",
    "unknown": "Ausgang unbekannt",
}
ENDINGS = {
    "answered": "hat geantwortet",
    "done": "ist fertig",
    "aborted": "abgebrochen: Fehler in Folge",
    "capped": "beendet: alle Runden verbraucht",
}
APPROVALS = {
    "open": "offen",
    "rejected": "abgelehnt",
    "expired": "verfallen",
    "sending": "wird gesendet",
    "held": "vorreserviert",
    "failed": "gescheitert",
    "unknown": "Ausgang unbekannt",
    "released": "gelöst",
}
ACTIONS = {"hold": "vorreservieren", "release": "lösen", "adjust": "anpassen"}
_RECORDS = {
    "held": "vorreserviert",
    "released": "gelöst",
    "expired": "verfallen",
    "refused": "abgelehnt",
    "not_found": "nichts angekommen",
}
_QUESTIONS = {
    "urteil": "Passt der Brief zur Anfrage?",
    "uebersehen": "Was hat das Angebot übersehen?",
    "abweichend": "Was steht in der Anfrage anders?",
    "vorschlaege": "Welche Angaben stehen doch in der Anfrage?",
}


def approval_status(kind: str, status: str) -> str:
    """An adjustment is no hold of its own: `held` says that it was made."""
    return "angepasst" if (kind, status) == ("adjust", "held") else APPROVALS[status]


def tool_choice(request: Asked) -> str:
    """What a round leaves to the model."""
    names = ", ".join(tool.name for tool in request.tools)
    match request.tool_choice:
        case None:
            return _purpose(request) or "keine Werkzeuge"
        case "auto":
            return f"freie Wahl: {names} oder Antwort"
        case "required" if len(request.tools) > 1:
            return f"freie Wahl: {names}"
        case "required":
            return f"einziges Werkzeug: {names}"
        case _:
            return f"vom Code festgelegt: {names}"


def _purpose(request: Asked) -> str | None:
    """Of a round that does more than word the letter or judge its tone."""
    fields = (request.response_schema or {}).get("properties", {})
    if "angebot_1" in fields:
        return "ordnet Anliegen dem Programm zu"
    if "vorschlaege" in fields:
        return "schlägt fehlende Angaben vor"
    if fields.keys() & {"uebersehen", "satz_1", "bus", "einzelzimmer"}:
        return "keine Werkzeuge; vergleicht Anfrage und Angebot"
    return None


class Answer(NamedTuple):
    question: str
    answer: str
    confidence: str
    """Empty unless the model has scored its options."""


def answers(request: Asked, reply: Replied) -> list[Answer]:
    """The reply to such a round, question by question. Empty for any other, or a refused one."""
    if reply.failure or reply.calls or not _purpose(request):
        return []
    given, scores = json.loads(reply.text), reply.confidence
    return [
        Answer(
            " ".join(schema.get("description", _QUESTIONS.get(name, name)).split()),
            _answer(given[name]),
            _percent(scores.get(name)),
        )
        for name, schema in (request.response_schema or {})["properties"].items()
        if name in given
    ]


def _percent(score: float | None) -> str:
    """Rounded down, so that what falls short of a threshold never reads as reaching it."""
    return "" if score is None else f"{int(round(score * 100, 6))} %"


def _answer(value: object) -> str:
    match value:
        case {"feld": feld, "wert": wert, "zitat": zitat}:
            return f"{FELDER[feld]} {wert}, wegen „{zitat}“"
        case list():
            texts = (f"„{each}“" if isinstance(each, str) else _answer(each) for each in value)
            return " ".join("; ".join(texts).split()) or "nichts"
    return str(value)


def requests(event: Found | Planned) -> str:
    """What has become of the requests, and through whom."""
    plan = Plan.model_validate(event.plan)
    by_model = len(plan.vom_modell)
    met = sum(bool(each.position) for each in plan.anliegen)
    suggested = sum(bool(matches.suggestion(plan, each)) for each in plan.anliegen)
    counts = {"zugeordnet": by_model, "vorgeschlagen": suggested}
    models = " und ".join(f"{count} {what}" for what, count in counts.items() if count)
    total = f"{len(plan.anliegen)} Anliegen, davon {met} mit Position"
    return f"{total}; das Modell hat {models}" if models else total


def failure(failed: Failure) -> str:
    return f"{ERRORS[failed.error]}: {failed.reason}"


def result(call: Called) -> str:
    """A call's outcome in a few words."""
    if call.failure:
        return failure(call.failure)
    withheld = " (unvollständig)" if call.withheld else ""
    raw = call.raw or {}
    if not call.seen and "angebote" in raw:
        return anzahl(len(raw["angebote"]), "Angebot", "Angebote") + withheld
    return facts(call.seen["ergebnis"] if call.seen else [raw]) + withheld


def facts(shown: Sequence[Json]) -> str:
    return "; ".join(
        f"{fact['id']} {fact.get('bezeichnung', '')}"
        if "id" in fact
        else ", ".join(f"{name} {value}" for name, value in fact.items())
        for fact in shown
    )


def lookup(event: LookedUp) -> str:
    if event.failure:
        return f"Kein Ergebnis, {failure(event.failure)} Später wird wieder gelesen."
    status = str((event.raw or {}).get("status"))
    return f"Der Lieferant meldet: {_RECORDS.get(status, 'Unklares')}."


def refusal(event: Refused) -> str:
    verb = "freigeben" if event.decision == "approve" else "ablehnen"
    return f"{event.by} wollte {verb}, doch es war schon entschieden. Nichts wurde gesendet."
