"""Starting, reading and cancelling runs."""

import asyncio
import hashlib
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress

import sqlalchemy as sa

from orchestrator.desk import listing
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotFound, QueueFull
from orchestrator.desk.records import (
    Page,
    Run,
    RunStatus,
    RunSummary,
    load_approvals,
    load_pulse,
    load_run,
    paged,
)
from orchestrator.harness import Json
from orchestrator.store import cases, runs
from orchestrator.store.database import exclusive
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.entwurf import Auftrag


async def submit(
    desk: Desk, nachricht: Nachricht, *, by: str, holds: bool = False, key: str | None = None
) -> Run:
    """The first run of a new case. The same `key` from the same person gives the same run."""
    auftrag = Auftrag(nachrichten=(nachricht,), holds=holds)
    digest = key and _digest(by, key)

    def create(connection: sa.Connection) -> Run:
        if digest:
            exclusive(connection, digest)
            if earlier := runs.by_key(connection, digest):
                return _repeat(load_run(connection, earlier["id"]), auftrag)
        case_id, run_id, now = secrets.token_hex(8), secrets.token_hex(8), desk.clock()
        cases.insert(
            connection,
            id=case_id,
            created_at=now,
            status="open",
            run_id=run_id,
            run_status="queued",
            **listing.unread(case_id, auftrag),
        )
        return add_run(connection, desk, run_id, case_id, 1, auftrag, "Anfrage", by, digest)

    return await start(desk, await desk.database.write(create))


async def submitted(desk: Desk, by: str, key: str) -> bool:
    return bool(await desk.database.read(runs.by_key, _digest(by, key)))


def _digest(by: str, key: str) -> str:
    return hashlib.sha256(f"{by}\n{key}".encode(errors="replace")).hexdigest()


def add_run(
    connection: sa.Connection,
    desk: Desk,
    run_id: str,
    case_id: str,
    revision: int,
    auftrag: Auftrag,
    anlass: str,
    by: str,
    key: str | None = None,
) -> Run:
    if desk.enqueue and runs.count_queued(connection) >= desk.max_queued:
        raise QueueFull("Die Warteschlange ist voll. Bitte versuchen Sie es gleich noch einmal.")
    now = desk.clock()
    row = runs.insert(
        connection,
        id=run_id,
        case_id=case_id,
        revision=revision,
        status="queued",
        anlass=anlass,
        created_at=now,
        created_by=by,
        touched_at=now,
        attempt=0,
        idempotency_key=key or None,
        auftrag=auftrag.model_dump_json(),
    )
    if ids := {each.message_id for each in auftrag.nachrichten if each.message_id}:
        cases.add_mails(connection, case_id, ids)
    approvals = load_approvals(connection, case_id) if revision > 1 else []
    return Run.of(row, auftrag=auftrag, entwurf=None, approvals=approvals)


async def start(desk: Desk, run: Run) -> Run:
    if desk.enqueue and run.status == "queued":
        await desk.enqueue(run.id)
    return run


async def get(desk: Desk, run_id: str) -> Run:
    return await desk.database.read(load_run, run_id)


async def trace(desk: Desk, run_id: str, skip: int = 0) -> tuple[Run, list[Json]]:
    """The run, and its events from `skip` on. If the run has ended, none of them is missing."""
    run = await get(desk, run_id)
    return run, await desk.database.read(runs.trace, run_id, skip)


async def pulse(desk: Desk, run_id: str) -> tuple[str, int]:
    """A run's status and the number of its events, without opening either."""
    return await desk.database.read(load_pulse, run_id)


async def until_ended(
    desk: Desk, run_id: str, skip: int = 0
) -> AsyncIterator[tuple[Run, list[Json]]]:
    """The run and its new events, again and again, until it has ended on whichever worker."""
    with suppress(NotFound):
        while True:
            run, events = await trace(desk, run_id, skip)
            yield run, events
            if not run.active:
                return
            skip += len(events)
            await asyncio.sleep(0.25)


async def page(
    desk: Desk, *, limit: int, before: int | None = None, status: RunStatus | None = None
) -> Page[RunSummary]:
    rows = await desk.database.read(runs.page, limit=limit + 1, before=before, status=status)
    return paged([RunSummary.of(row) for row in rows], limit)


async def cancel(desk: Desk, run_id: str) -> Run:
    """A worker in this process stops at once; any other before its next round."""

    def change(connection: sa.Connection) -> Run:
        run = load_run(connection, run_id)
        exclusive(connection, run.case_id)
        if not runs.update_active(connection, run_id, status="cancelled"):
            raise Conflict("Der Lauf ist schon zu Ende.")
        cases.update(connection, run.case_id, run_status="cancelled")
        return load_run(connection, run_id)

    run = await desk.database.write(change)
    with suppress(KeyError):
        desk.running[run_id].cancel()
    return run


def _repeat(earlier: Run, auftrag: Auftrag) -> Run:
    # The date of receipt is left out: it defaults to today, and a retry may cross midnight.
    if (earlier.auftrag.nachrichten[0].text, earlier.auftrag.holds) != (
        auftrag.nachrichten[0].text,
        auftrag.holds,
    ):
        raise Conflict("Dieser Idempotency-Key gehört schon zu einer anderen Anfrage.")
    return earlier
