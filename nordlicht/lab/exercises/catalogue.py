"""The exercises' texts."""

import tomllib
from importlib.resources import files

from nordlicht.lab.drill.scenes import SCENES, Scene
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
        return SCENES[self.name]


_TABLES = tomllib.loads((files("nordlicht.lab.exercises") / "exercises.toml").read_text("utf-8"))
EXERCISES = {name: Exercise(name=name, **table) for name, table in _TABLES.items()}
