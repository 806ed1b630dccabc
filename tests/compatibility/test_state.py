"""Data stored by a release opens, whole, in every later one.

Each `state-*` folder was written by that release's own commands. Its `expected.json` holds what
that release's API answered.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from mcp import Client

from nordlicht.settings import load_settings
from nordlicht.wiring import open_desk
from orchestrator.api.app import build_api
from orchestrator.desk import runs
from orchestrator.desk.events import event_of
from orchestrator.desk.exports import export
from servers.buchungen import server, store
from tests.web.support import signed_in, visit

FOLDERS = sorted(Path(__file__).parent.glob("state-*"))


def within(old, new):
    """Whether `new` says all that `old` said. It may have more fields."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_the_first_release_has_a_folder():
    assert FOLDERS[0].name == "state-1.0"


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
        [adapter] = await desk.bestand.adapters()
        assert (await adapter.lookup(expected["hold"])).status == "held"

    engine = store.open_store(settings.url(state, "buchungen"))
    async with Client(server.build(engine)) as client:
        found = await client.call_tool("buchung_lesen", {"nummer": expected["buchung"]["nummer"]})
    engine.dispose()
    assert within(expected["buchung"], found.structured_content)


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
