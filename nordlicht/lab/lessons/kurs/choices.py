"""What a small model may choose from in each round. A local one decodes under these schemas.

They help it, and guard nothing. The guard is the agent's check, which holds for any model.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from nordlicht.lab.lessons.kurs.figures import german
from nordlicht.lab.lessons.kurs.question import Question
from orchestrator.harness import Call, Fact, Json, State, closed, one_of
from orchestrator.knowledge.keywords import terms
from orchestrator.knowledge.sentences import sentence_spans

NOT_FOUND = "Dazu habe ich im Kurshandbuch nichts gefunden."
_SENTENCES = 3  # for each search; the answers on offer are their product
_CLOSE = 0.75  # of the best sentence's share


@dataclass(frozen=True)
class Choices:
    """Each tool's method gives its schema, or None if it has nothing left to do."""

    question: Question

    def addiere(self, state: State) -> Json | None:
        unused = self._unused(state)
        if len(unused) < 2 or self.question.separate:
            return None
        return closed(a=_among(unused[:-1]), b=_among(unused[1:]))

    def note(self, state: State) -> Json | None:
        if self.addiere(state):  # or the model grades each summand
            return None
        punkte = [number for number in self._unused(state) if 0 <= number <= 100]
        return closed(punkte=_among(punkte)) if punkte and self.question.graded else None

    def suche(self, state: State) -> Json | None:
        searched = [call.arguments["text"] for call in _answered(state, "suche")]
        topics = [topic for topic in self.question.topics if topic not in searched]
        return closed(text=one_of(topics)) if topics else None

    def steer(self, state: State) -> str:
        """No answer while a part of the question is still open."""
        offered = self.addiere(state) or self.note(state) or self.suche(state)
        return "required" if offered else "auto"

    def answer(self, state: State) -> Json:
        """All that was calculated, then for each search one of its sentences or a refusal.

        The refusal is code's: offered beside the right sentence, a small model takes it at random.
        """
        calculated = list(self._calculated(state))
        found = product(*(_sentences(call) or [NOT_FOUND] for call in _answered(state, "suche")))
        answers = (" ".join(dict.fromkeys([*calculated, *each])) or NOT_FOUND for each in found)
        return one_of(dict.fromkeys(answers))

    def _unused(self, state: State) -> list[float]:
        """Each number goes into one call, and a sum takes the place of its summands."""
        unused = list(self.question.operands)
        for call in _answered(state, "addiere", "note"):
            for number in call.arguments.values():
                if number in unused:
                    unused.remove(number)
            if call.tool == "addiere":
                unused.insert(0, call.facts[0].shown["summe"])
        return unused

    def _calculated(self, state: State) -> Iterator[str]:
        for call in _answered(state, "addiere", "note"):
            given, result = " + ".join(map(german, call.arguments.values())), call.facts[0].shown
            if call.tool == "addiere":
                yield f"{given} = {german(result['summe'])}."
            else:
                yield f"Die Punktzahl {given} ergibt die Note {result['note']}."
        for number in self._unused(state):
            if self.question.graded and not 0 <= number <= 100:
                yield f"Für die Punktzahl {german(number)} gibt es keine Note."


def fitting(result: Json, *_: object) -> list[Fact]:
    """Of a search, a small model sees only the passages that fit. It would quote any other."""
    if "abschnitte" in result:
        result = {"abschnitte": [each["text"] for each in result["abschnitte"] if each["passt"]]}
    return [Fact(result)]


def _answered(state: State, *tools: str) -> list[Call]:
    return [call for call in state.calls if call.tool in tools and call.facts]


def _sentences(search: Call) -> list[str]:
    """Those that share most with the search text, best first."""
    asked = set(terms(search.arguments["text"]))
    shared = {
        text[start:end].removeprefix("- "): len(asked.intersection(terms(text[start:end])))
        for text in search.facts[0].shown["abschnitte"]
        for start, end in sentence_spans(text)
    }
    best = sorted(shared, key=lambda sentence: -shared[sentence])[:_SENTENCES]
    return [sentence for sentence in best if shared[sentence] >= _CLOSE * shared[best[0]]]


def _among(values: list[float]) -> Json:
    return {"type": "number", "enum": list(dict.fromkeys(values))}
