"""A trace's events in German words, for the terminal and the pages."""

from orchestrator.harness import Json
from orchestrator.trip.german import anzahl

CHOSEN_BY = {
    "model": "Modell, freie Wahl",
    "forced": "Modell, Werkzeug vom Code festgelegt",
    "code": "Code",
    "clerk": "Sachbearbeitung",
}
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


def approval_status(kind: str, status: str) -> str:
    """An adjustment is no hold of its own: `held` says that it was made."""
    return "angepasst" if (kind, status) == ("adjust", "held") else APPROVALS[status]


def tool_choice(request: Json) -> str:
    """What a round leaves to the model."""
    names = ", ".join(tool["name"] for tool in request["tools"])
    match request["tool_choice"]:
        case None:
            return "keine Werkzeuge"
        case "auto":
            return f"freie Wahl: {names} oder Antwort"
        case "required":
            return f"freie Wahl: {names}"
        case _:
            return f"vom Code festgelegt: {names}"


def failure(event: Json) -> str:
    return f"{ERRORS[event['error']]}: {event['reason']}"


def result(call: Json) -> str:
    """A call's outcome in a few words."""
    if call["error"]:
        return failure(call)
    withheld = f" ({len(call['withheld'])} zurückgehalten)" if call["withheld"] else ""
    if not call["seen"] and "angebote" in call["raw"]:
        return anzahl(len(call["raw"]["angebote"]), "Angebot", "Angebote") + withheld
    facts = call["seen"]["ergebnis"] if call["seen"] else [call["raw"]]
    parts = [
        f"{fact['id']} {fact.get('bezeichnung', '')}"
        if "id" in fact
        else ", ".join(f"{name} {value}" for name, value in fact.items())
        for fact in facts
    ]
    return "; ".join(parts) + withheld
