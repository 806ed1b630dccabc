"""How long each page of the desk takes with 10,000 cases, beside the same page with 400.

Four real cases (a draft, a question back, an open approval, a hold) are copied row by row, with
their traces. 400 cases fill every list, so both databases render pages of the same size. Requests
go to the ASGI application, in turns, so that the machine's load weighs on both alike.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import sqlalchemy as sa

from nordlicht.lab.samples import SAMPLES
from orchestrator.desk import approvals, decisions
from orchestrator.desk.access import Role
from orchestrator.desk.records import Run
from orchestrator.knowledge.index import open_index
from orchestrator.store import tables
from orchestrator.web.app import build_pages
from tests.rig import open_rig

_SMALL = 400
_KINDS = 4
_PAGES = {
    "inbox": "/",
    "inbox, filtered": "/?attention=open_approval",
    "inbox, filter without a hit": "/?attention=unknown",
    "inbox, search without a hit": "/?q=zeppelin",
    "case": "/cases/{run.case_id}",
    "trace": "/runs/{run.id}/trace",
    "approvals and holds": "/approvals",
    "rates": "/rates",
    "terms, search": "/terms?q=stornieren",
}


def _multiply(connection: sa.Connection, copies: int) -> None:
    for table in (tables.cases, tables.runs, tables.events, tables.approvals):
        columns = [column for column in table.c if column.name != "nr"]
        suffix = sa.bindparam("suffix", type_=sa.String)
        values = [c + suffix if c.name in ("id", "case_id", "run_id") else c for c in columns]
        last = connection.scalar(sa.select(sa.func.max(table.c.nr)))
        copy = table.insert().from_select(columns, sa.select(*values).where(table.c.nr <= last))
        connection.execute(copy, [{"suffix": f"x{number}"} for number in range(copies)])


@asynccontextmanager
async def _desk(cases: int) -> AsyncIterator[tuple[httpx.AsyncClient, Run]]:
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder)) as rig:
            terms = open_index(SAMPLES / "reisebedingungen.md", cache=Path(folder), embed=False)
            rig.use(terms=lambda: terms)
            enquiry = (SAMPLES / "chor.txt").read_text("utf-8")
            await rig.quote("Wir möchten im Sommer nach Sylt.")
            for _ in range(_KINDS - 2):
                run = await rig.quote(enquiry)
            await approvals.open_hold(rig.desk, run.id, "bus", by="bench")
            run = await rig.quote(enquiry)
            hold = await approvals.open_hold(rig.desk, run.id, "unterkunft", by="bench")
            await decisions.approve(rig.desk, hold.id, by="bench")
            await rig.desk.database.write(_multiply, cases // _KINDS - 1)
            transport = httpx.ASGITransport(build_pages(rig.desk))
            async with httpx.AsyncClient(transport=transport, base_url="http://desk") as client:
                token = await rig.desk.access.create("bench", Role.ADMIN)
                await client.post("/login", data={"token": token})
                yield client, run


async def _millis(client: httpx.AsyncClient, path: str) -> tuple[float, float]:
    """Elapsed time, and the CPU time of all threads. The second hardly depends on other load."""
    start, used = time.perf_counter(), time.process_time()
    (await client.get(path)).raise_for_status()
    return (time.perf_counter() - start) * 1000, (time.process_time() - used) * 1000


async def _measure(cases: int, repeats: int) -> None:
    async with _desk(_SMALL) as small, _desk(cases) as large:
        print(f"| Page | CPU, {_SMALL} cases | CPU, {cases:,} | Ratio | Elapsed, {cases:,} |")
        print("|---|--:|--:|--:|--:|")
        for name, path in _PAGES.items():
            turns = [
                [await _millis(client, path.format(run=run)) for client, run in (small, large)]
                for _ in range(repeats)
            ]
            (_, base), (elapsed, cpu) = (
                map(statistics.median, zip(*each, strict=True)) for each in zip(*turns, strict=True)
            )
            print(
                f"| {name} | {base:.0f} ms | {cpu:.0f} ms | {cpu / base:.1f} | {elapsed:.0f} ms |"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=40)
    arguments = parser.parse_args()
    asyncio.run(_measure(arguments.cases, arguments.repeats))
