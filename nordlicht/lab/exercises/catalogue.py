"""The exercises' texts."""

import tomllib
from dataclasses import replace
from importlib.resources import files

from nordlicht.lab.drill.scenes import SCENES, SHORT_TRIP, Scene
from servers.common.wire import Wire


class Exercise(Wire):
    name: str
    title: str
    topic: str
    setup: str
    question: str
    options: list[str]
    answer: int
    explanation: str
    evidence: list[str]

    @property
    def scene(self) -> Scene:
        """On a short trip and with at most one hold, so that a learner can follow the trace."""
        scene = SCENES[self.name]
        return replace(scene, sample=SHORT_TRIP, approve=scene.approve[:1])


_TABLES = tomllib.loads((files("nordlicht.lab.exercises") / "exercises.toml").read_text("utf-8"))
EXERCISES = {name: Exercise(name=name, **table) for name, table in _TABLES.items()}
