"""The agent that words the letter around the facts. It has no tools (2.6-02)."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from orchestrator.documents.bausteine import bausteine
from orchestrator.harness import Agent, Failure, Reply, State, closed, invalid, one_of
from orchestrator.team.prompting import prompt
from orchestrator.trip.anfrage import Gruppenart
from orchestrator.trip.checks import beanstandungen
from orchestrator.trip.german import liste
from orchestrator.trip.plan import Wortlaut
from orchestrator.trip.reise import Reise

_PROSE = {"type": "string", "minLength": 10, "maxLength": 600}


@dataclass(frozen=True)
class Texter:
    reise: Reise
    freitext: bool

    @cached_property
    def agent(self) -> Agent:
        if self.freitext:
            schema = closed(einleitung=_PROSE, schluss=_PROSE)
            return Agent("texter", prompt("freitext"), check=_check_prose, response_schema=schema)
        schema = closed(
            einleitung=one_of(self._blocks["einleitung"]),
            absaetze={"type": "array", "items": one_of(self._blocks["absaetze"]), "maxItems": 2},
            schluss=one_of(self._blocks["schluss"]),
        )
        return Agent("texter", prompt("texter"), response_schema=schema)

    def task(self, anfragetext: str, einwand: str | None, capable: bool) -> str:
        lines = [anfragetext, f"Gruppe: {self.reise.anfrage.gruppenart or 'unbekannt'}"]
        if capable and not self.freitext:  # for a small model the blocks' names have to do
            lines.append(f"Bausteine: {json.dumps(self._blocks, ensure_ascii=False)}")
        if einwand:
            lines.append(f"Einwand gegen deine letzte Fassung: {einwand}")
        return "\n".join(lines)

    def wortlaut(self, answer: str) -> Wortlaut:
        chosen = json.loads(answer)
        if self.freitext:
            einleitung, schluss = (
                " ".join(chosen[part].replace("{ziel}", self.reise.ziel).split())
                for part in ("einleitung", "schluss")
            )
            return Wortlaut(einleitung=einleitung, schluss=schluss, quelle="modell")
        blocks = self._blocks
        absaetze = [blocks["absaetze"][name] for name in dict.fromkeys(chosen["absaetze"])]
        return Wortlaut(
            einleitung=blocks["einleitung"][chosen["einleitung"]],
            schluss=" ".join([*absaetze, blocks["schluss"][chosen["schluss"]]]),
            quelle="bausteine",
        )

    @cached_property
    def _blocks(self) -> dict[str, dict[str, str]]:
        """The group's own block first, then those for any group."""
        own, kinds = self.reise.anfrage.gruppenart, get_args(Gruppenart)
        return {
            part: {name: text for name, text in blocks.items() if name == own}
            | {name: text for name, text in blocks.items() if name not in kinds}
            for part, blocks in bausteine().items()
        }


def _check_prose(reply: Reply, _: State) -> Failure | None:
    if reply.calls:
        return None  # the policy refuses each of them
    prose = " ".join(json.loads(reply.text).values()).replace("{ziel}", "")
    found = beanstandungen(prose)
    if set(prose) & set("{}<>"):
        found.append("einen unbekannten Platzhalter")
    return invalid(f"Der Text enthält {liste(found)}. Lass das weg.") if found else None
