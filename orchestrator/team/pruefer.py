"""The agent that compares offer and enquiry. It has no tools (2.6-02).

It sees only wordings that have passed the checks in code, so it can add an objection and can
never clear one. What it finds overlooked goes to the clerk, and changes no fact.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from orchestrator.harness import Agent, Json, Trace, closed, one_of
from orchestrator.intake import zitate
from orchestrator.intake.zitate import Abweichung, Stelle
from orchestrator.models.profiles import Profile
from orchestrator.team.prompting import Answer, answers, prompt, quoted
from orchestrator.trip.change import Change
from orchestrator.trip.entwurf import Auftrag, Entwurf
from orchestrator.trip.german import personenzahl, zeitraum
from orchestrator.trip.reise import Reise

_URTEILE = {
    "in_ordnung": None,
    "ton_passt_nicht": "Der Ton passt nicht zur Anfrage.",
    "gruppe_passt_nicht": "Der Text passt nicht zu dieser Gruppe.",
    "widerspricht_anfrage": "Der Brief widerspricht der Anfrage.",
}
_WORDS = {"type": "string", "minLength": 1, "maxLength": 300}
_MAX_FINDINGS = 8
_SURE = 0.9
# A small model miscounts the people more often than the rules do, so it is asked only these.
_SUBJECTS = {
    "bus": re.compile(r"bus\b|\bbus", re.IGNORECASE),
    "einzelzimmer": re.compile(r"einzel(?!n|heit)|\bEZ\b|allein", re.IGNORECASE),
}


@dataclass(frozen=True)
class Pruefer:
    reise: Reise
    auftrag: Auftrag
    profile: Profile

    @property
    def thorough(self) -> bool:
        """Only a case's first offer is searched. After that, the clerk's work would be doubted."""
        first = self.profile.reviews == "all" and self.auftrag.plan.wortlaut is None
        return first and (self.profile.writes or bool(self._questions))

    @cached_property
    def agent(self) -> Agent:
        if not self.thorough:
            schema = closed(urteil=one_of(_URTEILE))
            return Agent("pruefer", prompt("pruefer"), response_schema=schema)
        if not self.profile.writes:
            return Agent("pruefer", prompt("fragen"), response_schema=closed(**self._questions))
        item = closed(feld=one_of(zitate.FELDER), wert=_WORDS, zitat=_WORDS)
        schema = closed(
            urteil=one_of(_URTEILE),
            uebersehen={"type": "array", "items": _WORDS, "maxItems": _MAX_FINDINGS},
            abweichend={"type": "array", "items": item, "maxItems": len(zitate.FELDER)},
        )
        return Agent("pruefer", prompt("zitate"), response_schema=schema | {"required": ["urteil"]})

    def einwaende(self, trace: Trace) -> list[str]:
        """The objections so far. A restart does not clear them."""
        found = (
            _URTEILE[each.fields["urteil"]]
            for each in answers(trace, "pruefer")
            if "urteil" in each.fields
        )
        return list(filter(None, found))

    def funde(self, trace: Trace) -> Change:
        """Open requests and doubts, from the quotes that really stand in a message."""
        given = answers(trace, "pruefer")
        uebersehen = [stelle for each in given for stelle in self._uebersehen(each)]
        abweichend = [found for each in given for found in self._abweichend(each)]
        return zitate.change(self.reise.plan, uebersehen, abweichend)

    def _uebersehen(self, answer: Answer) -> Iterator[Stelle]:
        for zitat in answer.fields.get("uebersehen", ()):
            if stelle := zitate.find(zitat, self.auftrag.nachrichten):
                yield stelle
        for nr, stelle in enumerate(self._unexplained, 1):
            if self._sure(answer, f"satz_{nr}") == "Wunsch":
                yield stelle

    def _abweichend(self, answer: Answer) -> Iterator[Abweichung]:
        for each in answer.fields.get("abweichend", ()):
            if stelle := zitate.find(each["zitat"], self.auftrag.nachrichten):
                yield Abweichung(each["feld"], each["wert"], stelle)
        for feld, stelle in self._mentions.items():
            if wert := self._sure(answer, feld):
                yield Abweichung(feld, wert, stelle)

    def _sure(self, answer: Answer, field: str) -> str | None:
        """A finding costs the clerk a click, so one without a score counts."""
        return answer.fields.get(field) if answer.scores.get(field, 1) >= _SURE else None

    @cached_property
    def _questions(self) -> Json:
        def question(options: list[str], *lines: str) -> Json:
            return one_of(options) | {"description": "\n".join(lines)}

        asked = {}
        for nr, stelle in enumerate(self._unexplained, 1):
            ask = "Ist das ein Wunsch, eine Absage oder nur eine Mitteilung?"
            kinds = ["Wunsch", "Absage", "Mitteilung"]
            asked[f"satz_{nr}"] = question(kinds, quoted(stelle.zitat), ask)
        if "bus" in self._mentions:
            asked["bus"] = question(["ja", "nein"], "Sollen wir einen Bus stellen?")
        if said := self._mentions.get("einzelzimmer"):
            counts = list(map(str, range(min(self.reise.hoechstens, 99) + 1)))
            ask = "Wie viele Einzelzimmer möchte der Kunde insgesamt?"
            asked["einzelzimmer"] = question(counts, quoted(said.zitat), ask)
        return asked

    @cached_property
    def _unexplained(self) -> list[Stelle]:
        return zitate.unexplained(self.reise.plan, self.auftrag.nachrichten)[:_MAX_FINDINGS]

    @cached_property
    def _mentions(self) -> dict[str, Stelle]:
        """The last sentence on each subject, since a later word corrects an earlier one."""
        sentences = zitate.sentences(self.reise.plan, self.auftrag.nachrichten)
        return {
            feld: each
            for each in sentences
            for feld, words in _SUBJECTS.items()
            if words.search(each.zitat)
        }


def uebersicht(entwurf: Entwurf) -> str:
    """The whole offer in few tokens, for a model that would take long to read the letter."""
    a = entwurf.anfrage
    days = zeitraum(a.anreise, a.abreise) if a.anreise and a.abreise else ""
    names = (f"{each.bezeichnung}{' (Option)' * each.optional}" for each in entwurf.positionen)
    return f"{a.ziel}, {days}, {personenzahl(a.personen or 0, a.personen_bis)}: {'; '.join(names)}"
