import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from nordlicht.commands.search import ask, search
from orchestrator.knowledge import index
from servers.common.errors import InputError

app = typer.Typer()
app.command()(search)
app.command()(ask)


@pytest.fixture
def run(docs, monkeypatch):
    """Runs a command on the course notes, as on an install without the `local` extra."""
    monkeypatch.setattr(index, "find_spec", lambda _: None)
    return lambda *arguments, **options: CliRunner().invoke(
        app, [*arguments, "--docs", str(docs)], catch_exceptions=False, **options
    )


def test_search_shows_the_source_and_keeps_notes_off_standard_output(run):
    result = run("search", "Wo ist die Sprechstunde?", "-k", "1")

    assert result.stdout.startswith("[Abschnitt 1] kurs.md, Kurs › Sprechstunde")
    assert "BM25" in result.stderr
    assert "BM25" not in result.stdout


def test_every_piped_line_gets_one_line_of_json(run):
    lines = "Prüfung\r\n\r\n" + "x" * 2000 + "\r\nVortrag"

    result = run("search", "-", "--json", input=lines.encode("cp1252"))

    hits = [json.loads(line)["hits"] for line in result.stdout.splitlines()]
    assert [[hit["source"] for hit in each] for each in hits] == [
        ["kurs.md, Kurs › Termine"],
        [],
        [],
        ["kurs.md, Kurs › Vortrag"],
    ]
    assert "Zeile 3" in result.stderr


def test_ask_gives_the_answer_with_its_sources(run):
    result = run("ask", "-", "--model", "rules", "--json", input="Wann sind die Folien abzugeben?")

    reply = json.loads(result.stdout)
    assert reply["found"] is True
    assert reply["answer"].endswith("14.03.2027 um 23:59 abzugeben. [Abschnitt 1]")
    assert [source["source"] for source in reply["sources"]] == ["kurs.md, Kurs › Termine"]
    assert reply["model"].startswith("rules")


def test_a_refusal_loads_no_model(run):
    result = run("ask", "Wann hat die Mensa geöffnet?", "--model", "local:/fehlt", "--json")

    reply = json.loads(result.stdout)
    assert (reply["found"], reply["sources"], reply["model"]) == (False, [], None)


def test_the_baseline_takes_size_and_overlap(run):
    result = run("search", "Folien", "--baseline", "--size", "100", "--overlap", "0", "--json")

    assert json.loads(result.stdout)["hits"][0]["text"].endswith("Der Demo Day ist")
    with pytest.raises(InputError, match="--baseline"):
        run("search", "Folien", "--overlap", "10")


@pytest.mark.slow
def test_a_piped_line_is_answered_before_the_next_arrives(docs, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    # None in `sys.modules` makes a package look as if it were not installed.
    program = (
        "import sys, typer; sys.modules['torch'] = None;"
        "from nordlicht.commands.search import search; typer.run(search)"
    )
    command = [sys.executable, "-c", program, "-", "--docs", docs, "--json"]

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"Sprechstunde\n")
        process.stdin.flush()
        first = json.loads(process.stdout.readline())

    assert "Labor Blau" in first["hits"][0]["text"]
