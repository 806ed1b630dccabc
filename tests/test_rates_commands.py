"""Keeping rates and bookings on the command line."""

import json
import sys

import pytest
from typer.testing import CliRunner

from nordlicht.cli import app
from nordlicht.commands import rates
from nordlicht.lab.samples import SAMPLES
from servers.common.errors import InputError

SHEET = (
    "Ziel;Art;Name;von;bis;Preis;Einheit;Kontingent\nPrag;Hotel;Haus;1.5.27;9.5.27;54;p.P./N.;40"
)


@pytest.fixture
def run(tmp_path):
    def run(*arguments, input=None):
        words = [*map(str, arguments), "--state", str(tmp_path / "state")]
        return CliRunner().invoke(app, words, input=input, catch_exceptions=False)

    return run


@pytest.fixture
def take(run, tmp_path):
    def take(preis, *options, input=None):
        (file := tmp_path / "t.csv").write_text(SHEET.replace("54", preis), "utf-8")
        return run("import", "tarife", file, "--lieferant", "Moldau", *options, input=input)

    return take


def listed(run):
    return json.loads(run("rates", "list", "--json").stdout)["items"]


def test_without_a_terminal_an_odd_price_is_stored_with_a_warning(run, take, tmp_path):
    assert "weit über" in take("99999", "--dry-run").stderr
    assert not (tmp_path / "state").exists()
    take("54", "--email", "gruppen@moldau.example")
    done = take("0,01", "--json")
    assert json.loads(done.stdout) == {"read": 1, "changed": 1}
    assert "54,00 → 0,01" in done.stderr
    (rate,) = listed(run)
    assert "gefallen" in rate["warnung"]

    run("rates", "set", rate["id"], "Preis=56,50", "kontingent=")
    assert "56,50 €" in run("rates", "list", "prag").stdout
    assert listed(run)[0]["warnung"] is None
    assert "gruppen@moldau.example" in run("rates", "email").stdout
    run("rates", "export", tmp_path / "out.csv")
    assert "56,50" in (tmp_path / "out.csv").read_text("utf-8")
    with pytest.raises(InputError):
        run("rates", "delete", "--search", "prag")
    run("rates", "delete", rate["id"])
    assert listed(run) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
@pytest.mark.parametrize("name", ["neu?", "Rabatt%20"])
def test_a_dry_run_finds_the_stored_rates_in_a_folder_that_a_url_must_escape(tmp_path, name):
    file, folder = tmp_path / "t.csv", tmp_path / name
    words = ["import", "tarife", str(file), "--lieferant", "Moldau", "--state", str(folder)]
    file.write_text(SHEET, "utf-8")
    CliRunner().invoke(app, words, catch_exceptions=False)
    file.write_text(SHEET.replace("54", "56"), "utf-8")
    assert "54,00 → 56,00" in CliRunner().invoke(app, [*words, "--dry-run"]).stderr


def test_a_terminal_is_asked(run, take, monkeypatch):
    monkeypatch.setattr(rates, "_terminal", lambda: True)
    take("54")
    with pytest.raises(InputError, match="Nichts"):
        take("540", input="\n")
    assert listed(run)[0]["zeile"]["preis"] == "54.00"
    take("540", input="j\n")
    assert [(r["zeile"]["preis"], r["warnung"]) for r in listed(run)] == [("540.00", None)]


def test_bookings_are_deleted_by_number_or_all(run):
    def numbers():
        return [row["nummer"] for row in json.loads(run("bookings", "list", "--json").stdout)]

    run("import", "buchungen", SAMPLES / "buchungen.csv")
    first, *rest = numbers()
    with pytest.raises(InputError, match="X-1"):
        run("bookings", "delete", first, "x-1")
    run("bookings", "delete", first.lower())
    assert numbers() == rest
    run("bookings", "delete", "--all")
    assert numbers() == []


def test_one_row_is_counted_in_the_singular(run, tmp_path):
    (file := tmp_path / "t.csv").write_text(SHEET, "utf-8")
    result = run("import", "tarife", file, "--lieferant", "Moldau", "--dry-run")
    assert "1 Zeile gelesen" in result.stdout
