"""What a trace says of one call: who chose the tool, what was withheld, and what the model saw.

The answers are read off the requests as they were sent, so they hold for a trace of any age.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from orchestrator.desk import narration
from orchestrator.desk.events import Sent
from orchestrator.harness import Json
from orchestrator.harness.events import Asked, Called, Event
from orchestrator.team.prompting import shown_facts
from orchestrator.trip.german import anzahl, liste
from servers.common.errors import ErrorClass

_WITHHELD = (ErrorClass.STALE, ErrorClass.IMPLAUSIBLE)


def seat(label: str | None) -> str:
    """What sits in the model's seat. Each of these nouns takes „das“."""
    if (label or "").startswith("rules"):
        return "Regelwerk"
    return "Labormodell" if (label or "").startswith("lab:") else "Modell"


class Choice(NamedTuple):
    who: str
    how: str
    free: bool = False
    filled_by: str = ""
    """Who chose the arguments of a tool that code had chosen."""

    def __str__(self) -> str:
        return f"{self.who}; Argumente vom {self.filled_by}" if self.filled_by else self.who


def choice(call: Called, request: Asked | None) -> Choice:
    """`request` is the last one before the call."""
    if call.chosen_by == "clerk":
        return Choice("Sachbearbeitung", "Durch die Freigabe." if isinstance(call, Sent) else "")
    if call.chosen_by == "code" or not request:
        return Choice("Code", "")
    who, offered = seat(request.model), {tool.name: tool for tool in request.tools}
    if call.tool not in offered:
        return Choice(f"{who}, unerlaubt", "Dieses Werkzeug war nicht angeboten.", free=True)
    options = [*offered, *["eine Antwort ohne Werkzeug"] * (request.tool_choice == "auto")]
    if len(options) > 1 and call.chosen_by != "forced":
        return Choice(f"{who}, freie Wahl", f"Zur Wahl standen {liste(options)}.", free=True)
    how = "Nur dieses Werkzeug war angeboten"
    arguments = offered[call.tool].parameters.get("properties", {}).values()
    if call.sent is not None and all(len(each.get("enum", ())) == 1 for each in arguments):
        return Choice("Code", f"{how}, und auch bei den Argumenten gab es keine Wahl.")
    return Choice("Code", f"{how}. Das {who} wählte die Argumente.", filled_by=who)


def effort(call: Called) -> str:
    if call.proposed:
        return "Nicht gesendet, wartet auf Freigabe"
    if not call.attempts:
        return "Nicht gesendet"
    # A read counts its attempts, and one that found no server has never left.
    done = "gesendet" if call.raw is not None or isinstance(call, Sent) else "versucht"
    return f"{call.attempts}× {done}, {call.ms} ms"


def withheld(call: Called) -> list[str]:
    """A line for each reason why something is missing from a result."""
    raw = call.raw or {}
    answers = [raw, *raw.get("weitere", ())] if "angebote" in raw else []
    offers = sum(len(each["angebote"]) for each in answers)
    of_offers = offers and not any(each.get("stoerungen") for each in answers)
    reasons, lines = Counter(call.withheld), []
    for failure, count in reasons.items():
        why = narration.failure(failure)
        if failure.error not in _WITHHELD:  # nothing came, so nothing was withheld
            lines += [] if failure == call.failure else [f"Eine Antwort fehlt, {why}"]
        elif of_offers:
            # Of offers that expire on their way, the harness counts only the shortlist.
            count = offers if call.failure and len(reasons) == 1 else count
            total = anzahl(offers, "Angebot", "Angeboten")
            lines.append(f"{count} von {total} zurückgehalten, {why}")
        else:
            lines.append(f"{count}× zurückgehalten, {why}")
    return lines


class Sight(NamedTuple):
    words: str
    shown: Json | None = None
    """The result as it stood in a request. None if it reached no model."""
    expired: str = ""
    """What was taken out of later requests again."""


def sight(call: Called, later: Iterable[Event], label: str | None) -> Sight:
    """`later` are the events after the call, and `label` is the run's model."""
    who = seat(label)
    came = "Der Fehler ging" if call.failure else "Das Ergebnis kam an und ging"
    came = "Der Vorschlag ging" if call.proposed else came
    if call.chosen_by in ("code", "clerk") or not call.seen:
        return Sight(f"{came} nur an den Code. Das {who} war nicht beteiligt.")
    rounds = [each for each in later if isinstance(each, Asked) and each.agent == call.agent]
    if not rounds:
        return Sight(f"{came} nur an den Code, denn es folgte keine Runde mehr.")
    if call.failure:
        return Sight(f"„{call.seen['fehler']}“", call.seen)
    facts = call.seen["ergebnis"]
    prompts = (shown_facts(each.messages) for each in rounds)
    kept = [[fact for fact in facts if fact in shown] for shown in prompts]
    lost = next((n for n, each in enumerate(kept) if len(each) < len(facts)), None)
    expired = ""
    if lost is not None:
        total = anzahl(len(facts), "Ergebnis", "Ergebnissen")
        count = f"{len(facts) - len(kept[lost])} von {total}"
        expired = f"Ab Runde {rounds[lost].round} {count} zurückgehalten: inzwischen veraltet."
    if facts and not kept[0]:
        return Sight(
            "Das Ergebnis kam an, war aber vor der nächsten Runde veraltet.", None, expired
        )
    return Sight(narration.facts(kept[0]), call.seen | {"ergebnis": kept[0]}, expired)
