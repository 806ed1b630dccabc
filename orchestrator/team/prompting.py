"""What the agents are told, and what they have answered."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from orchestrator.harness import Json, Trace
from orchestrator.harness.events import Asked, Replied, pick
from orchestrator.models.profiles import Profile
from orchestrator.trip.entwurf import Auftrag

WHOLE = 6000
"""The characters of an enquiry that count as all of it."""


@cache
def prompt(name: str) -> str:
    return (files("orchestrator.team") / "prompts" / f"{name}.md").read_text("utf-8").strip()


@cache
def examples(name: str) -> list[tuple[str, str]]:
    """In the file, each answer is a line that starts with „> “, and the rest is what was asked."""
    return re.findall(r"(?s)(.+?)\n> ([^\n]+)\n?", prompt(name))


def anfragetext(auftrag: Auftrag, characters: int) -> str:
    """The customer's words, fenced as data. Endpoints cut a long prompt silently, so we do it."""
    room = characters // min(len(auftrag.nachrichten), 3)
    texts = [_plain(each.text, room) for each in auftrag.nachrichten[-3:]]
    return "\n".join(["<anfrage>", *texts, "</anfrage>"])


def quoted(words: str) -> str:
    return f"„{_plain(words, 300)}“"


def _plain(text: str, room: int) -> str:
    return " ".join(text[: room * 2].split())[:room].replace("<", "‹").replace(">", "›")


def shown_facts(messages: Sequence[Json]) -> list[Json]:
    """What a prompt holds of the tools' results."""
    results = (json.loads(each["content"]) for each in messages if each["role"] == "tool")
    return [fact for result in results for fact in result.get("ergebnis", ())]


@dataclass(frozen=True)
class Answer:
    """A reply that fits its schema."""

    fields: Json
    scores: dict[str, float]

    def confidence(self, field: str, profile: Profile) -> float:
        """Without a score, a model that writes is taken at its word, and any other with care."""
        return self.scores.get(field, 1 if profile.writes else profile.likely)


def answers(trace: Trace, agent: str) -> list[Answer]:
    """To the agent's requests with a schema. From the trace, so a restart has them too."""
    asked = {e.round for e in pick(trace.events, Asked) if e.agent == agent and e.response_schema}
    return [
        Answer(json.loads(e.text), dict(e.confidence))
        for e in pick(trace.events, Replied)
        if e.agent == agent and e.round in asked and not (e.failure or e.calls)
    ]
