import pytest

from nordlicht.lab.lessons.kurs import tools
from orchestrator.harness import McpServer
from servers.common.tools import build_server
from tests.lessons.exercise import checks


class TestNote(checks.TestNote):
    note = staticmethod(tools.note)


@pytest.fixture
async def use(index):
    async with McpServer(build_server("kurs", tools.tools(index))) as server:
        yield lambda tool, **arguments: server.read(tool, arguments, 30)


async def test_the_handbook_prints_the_table_that_note_goes_by(use):
    handbuch = tools.HANDBUCH.read_text("utf-8")
    for punkte in (80, 70, 65, 60, 55, 50, 47, 44, 42, 40):
        grade = (await use("note", punkte=punkte))["note"]
        assert f"Ab {punkte} Punkten gibt es die Note {grade}." in handbuch


@pytest.mark.parametrize(
    ("a", "b", "summe"),
    [(41, 37, 78), (0.1, 0.2, 0.3), (100_000, 100_000, 200_000), (-100_000, 0.5, -99_999.5)],
)
async def test_addiere_is_exact_up_to_its_limits(use, a, b, summe):
    assert await use("addiere", a=a, b=b) == {"summe": summe}


async def test_the_server_refuses_what_a_tool_does_not_take(use):
    no_numbers = [True, "5", None, [5], float("nan"), float("inf"), float("-inf")]
    refused = [
        *(("note", {"punkte": each}) for each in checks.REFUSED),
        *(("addiere", {"a": each, "b": 1}) for each in [*no_numbers, 100_000.01, -100_000.01]),
        *(("addiere", {"a": 1, "b": each}) for each in [*no_numbers, 100_000.01, -100_000.01]),
        *(("suche", {"text": each}) for each in ["", " ", "x" * 301, 5, None]),
        ("addiere", {"a": 1}),
        ("note", {"punkte": 50, "bonus": 1}),
    ]
    for tool, arguments in refused:
        assert (await use(tool, **arguments)).error == "invalid", (tool, arguments)


async def test_suche_takes_1_to_300_characters(use):
    for text in ("x", "x" * 300):
        assert await use("suche", text=text) == {"abschnitte": []}


async def test_suche_gives_the_two_best_passages_and_says_which_fit(use):
    best, second = (await use("suche", text="Wie lange dauert ein Vortrag?"))["abschnitte"]

    assert "zehn Minuten" in best["text"]
    assert (best["passt"], second["passt"]) == (True, False)
