"""First starts, and processes that do not become ready."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from nordlicht.launcher import Processes
from nordlicht.starting import StartFailed
from orchestrator.store.database import Database
from servers.common.errors import InputError

LOGS = "import logging, sys; from servers.common.logs import log_to; log_to(sys.stdout)"


def test_a_new_database_is_opened_while_another_process_is_creating_it(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "new.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        monkeypatch.setattr("time.sleep", lambda _: other.rollback())  # done once we wait for it

        with closing(Database(f"sqlite:///{tmp_path / 'new.db'}")):
            assert other.execute("SELECT count(*) FROM runs").fetchone() == (0,)
            assert other.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Launches some Python in a service's place, and gives the lines of the complaint."""
    popen = subprocess.Popen

    def run(code, seconds="", model="rules"):
        monkeypatch.setenv("NORDLICHT_START_SECONDS", seconds)
        command = [sys.executable, "-u", "-c", code]
        monkeypatch.setattr("subprocess.Popen", lambda _, **options: popen(command, **options))
        with Processes(tmp_path, ["orchestrator"]) as processes:
            monkeypatch.setattr(Processes, "servers", {})
            processes.environment["NORDLICHT_MODEL"] = model
            with pytest.raises(StartFailed) as failed:
                processes.start()
        return str(failed.value).splitlines()

    return run


@pytest.mark.slow
def test_a_process_that_dies_is_named_with_the_end_of_its_log(start):
    first, *lines = start(f"{LOGS}; [logging.error(f'Rügen {{n}}') for n in range(50)]; 1 / 0")

    assert "„orchestrator“" in first and "Code 1" in first and "orchestrator.log" in first
    assert "Rügen 49" in lines and "Rügen 9" not in lines
    assert lines[-1] == "ZeroDivisionError: division by zero"
    [line] = start("raise SystemExit(3)")
    assert "Code 3" in line and "hat nichts" in line  # and nothing of the start before


@pytest.mark.slow
@pytest.mark.parametrize("model", ["rules", "local"])
def test_a_process_that_hangs_is_given_up(start, model):
    [line] = start("print('lade numpy'); input()", "2", model)

    assert "„orchestrator“ ist nicht bereit geworden" in line and line.endswith("lade numpy")


@pytest.mark.slow
@pytest.mark.parametrize(("model", "words"), [("rules", "nicht bereit"), ("local", "Code 7")])
def test_only_a_local_model_gets_more_time_while_it_works(start, model, words):
    work = "for _ in range(25): time.sleep(0.1); sum(range(300_000))"

    assert words in start(f"import time\n{work}\nraise SystemExit(7)", "1", model)[0]


def test_a_bad_limit_is_named(start):
    with pytest.raises(InputError, match="NORDLICHT_START_SECONDS muss"):
        start("", "2m")
