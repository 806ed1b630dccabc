import json
import re

import pytest
from typer.testing import CliRunner

from nordlicht.cli import app
from servers.common.errors import InputError

QUESTION = "Welche Note sind 20 und 25 Punkte, und wo ist die Sprechstunde?"


def lesson(*arguments, **options):
    command = ["lesson", *arguments, "--model", "rules"]
    return CliRunner().invoke(app, command, catch_exceptions=False, **options)


def test_kurs_prints_each_step_in_four_parts():
    shown = lesson("kurs", QUESTION).stdout

    parts = re.findall(r"^  (\w+):", shown, re.MULTILINE)
    assert parts == ["Vorschlag", "Prüfung", "Ausführung", "Ergebnis"] * 4
    assert "addiere(a=20, b=25)" in shown
    assert "kein Sprachmodell" in shown


def test_kurs_reads_standard_input_and_prints_only_json():
    result = lesson("kurs", "-", "--json", input=QUESTION.encode("utf-16"))

    printed = json.loads(result.stdout)
    assert [step.get("tool") for step in printed["steps"]] == ["addiere", "note", "suche", None]
    assert "3,3" in printed["answer"] and "Labor Blau" in printed["answer"]
    assert "BM25" in result.stderr


def test_the_step_limit_is_reported_as_that():
    printed = json.loads(lesson("kurs", QUESTION, "--steps", "2", "--json").stdout)

    assert (printed["ending"], len(printed["steps"])) == ("capped", 2)
    assert "Schrittlimit" in printed["answer"]


def test_kurs_refuses_a_blank_question_and_steps_outside_1_to_6():
    with pytest.raises(InputError, match="leer"):
        lesson("kurs", " ")
    assert [lesson("kurs", QUESTION, "--steps", n).exit_code for n in "07"] == [2, 2]


@pytest.mark.parametrize(
    ("typed", "story"),
    [
        ("", "Gezogene"),
        ("Resume\nContinue\nJa\n", "Gezogene, Gezogene, Plan 1, frei"),
        ("nein\r\ncontinue\r\nja", "Gezogene, Plan 1, Plan 2, frei"),
        ("Nein\nResume\nJa\nResume\n", "Gezogene, Plan 1, Gezogene, Plan 1, frei, Gezogene"),
        ("c\n\nvielleicht\nResume\nEnde\nJa\n", "Gezogene, Plan 1"),
    ],
)
def test_escape_follows_piped_moves_and_ends_with_the_input(typed, story):
    result = lesson("escape", "--seed", "3", input=typed)

    assert ", ".join(re.findall(r"Gezogene|Plan \d|\bfrei\b", result.stdout)) == story
    assert result.exit_code == 0
