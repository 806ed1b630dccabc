"""The queue on the real DBOS, in this process."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest
from dbos import DBOS

from orchestrator.desk import runs
from orchestrator.desk.worker import working
from servers.common.clock import now
from tests.rig import open_rig
from tests.support import until

pytestmark = pytest.mark.slow


async def test_workers_keep_their_own_limits_and_take_over_from_each_other(tmp_path):
    # A name that a URL must escape, like every path on Windows.
    (folder := tmp_path / "Jörg Müller & Co").mkdir()
    async with open_rig(folder) as rig:
        plain, started = rig.desk, asyncio.Event()

        class Stuck:
            label, capable = "stuck", False

            async def complete(self, _):
                started.set()
                await asyncio.Event().wait()

        stuck, others = replace(plain, model=Stuck()), asyncio.all_tasks()
        async with working(stuck, worker="small", concurrency=1, lapse=1) as rig.desk:
            submitted = [await rig.submit() for _ in range(3)]
            await started.wait()
        for task in asyncio.all_tasks() - others:  # as if its process had ended
            task.cancel()

        async def statuses():
            return [(await runs.get(plain, run.id)).status for run in submitted]

        async def all_drafted():
            return await statuses() == ["drafted"] * 3

        async with working(plain, worker="large", concurrency=100, lapse=1) as rig.desk:
            limits = [
                await q.get_worker_concurrency_async() for q in await DBOS.list_queues_async()
            ]
            assert sorted(limits) == [1, 100]
            assert sorted(await statuses()) == ["queued", "queued", "running"]
            rig.clock.move(seconds=2)
            await until(all_drafted, 90)

            async def all_recorded():
                return len(await DBOS.list_workflows_async(status="SUCCESS")) >= 3

            await until(all_recorded, 90)

        async def forgotten():
            return not await DBOS.list_workflows_async(status="SUCCESS")

        later = replace(plain, clock=lambda: now() + timedelta(days=1, minutes=1))
        async with working(later, worker="large", concurrency=100, lapse=1):
            await until(forgotten, 90)
        assert await all_drafted()
