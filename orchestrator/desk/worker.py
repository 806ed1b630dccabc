"""The service's queue and its background work, on DBOS. Nothing else knows DBOS."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID
from sqlalchemy.exc import SQLAlchemyError
from tenacity import before_sleep_log, retry, retry_if_exception_type, wait_exponential

from orchestrator.desk.desk import Desk
from orchestrator.desk.execution import execute
from orchestrator.desk.settlement import settle
from orchestrator.store import runs, workers
from servers.common.logs import run_id as logged_run_id

# DBOS recovers only workflows of its own version. Ours is one call that takes a run's id and
# will stay that, so runs queued before an upgrade are finished after it.
_VERSION = "1"
_ORPHANED = {"queued": timedelta(seconds=10), "running": timedelta(minutes=15)}
_KEPT, _BATCH = timedelta(days=1), 500
_log = logging.getLogger(__name__)
# Without a limit: a workflow that gave up before its claim could never be enqueued again.
_outlast_the_database = retry(
    retry=retry_if_exception_type(SQLAlchemyError),
    wait=wait_exponential(max=30),
    before_sleep=before_sleep_log(_log, logging.ERROR),
)


@asynccontextmanager
async def working(
    desk: Desk, *, worker: str, concurrency: int, lapse: float
) -> AsyncIterator[Desk]:
    """The desk with a queue. A worker that is silent for `lapse` seconds loses its runs.

    A worker that comes back with the same name and concurrency takes up its own runs at once.
    """
    # DBOS stores a queue's limit in the database, for all workers. So each limit has its queue.
    queue = f"runs-{concurrency}"
    worker = f"{worker}/{queue}"

    @DBOS.workflow(name="run")
    async def workflow(run_id: str) -> None:
        # No steps: a replayed step would hand a model results that have aged since. The trace
        # is the checkpoint, and the harness checks it for freshness.
        logged_run_id.set(run_id)
        await _outlast_the_database(execute)(desk, run_id)

    async def enqueue(run_id: str, attempt: int = 0) -> None:
        with SetWorkflowID(f"{run_id}-{attempt}"):
            await DBOS.enqueue_workflow_async(queue, workflow, run_id)
        DBOS.wake_queue(queue)

    async def heartbeat() -> None:
        # One reading of the clock, or a worker whose write was slow would find itself lapsed.
        now = desk.clock()
        await desk.database.write(workers.beat, worker, now)
        silent = now - timedelta(seconds=lapse)
        if lapsed := await desk.database.read(workers.lapsed, silent):
            _log.warning("taking over the runs of %s", ", ".join(lapsed))
            await DBOS.recover_workflows_async(lapsed)
            await desk.database.write(workers.forget, lapsed)
        await adopt_queues()

    async def adopt_queues() -> None:
        queues = {each.name for each in await DBOS.list_queues_async()}
        served = {name.rpartition("/")[2] for name in await desk.database.read(workers.names)}
        if deserted := list(queues - served):
            while waiting := await _workflows(queue_name=deserted, status="ENQUEUED"):
                await DBOS.resume_workflows_async(waiting, queue_name=queue)

    async def forget_finished() -> None:
        # The runs stay. These are DBOS's own records of them, which it never deletes.
        while old := await _workflows(completed_before=(desk.clock() - _KEPT).isoformat()):
            await DBOS.delete_workflows_async(old)

    async def adopt_orphans() -> None:
        # A process may die between storing a run and enqueueing it, and so may a `quote`.
        for status, silence in _ORPHANED.items():
            for orphan in await desk.database.read(runs.untouched, status, desk.clock() - silence):
                await enqueue(*orphan)

    DBOS(
        config={
            "name": "nordlicht",
            "system_database_url": desk.database.engine.url.render_as_string(hide_password=False),
            "application_version": _VERSION,
            "executor_id": worker,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
        }
    )
    await desk.database.write(workers.beat, worker, desk.clock())
    DBOS.listen_queues([queue])
    DBOS.launch()  # from the event loop, so that workflows run on it
    await DBOS.register_queue_async(
        queue, worker_concurrency=concurrency, polling_interval_sec=0.25
    )
    chores = [
        asyncio.create_task(_every(1, lambda: settle(desk))),
        asyncio.create_task(_every(lapse / 5, heartbeat)),
        asyncio.create_task(_every(15, adopt_orphans)),
        asyncio.create_task(_every(3600, forget_finished)),
    ]
    try:
        yield replace(desk, enqueue=enqueue)
    finally:
        for chore in chores:
            chore.cancel()
        await asyncio.to_thread(DBOS.destroy, destroy_registry=True)


async def _workflows(**filters: Any) -> list[str]:
    found = await DBOS.list_workflows_async(
        limit=_BATCH, load_input=False, load_output=False, **filters
    )
    return [each.workflow_id for each in found]


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception:
            _log.exception("background work failed, and will be tried again")
        await asyncio.sleep(seconds)
