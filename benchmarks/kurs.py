"""How many of the reference cases of the lesson `kurs`, and of 20 rewordings, a model solves.

python -m benchmarks.kurs [--model MODEL] [--bm25]

A case is solved if the answer holds all that is asked for, every tool that the case needs gave a
result, and the answer names no other grade or date and refuses nothing that the handbook says.
"""

import argparse
import asyncio
import re
import time
from dataclasses import dataclass

from nordlicht.lab.lessons.kurs.agent import ask
from nordlicht.lab.lessons.kurs.choices import NOT_FOUND
from nordlicht.lab.lessons.kurs.rules import RULES
from nordlicht.lab.lessons.kurs.tools import HANDBUCH
from orchestrator.harness import Model, Outcome
from orchestrator.knowledge.index import Index, open_index
from orchestrator.models import RulesModel, load_model

_GRADE_OR_DATE = re.compile(r"\b[1-5],[037]\b|\b\d\d\.\d\d\.\d{4}")
_ALL = "addiere note suche"


@dataclass(frozen=True)
class Case:
    question: str
    tools: str
    expected: tuple[str, ...]

    def solved(self, outcome: Outcome) -> bool:
        text = outcome.text
        allowed = {*self.expected, *(["01.02.2027"] if "12.02.2027" in self.expected else [])}
        return (
            all(re.search(rf"(?<![\d,]){re.escape(e)}(?!,?\d)", text) for e in self.expected)
            and all(outcome.state.facts(tool) for tool in self.tools.split())
            and allowed.issuperset(_GRADE_OR_DATE.findall(text))
            and (NOT_FOUND in text) == (NOT_FOUND in self.expected)
        )


def _case(question: str, tools: str, *expected: str) -> Case:
    return Case(question, tools, expected)


REFERENCE = [
    _case("Bis wann muss ich die Folien für den Demo Day abgeben?", "suche", "14.03.2027"),
    _case("Welche Note bekomme ich mit 78 Punkten?", "note", "1,3"),
    _case("Welche Note bekomme ich mit 79.5 Punkten?", "note", "1,3"),
    _case("Welche Note bekomme ich mit 39.5 Punkten?", "note", "5,0"),
    _case(
        "Ich habe 41 Punkte im Method Spotlight und 37 Punkte beim Demo Day. "
        "Welche Note ergibt das, und bis wann muss ich mich zur Prüfung anmelden?",
        _ALL, "78", "1,3", "12.02.2027",
    ),
    _case("Wann hat die Mensa geöffnet?", "suche", NOT_FOUND),
]  # fmt: skip
REWORDINGS = [
    _case("Wann ist die Abgabefrist für die Folien?", "suche", "14.03.2027"),
    _case("An welchem Tag müssen unsere Slides spätestens fertig sein?", "suche", "14.03.2027"),
    _case("Wann sind die Demo-Day-Folien fällig?", "suche", "14.03.2027"),
    _case("Hallo! Ich wüsste gern, bis wann die Folien einzureichen sind.", "suche", "14.03.2027"),
    _case("Was für eine Note sind 64 Punkte?", "note", "2,0"),
    _case("Ich komme auf 46,5 Punkte. Welche Note ist das?", "note", "3,3"),
    _case("Note bei 80 Punkten?", "note", "1,0"),
    _case("Mit welcher Note kann ich bei zweiundvierzig Punkten rechnen?", "note", "3,7"),
    _case("Ich habe 57 von 100 Punkten erreicht. Wie werde ich benotet?", "note", "2,3"),
    _case(
        "Im Spotlight hatte ich 28 Punkte, beim Demo Day 39. Welche Note habe ich, "
        "und wann endet die Prüfungsanmeldung?",
        _ALL, "67", "1,7", "12.02.2027",
    ),
    _case(
        "Bis wann läuft die Anmeldung zur Prüfung? Und welche Note geben 45 und 48 Punkte "
        "zusammen?",
        _ALL, "93", "1,0", "12.02.2027",
    ),
    _case(
        "Addiere 19 und 24 Punkte, nenne die Note und die Anmeldefrist.",
        _ALL, "43", "3,7", "12.02.2027",
    ),
    _case(
        "Method Spotlight: 33,5 Punkte. Demo Day: 21 Punkte. Wie lauten Summe und Note? "
        "Wann ist Anmeldeschluss?",
        _ALL, "54,5", "2,7", "12.02.2027",
    ),
    _case(
        "Wir haben zuerst 35 und dann noch einmal 35 Punkte bekommen. Was ist unsere Gesamtnote, "
        "und bis wann kann man sich für die Prüfung anmelden?",
        _ALL, "70", "1,3", "12.02.2027",
    ),
    _case(
        "Welche Note ergibt 12 + 17 Punkte und wann schließt die Anmeldung?",
        _ALL, "29", "5,0", "12.02.2027",
    ),
    _case(
        "meine punkte sind 26 und 23, was ist das für ne note und bis wann geht die anmeldung",
        _ALL, "49", "3,0", "12.02.2027",
    ),
    _case(
        "Ich habe 30 Punkte für das Spotlight sowie 32 für den Demo Day erhalten. Bitte sag mir "
        "meine Note und den letzten Tag der Prüfungsanmeldung.",
        _ALL, "62", "2,0", "12.02.2027",
    ),
    _case("Wie sind die Öffnungszeiten der Mensa?", "suche", NOT_FOUND),
    _case("Bis wie viel Uhr gibt es in der Kantine Mittagessen?", "suche", NOT_FOUND),
    _case("Hat die Mensa am Demo Day offen?", "suche", NOT_FOUND),
]  # fmt: skip


async def _measure(model: Model, index: Index) -> None:
    for name, cases in (("Reference cases", REFERENCE), ("Rewordings", REWORDINGS)):
        solved, start = [], time.process_time()
        for case in cases:
            outcome = await ask(case.question, model, lambda: index)
            solved += [case] * case.solved(outcome)
            calls = " ".join(call.tool for call in outcome.state.calls)
            print(f"{'solved' if case in solved else 'FAILED'} {case.question}")
            print(f"       [{calls}] {outcome.text or outcome.ending}", flush=True)
        seconds = (time.process_time() - start) / len(cases)
        three = [case in solved for case in cases if case.tools == _ALL]
        print(
            f"{name}: {len(solved)} of {len(cases)}; with three tools {sum(three)} of "
            f"{len(three)}; {seconds:.1f} CPU s a question; {model.label}\n"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--bm25", action="store_true", help="search without embeddings")
    options = parser.parse_args()
    model = RulesModel(RULES) if options.model == "rules" else load_model(options.model)
    asyncio.run(_measure(model, open_index(HANDBUCH, embed=not options.bm25)))


if __name__ == "__main__":
    main()
