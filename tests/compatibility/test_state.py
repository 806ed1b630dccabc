"""Data stored by a release opens, whole, in every later one.

Each `state-*` folder was written by that release's own code (`record.py`). Its `expected.json`
holds what that release's API answered.
"""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from mcp import Client
from pydantic_core import to_jsonable_python

from nordlicht.lab.classroom.register import open_register
from nordlicht.settings import load_settings
from nordlicht.wiring import open_desk
from orchestrator.api.app import build_api
from orchestrator.desk import runs
from orchestrator.desk.events import event_of
from orchestrator.desk.exports import export
from orchestrator.gateway.config import load
from orchestrator.gateway.console import Console
from orchestrator.gateway.tables import open_state, pins
from servers.buchungen import server, store
from tests.support import Clock
from tests.web.support import signed_in, visit

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
FOLDERS = sorted(Path(__file__).parent.glob("state-*"))


def within(old, new):
    """Whether `new` says all that `old` said. It may have more fields."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


async def class_in(state):
    with closing(open_register(load_settings(state).url(state, "labor"))) as register:
        return to_jsonable_python([await register.seats(), await register.attempts()])


def gateway_in(state):
    with closing(open_state(config := state / "gateway.toml")) as database:
        console = Console(database, print, Clock())
        found = [load(config).tools, console.approvals(), console.calls(9)]
        pinned = database.write_now(lambda c: [list(row) for row in c.execute(pins.select())])
    return to_jsonable_python([*found, pinned])


def test_the_first_release_and_this_one_have_a_folder():
    number = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["version"].rpartition(".")[0]
    assert {"state-1.0", f"state-{number}"} <= {folder.name for folder in FOLDERS}


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
async def test_it_opens(folder, tmp_path):
    state = shutil.copytree(folder, tmp_path / "state")
    expected = json.loads((state / "expected.json").read_text("utf-8"))
    settings = load_settings(state)

    async with open_desk(state, settings) as desk:
        headers = {"Authorization": f"Bearer {expected['token']}"}
        transport = httpx.ASGITransport(build_api(desk))
        async with httpx.AsyncClient(transport=transport, headers=headers) as api:
            for path, answer in expected["answers"].items():
                assert within(answer, (await api.get(f"http://api{path}")).json()), path
        assert (await export(desk, expected["run"], "pdf")).content.startswith(b"%PDF")
        assert desk.bestand.ziele() == expected["ziele"]
        found = [await each.lookup(expected["hold"]) for each in await desk.bestand.adapters()]
        assert "held" in [each.status for each in found]

    engine = store.open_store(settings.url(state, "buchungen"))
    async with Client(server.build(engine)) as client:
        found = await client.call_tool("buchung_lesen", {"nummer": expected["buchung"]["nummer"]})
    engine.dispose()
    assert within(expected["buchung"], found.structured_content)
    if "gateway" in expected:
        assert within(expected["gateway"], gateway_in(state))
        assert within(expected["class"], await class_in(state))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
async def test_its_traces_show_every_call_on_their_page(folder, tmp_path):
    state = shutil.copytree(folder, tmp_path / "state")
    async with open_desk(state, load_settings(state)) as desk, signed_in(desk) as client:
        for run in (await runs.page(desk, limit=50)).items:
            calls = [e for e in (await runs.trace(desk, run.id))[1] if e["kind"] == "call"]
            page = await visit(client, f"/runs/{run.id}/trace")

            assert page.status == 200 and len(page.html.select(".questions")) == len(calls)
            assert "inzwischen veraltet" not in page.text and "verletzt" not in page.text


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_its_trace_events_keep_their_stored_form_through_their_types(folder, tmp_path):
    with closing(sqlite3.connect(shutil.copy(folder / "orchestrator.db", tmp_path))) as database:
        stored = [json.loads(data) for [data] in database.execute("SELECT data FROM events")]

    assert {event["kind"] for event in stored} >= {"request", "reply", "call", "end", "approval"}
    for event in stored:
        assert event.items() <= event_of(event).stored().items()
