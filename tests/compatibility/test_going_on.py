"""A case that the first release stored can be revised, and its hold released."""

import json
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from pathlib import Path

import pytest

from nordlicht.settings import load_settings
from nordlicht.wiring import open_desk
from orchestrator.desk import approvals, cases, decisions, runs
from orchestrator.harness import McpServer
from servers.lieferanten import server as lieferanten
from servers.lieferanten import store
from servers.lieferanten.tarife.bestand import Bestand
from servers.rechner import server as rechner
from tests.desk.support import approvals_of, mark, reply, revise
from tests.rig import Rig
from tests.support import Clock

FOLDER = Path(__file__).parent / "state-1.0"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.fixture
def state(tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "state")


@asynccontextmanager
async def opened(state):
    """The desk on the stored databases, with its servers in this process."""
    settings, clock = load_settings(state), Clock()
    url = settings.url(state, "lieferanten")
    async with open_desk(state, settings) as desk:
        with closing(Bestand(url, clock)) as bestand:
            spent, key = store.open_store(url), desk.approval_key
            served = lieferanten.build(bestand.adapters, spent, key=key, deadline=4, clock=clock)
            async with McpServer(served) as suppliers, McpServer(rechner.build()) as prices:
                servers = replace(desk.servers, lieferanten=suppliers, rechner=prices)
                yield Rig(replace(desk, servers=servers, bestand=bestand, clock=clock), clock, {})
            spent.dispose()


@pytest.fixture
async def old(state):
    async with opened(state) as rig:
        yield rig, await runs.get(rig.desk, EXPECTED["run"])


@pytest.mark.parametrize("status", ["accepted", "open"])
async def test_its_letter_and_price_do_not_move(old, status):
    rig, run = old
    await mark(rig, run, status)
    again = await reply(rig, await revise(rig, run), "Vielen Dank!")

    assert again.entwurf.preis.model_dump(
        exclude={"staffeln", "zahlplan"}
    ) == run.entwurf.preis.model_dump(exclude={"staffeln", "zahlplan"})
    assert (again.plan.wortlaut, again.plan.auszuege) == (run.plan.wortlaut, run.plan.auszuege)
    assert [p.bedarf for p in again.entwurf.positionen] == [
        p.bedarf for p in run.entwurf.positionen
    ]
    assert await approvals_of(rig, run) == [("hold", "held")]


async def test_it_is_amended_and_its_hold_adjusted_and_released(old):
    rig, run = old
    amended = await revise(rig, run, korrektur={"personen": run.plan.anfrage.personen - 2})
    adjusted = await decisions.approve(rig.desk, amended.approvals[-1].id, by="anna")
    release = await approvals.open_release(rig.desk, EXPECTED["hold"], by="anna")
    released = await decisions.approve(rig.desk, release.id, by="anna")

    assert amended.entwurf.preis.nachtrag.bisher == run.entwurf.preis.gesamt
    assert (adjusted.kind, adjusted.status, released.status) == ("adjust", "held", "released")
    assert await approvals.holds(rig.desk) == []


@pytest.mark.parametrize("revision", [1, 3])
async def test_a_run_that_was_still_queued_is_finished(state, revision):
    with closing(sqlite3.connect(state / "orchestrator.db")) as db, db:
        [(run_id, stored)] = db.execute(
            "SELECT id, entwurf FROM runs WHERE revision = ?", [revision]
        )
        db.execute("UPDATE runs SET status = 'queued', entwurf = NULL WHERE id = ?", [run_id])
        db.execute("DELETE FROM events WHERE run_id = ?", [run_id])
    stored = json.loads(stored)

    async with opened(state) as rig:
        entwurf = (await rig.finish(await runs.get(rig.desk, run_id))).entwurf

    assert entwurf.anfrage.personen == stored["anfrage"]["personen"]
    assert (entwurf.preis and f"{entwurf.preis.gesamt}") == (stored["preis"] or {}).get("gesamt")


async def test_it_is_found_without_its_umlauts(old):
    rig, run = old
    word = next(w for w in run.auftrag.nachrichten[0].text.split() if "ö" in w)

    found = await cases.page(rig.desk, limit=9, search=word.replace("ö", "oe"))

    assert [case.id for case in found.items] == [run.case_id]
