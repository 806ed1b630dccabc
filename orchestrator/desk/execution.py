"""Executing a stored run, from wherever an earlier attempt left it."""

import asyncio
import logging
from collections.abc import Callable, Sequence

import sqlalchemy as sa

from orchestrator.desk import due, holds, listing, zusagen
from orchestrator.desk.desk import Desk
from orchestrator.desk.records import load_auftrag, load_last_draft, load_summary
from orchestrator.harness import Json, Trace
from orchestrator.store import cases, runs
from orchestrator.store.database import exclusive
from orchestrator.team.run import run_team
from orchestrator.trip.change import apply
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.vergleich import vergleich
from servers.common.logs import run_id as logged_run_id

_log = logging.getLogger(__name__)


class _Lost(Exception):
    """The run was cancelled, deleted, or taken over by another worker."""


async def execute(desk: Desk, run_id: str, watch: Callable[[Json], None] | None = None) -> None:
    """Safe to call again, and from several workers: only the newest attempt can write."""
    task = asyncio.create_task(_attempt(desk, run_id, watch))
    desk.running[run_id] = task
    try:
        await asyncio.wait([task])
    finally:
        task.cancel()
        if desk.running.get(run_id) is task:
            del desk.running[run_id]
    if not task.cancelled():
        task.result()


async def _attempt(desk: Desk, run_id: str, watch: Callable[[Json], None] | None) -> None:
    logged_run_id.set(run_id)

    def claim(connection: sa.Connection) -> tuple[runs.Row | None, list[Json]]:
        row = runs.update_active(
            connection, run_id, status="running", model=desk.model.label, touched_at=desk.clock()
        )
        return row, runs.trace(connection, run_id) if row and row["attempt"] > 1 else []

    row, earlier = await desk.database.write(claim)
    if row is None:
        return
    auftrag, case_id = await desk.database.read(load_auftrag, row), row["case_id"]

    def save(connection: sa.Connection, /, events: Sequence[Json], **values: object) -> None:
        attempt = row["attempt"]
        if not runs.update_owned(connection, run_id, attempt, touched_at=desk.clock(), **values):
            raise _Lost
        runs.append(connection, run_id, events)

    def finish(connection: sa.Connection, entwurf: Entwurf) -> None:
        exclusive(connection, case_id)
        status = "needs_info" if entwurf.anfrage.fehlend else "drafted"
        save(connection, trace.take())  # so that the proposals come after the calls they rest on
        case = load_summary(connection, case_id)
        entwurf = holds.propose_for_draft(connection, desk, case, entwurf)
        documents = {"entwurf": entwurf.model_dump_json()}
        if row["revision"] > 1 and (last := load_last_draft(connection, row)):
            documents["vergleich"] = vergleich(last, entwurf).model_dump_json()
        save(connection, [], status=status, **documents)
        summary = listing.drafted(case_id, auftrag, entwurf)
        summary |= due.columns(case, entwurf, desk)
        cases.update(connection, case_id, run_status=status, **summary)

    def fail(connection: sa.Connection) -> None:
        exclusive(connection, case_id)
        save(connection, trace.take(), status="failed", error="Interner Fehler; siehe Protokoll.")
        cases.update(connection, case_id, run_status="failed")

    trace = Trace(
        earlier, store=lambda new: desk.database.write(save, new), watch=watch, clock=desk.clock
    )
    try:
        try:
            if row["revision"] > 1:  # a new case has no supplier's answer yet
                await zusagen.register(desk, apply(auftrag.plan, auftrag.change))
            ziele = await desk.ziele(leistungen=not auftrag.plan.anfrage.ziel)
            harness = desk.harness(trace)
            entwurf = await run_team(auftrag, case_id, desk.betrieb, ziele, desk.servers, harness)
            await desk.database.write(finish, entwurf)
            if row["revision"] > 1:
                await holds.update_expiries(desk, case_id)
            _log.info("run ended")
        except (_Lost, sa.exc.OperationalError):
            raise  # without a database the run stays as it is, and is taken up again
        except Exception:
            _log.exception("run failed")
            await desk.database.write(fail)
    except _Lost:
        _log.info("run is no longer ours")
