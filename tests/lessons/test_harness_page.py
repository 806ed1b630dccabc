"""docs/harness.md: its program runs, and its table is the public surface."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from orchestrator import harness, models
from orchestrator.harness import Reply
from tests.rig import Scripted, call

PAGE = (Path(__file__).parents[2] / "docs" / "harness.md").read_text("utf-8")
PROGRAM = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
STEPS = [Reply(calls=[call(tool, room="office")]) for tool in ("measure", "heat")]


async def run(program, model, typed):
    names = {"__name__": "heizung", "input": lambda _: typed}
    exec(program, names)
    await names["main"](model)


@pytest.mark.parametrize(("typed", "printed"), [("y", "Heating the office\n"), ("n", "")])
async def test_the_program_heats_only_with_approval(typed, printed, capsys):
    model = Scripted(caretaker=STEPS)

    await run(PROGRAM, model, typed)

    assert "16.5" in str(model.requests[-1].messages)
    assert capsys.readouterr().out == printed


async def test_the_program_withholds_a_stale_reading(capsys):
    model = Scripted(caretaker=STEPS)

    await run(PROGRAM.replace("now(UTC)", "fromtimestamp(0, UTC)"), model, "y")

    assert "16.5" not in str(model.requests[-1].messages)
    assert capsys.readouterr().out == ""


def test_the_table_lists_what_is_public_and_all_that_the_program_imports():
    public = {
        (module, name)
        for module, names in re.findall(r"^\| `([\w.]+)` \| (.*?) \|", PAGE, re.MULTILINE)
        for name in re.findall(r"\w+", names)
    }
    imports = re.findall(r"^from ((?:orchestrator|servers)\S+) import (.*)", PROGRAM, re.MULTILINE)

    assert all(hasattr(import_module(module), name) for module, name in public)
    assert public >= {(m.__name__, name) for m in (harness, models) for name in m.__all__}
    assert public >= {(module, name) for module, names in imports for name in names.split(", ")}
