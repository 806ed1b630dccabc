"""What a learner can play: the exercises, and the sample enquiry."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files

from nordlicht.lab.classroom.register import Outcome
from nordlicht.lab.drill.scenes import FULL_TRIP, SCENES, SHORT_TRIP, Scene
from nordlicht.lab.suppliers.app import ARTEN
from nordlicht.lab.suppliers.modes import Mode
from orchestrator.desk.records import Run
from orchestrator.harness import Json
from servers.common.wire import Wire


class Exercise(Wire):
    name: str
    title: str
    short: str
    topic: str
    setup: str
    question: str
    options: list[str]
    answer: int
    explanation: str
    evidence: list[str]

    @property
    def label(self) -> str:
        return f"Übung {list(EXERCISES).index(self.name) + 1}"

    def grade(self, prediction: int | None, run: Run, events: Sequence[Json]) -> Outcome:
        """A run that did not show what the exercise is about decides nothing."""
        if run.status != "drafted" or None in self.scene.find(events):
            return "ungraded"
        return "right" if prediction == self.answer else "wrong"

    @property
    def scene(self) -> Scene:
        """On a short trip and with at most one hold, so that a learner can follow the trace."""
        scene = SCENES[self.name]
        return replace(scene, sample=SHORT_TRIP, approve=scene.approve[:1])


def sample(switches: Mapping[str, Mode]) -> Scene:
    """The choir's enquiry, with what it takes for each of these faults to strike."""
    faults = {name: mode for name, mode in switches.items() if mode is not Mode.OK}
    after_holding = (Mode.HOLD_DROP, Mode.HOLD_HANG)
    return Scene(
        "Beispielanfrage",
        "",
        [],
        faults,
        subject=SCENES["buchungen"].subject if "buchungen" in faults else "",
        approve=tuple(ARTEN[name] for name, mode in faults.items() if mode in after_holding),
        sample=FULL_TRIP if "programm" in faults else SHORT_TRIP,
    )


_TABLES = tomllib.loads((files("nordlicht.lab.exercises") / "exercises.toml").read_text("utf-8"))
EXERCISES = {name: Exercise(name=name, **table) for name, table in _TABLES.items()}
