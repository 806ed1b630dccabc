"""Approvals while processes are killed: no repeat, no lost run, and no outcome left unknown.

Each round approves a batch of holds and posts new enquiries, all at once. When the supplier has
seen a random number of these holds, a random process is frozen for a moment, so that calls pile
up in it, and killed. Once it is back, every approval of the batch is clicked again.

The seed fixes the enquiries, the victims and the moments. The scheduler decides the rest.
It needs fork, which Windows lacks.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing, redirect_stdout, suppress
from datetime import timedelta
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import httpx
import psutil

from nordlicht.cli import app
from nordlicht.lab.control import SERVERS, healthy
from nordlicht.launcher import Processes, StartFailed
from nordlicht.state import load_secrets
from orchestrator.desk.settlement import GRACE
from servers.common.clock import now, today

_VICTIMS = ("orchestrator", "lieferanten", "hotel")
_ZIELE = ("Rügen", "Sylt", "Hamburg", "Lübeck", "Kopenhagen", "Oslo")
_PATIENCE = 60

_PRELOADED = [
    "nordlicht.cli",
    "nordlicht.wiring",
    "orchestrator.api.app",
    "orchestrator.desk.worker",
    "nordlicht.lab.pages.extension",
    "orchestrator.web.app",
    "servers.lieferanten.server",
    "nordlicht.lab.suppliers.app",
    "uvicorn",
]


def _serve(arguments: list[str], environment: dict[str, str]) -> None:
    os.environ.update(environment)
    with Path(os.devnull).open("w", encoding="utf-8") as logs, redirect_stdout(logs):
        app(["serve", *arguments])


class _Victims:
    """`nordlicht serve`, forked with its imports done, which would take most of the time."""

    def __init__(self, lab: Processes, state: Path) -> None:
        self._lab, self._state = lab, state
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(_PRELOADED)
        self._running: dict[str, BaseProcess] = {}
        self.hotel = lab.url("hotel")

    def start(self, name: str) -> None:
        url = self._lab.url(name)
        arguments = [name, "--state", str(self._state), "--port", url.rpartition(":")[2]]
        environment = self._lab.environment | {
            "NORDLICHT_SERVERS": json.dumps(self._lab.servers),
            "NORDLICHT_SUPPLIERS": json.dumps(self._lab.suppliers),
        }
        process = self._context.Process(target=_serve, args=(arguments, environment), daemon=True)
        process.start()
        self._running[name] = process
        while not healthy(url):
            if process.exitcode is not None:
                raise StartFailed(name, process.exitcode)
            time.sleep(0.02)

    def freeze(self, name: str) -> None:
        psutil.Process(self._running[name].pid).suspend()

    def kill(self, name: str) -> None:
        self._running[name].kill()
        self._running[name].join()


class _Chaos:
    def __init__(
        self, victims: _Victims, api: httpx.AsyncClient, books: sqlite3.Connection, seed: int
    ) -> None:
        self._victims, self._api, self._books = victims, api, books
        self._plan, self._trips = random.Random(seed), random.Random(f"trips {seed}")
        self._hotel = f"{victims.hotel}/lab"
        self._accepted: list[str] = []
        self._undrafted: list[str] = []
        self._open: list[str] = []
        self.approved: list[str] = []
        self.kills: Counter[str] = Counter()
        self.hits: Counter[str] = Counter()
        self.cut_off = 0

    async def round(self, size: int) -> None:
        await self._open_approvals(size)
        batch, self._open = self._open[:size], self._open[size:]
        victim = self._plan.choice(_VICTIMS)
        after, frozen = self._plan.randrange(1, size // 2 + 2), self._plan.uniform(0, 0.2)
        if self._plan.random() < 0.5 and victim == "hotel":  # it dies with holds committed
            await self._api.put(f"{self._hotel}/mode", json={"mode": "hold-hang"})

        target = self._hold_requests() + after
        posts = asyncio.gather(*(self._post() for _ in range(size - len(self._open))))
        clicks = asyncio.gather(*map(self._approve, batch))
        while self._hold_requests() < target and not clicks.done():
            await asyncio.sleep(0.001)
        self._victims.freeze(victim)
        await asyncio.sleep(frozen)
        self._victims.kill(victim)
        await asyncio.to_thread(self._victims.start, victim)

        await posts
        cut_off = sum(status in (None, 202) for status in await clicks)
        await asyncio.gather(*map(self._approve, batch))
        self.approved += batch
        self.kills[victim] += 1
        self.hits[victim] += bool(cut_off)
        self.cut_off += cut_off

    async def audit(self) -> dict[str, int]:
        """Let the service settle by itself, and compare it with the supplier's books."""
        due = time.monotonic() + GRACE.total_seconds() + _PATIENCE
        while time.monotonic() < due and await self._busy():
            await asyncio.sleep(1)
        runs, approvals = await self._statuses("runs"), await self._statuses("approvals")
        ours = {key: approvals.get(key) for key in self.approved}
        theirs = {hold["key"]: hold["status"] for hold in await self._get(f"{self._hotel}/holds")}
        calls = await self._get(f"{self._hotel}/calls")
        requests = Counter(call["key"] for call in calls if call["op"] == "hold")
        unknown = {key for key, status in ours.items() if status in ("sending", "unknown")}
        agreed = {("held", "held"), ("failed", "refused"), ("failed", None)}
        print(f"runs: {len(self._accepted)} accepted")
        print(f"approvals: {len(ours)}, {self.cut_off} cut off; {dict(Counter(ours.values()))}")
        print(f"hold requests at the supplier: {requests.total()}")
        return {
            "repeats": requests.total() - len(requests),
            "lost runs": sum(runs.get(run) != "drafted" for run in {*self._accepted, *runs}),
            "mismatches": sum(
                (ours.get(key), theirs.get(key)) not in agreed for key in {*ours, *theirs} - unknown
            ),
            "left unknown": len(unknown),
        }

    async def _open_approvals(self, wanted: int) -> None:
        """A run that met a dead process ends unconfirmed, and another has to take its place."""
        for _ in range(5):
            runs, self._undrafted = self._undrafted, []
            for run in runs:
                await self._open_approval(run)
            if len(self._open) >= wanted:
                return
            await asyncio.gather(*(self._post() for _ in range(wanted - len(self._open))))
        sys.exit("All processes are up, yet runs no longer end with a confirmed position.")

    async def _open_approval(self, run: str) -> None:
        due = time.monotonic() + _PATIENCE
        while (await self._get(f"/api/runs/{run}"))["status"] in ("queued", "running"):
            if time.monotonic() > due:
                return  # the audit counts it
            await asyncio.sleep(0.05)
        opened = await self._api.post(f"/api/runs/{run}/approvals", json={"position": "unterkunft"})
        if opened.status_code != 409:
            self._open.append(opened.raise_for_status().json()["id"])

    async def _post(self) -> None:
        anreise = today(now) + timedelta(days=self._trips.randrange(30, 600))
        text = (
            f"Wir möchten vom {anreise:%d.%m.%Y} bis {anreise + timedelta(days=2):%d.%m.%Y} mit "
            f"{self._trips.randrange(10, 40)} Personen nach {self._trips.choice(_ZIELE)}. Ohne Bus."
        )
        with suppress(httpx.TransportError):
            run = (await self._api.post("/api/runs", json={"text": text})).raise_for_status().json()
            self._accepted.append(run["id"])
            self._undrafted.append(run["id"])

    async def _approve(self, approval: str) -> int | None:
        try:
            reply = await self._api.post(f"/api/approvals/{approval}", json={"decision": "approve"})
        except httpx.TransportError:
            return None
        return (
            reply.status_code if reply.status_code == 409 else reply.raise_for_status().status_code
        )

    def _hold_requests(self) -> int:
        # From the file: asking over HTTP would take longer than the calls that we want to hit.
        return int(
            self._books.execute("SELECT count(*) FROM calls WHERE op = 'hold'").fetchone()[0]
        )

    async def _busy(self) -> bool:
        waiting = {"approvals": ("sending", "unknown"), "runs": ("queued", "running")}
        paths = [f"/api/{kind}?status={s}" for kind, statuses in waiting.items() for s in statuses]
        return any([(await self._get(path))["items"] for path in paths])

    async def _statuses(self, kind: str) -> dict[str, str]:
        statuses: dict[str, str] = {}
        query = ""
        while True:
            page = await self._get(f"/api/{kind}?limit=200{query}")
            statuses |= {item["id"]: item["status"] for item in page["items"]}
            if not page["next"]:
                return statuses
            query = f"&before={page['next']}"

    async def _get(self, url: str) -> Any:
        return (await self._api.get(url)).raise_for_status().json()


async def _play(state: Path, options: argparse.Namespace) -> dict[str, int]:
    headers = {"Authorization": f"Bearer {load_secrets(state).token}"}
    with Processes(state, ("orchestrator", *SERVERS, "hotel")) as processes, ExitStack() as stack:
        processes.environment = {
            "NORDLICHT_MODEL": "rules",
            "NORDLICHT_DATABASE_URL": options.database,
        }
        processes.start("rechner", "buchungen")
        victims = _Victims(processes, state)
        for name in _VICTIMS:
            victims.start(name)
            stack.callback(victims.kill, name)
        async with httpx.AsyncClient(
            base_url=processes.url("orchestrator"),
            headers=headers,
            limits=httpx.Limits(max_keepalive_connections=0),
            timeout=_PATIENCE,
            trust_env=False,
        ) as api:
            with closing(sqlite3.connect(state / "hotel.sqlite3")) as books:
                chaos = _Chaos(victims, api, books, options.seed)
                while len(chaos.approved) < options.approvals or chaos.hits.total() < options.kills:
                    await chaos.round(max(options.approvals // options.kills, 2))
                for name in _VICTIMS:
                    print(f"{name}: {chaos.kills[name]} kills, {chaos.hits[name]} cut off a call")
                return await chaos.audit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--approvals", type=int, default=1000, help="at least this many")
    parser.add_argument("--kills", type=int, default=100, help="that cut off an approval in flight")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", default="", metavar="URL", help="an empty PostgreSQL one")
    options, start = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as state:
        breaches = asyncio.run(_play(Path(state), options))
    print(*(f"{name}: {count}" for name, count in breaches.items()), sep="\n")
    print(f"took {time.monotonic() - start:.0f} s")
    sys.exit(any(breaches.values()))


if __name__ == "__main__":
    main()
