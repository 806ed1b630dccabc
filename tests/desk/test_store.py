"""The database: its schema, and who may write a run."""

import asyncio
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from orchestrator.desk import runs
from orchestrator.desk.errors import NotFound
from orchestrator.desk.execution import execute
from orchestrator.desk.records import load_approval, load_case, load_pulse, load_run
from orchestrator.harness import Reply
from orchestrator.store.database import Database
from orchestrator.store.tables import metadata
from servers.common.errors import InputError
from tests.rig import Scripted, by_rules


def test_the_migrations_build_the_tables_that_the_code_expects(database_url):
    with closing(Database(database_url)) as database, database.engine.connect() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": "orchestrator_version"}
        )

        assert compare_metadata(context, metadata) == []


@pytest.mark.parametrize("load", [load_run, load_pulse, load_case, load_approval])
def test_an_id_with_a_nul_is_unknown(database_url, load):
    """PostgreSQL refuses the character in any text."""
    with (
        closing(Database(database_url)) as database,
        database.engine.connect() as connection,
        pytest.raises(NotFound),
    ):
        load(connection, "a\x00")


def test_a_newer_versions_database_is_refused(tmp_path):
    url = f"sqlite:///{tmp_path / 'new.db'}"
    with closing(Database(url)) as database, database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE orchestrator_version SET version_num = '9999'")

    with pytest.raises(InputError, match="neueren"):
        Database(url)


class Paused(Scripted):
    def __init__(self):
        super().__init__()
        self.asked, self.resume = asyncio.Event(), asyncio.Event()

    async def complete(self, request):
        self.asked.set()
        await self.resume.wait()
        return await super().complete(request)


async def test_a_worker_that_was_given_up_on_cannot_write_any_more(rig):
    slow = Paused()
    rig.use(model=slow)
    run = await rig.submit()
    zombie = asyncio.create_task(execute(rig.desk, run.id))
    await slow.asked.wait()
    rig.use(model=Scripted(), running={})
    finished = await rig.finish(run)
    events = await rig.events(run)

    slow.resume.set()
    await zombie

    assert len(slow.requests) == 1
    assert (await runs.get(rig.desk, run.id), await rig.events(run)) == (finished, events)


async def test_cancelling_stops_a_run_in_the_middle_of_a_request(rig):
    rig.use(model=Paused())
    run = await rig.submit()
    worker = asyncio.create_task(execute(rig.desk, run.id))
    await rig.desk.model.asked.wait()

    await runs.cancel(rig.desk, run.id)
    await worker

    assert (await runs.get(rig.desk, run.id)).status == "cancelled"
    assert await rig.ledger("hotel") == []


async def test_a_fault_of_our_own_fails_the_run(rig, monkeypatch):
    monkeypatch.setattr("orchestrator.team.abschluss.brief", lambda *_: 1 / 0)
    run = await rig.quote()

    assert (run.status, run.entwurf) == ("failed", None)
    assert run.rounds["kalkulation"] == 2


async def test_a_restart_keeps_the_price_and_the_pruefers_objection(rig):
    def die(_):
        rig.desk.running[run.id].cancel()
        return Reply()

    objection = Reply('{"urteil": "ton_passt_nicht"}')
    rig.use(model=Scripted(True, texter=[by_rules, die], pruefer=[objection]))
    run = await rig.submit()
    assert (await rig.finish(run)).status == "running"
    rig.use(model=Scripted(True, kalkulation=[]))

    assert (await rig.finish(run)).entwurf.einwaende == ("Der Ton passt nicht zur Anfrage.",)
