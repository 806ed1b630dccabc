"""Approvals while processes are killed: no repeat, no lost run, and no outcome left unknown.

Each case holds a house, a coach and two programme items, and half of the cases then shrink. Each
round approves a batch of holds and adjustments, and posts new enquiries and revisions, all at
once. When the suppliers have seen a random number of these calls, a random process is frozen for
a moment, so that calls pile up in it, and killed. Once it is back, every approval of the batch is
clicked again.

The seed fixes the enquiries, the victims and the moments. The scheduler decides the rest.
It needs fork, which Windows lacks.
"""

import argparse
import asyncio
import json
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from math import ceil
from pathlib import Path
from typing import Any

import httpx
import psutil

from nordlicht.lab.control import SERVERS, SUPPLIERS, healthy
from nordlicht.lab.suppliers import stock
from nordlicht.launcher import Processes
from nordlicht.state import load_secrets
from orchestrator.desk.settlement import GRACE
from orchestrator.harness import Json
from servers.common.clock import now, today
from servers.lieferanten.schema import Bedarf
from tests.forked import Forked

_VICTIMS = ("orchestrator", "lieferanten", *SUPPLIERS)
_ZIELE = ("Rügen", "Sylt", "Hamburg", "Lübeck", "Kopenhagen", "Oslo")
_PATIENCE = 60
_POSITIONS = 4
# Our status of a hold beside the supplier's. One that the fresh read stopped was never sent.
_AGREED = {
    ("held", "held"),
    ("failed", "refused"),
    ("failed", None),
    ("expired", None),
    ("open", None),
}


class _Victims:
    """`nordlicht serve`, forked with its imports done, which would take most of the time."""

    def __init__(self, lab: Processes, state: Path) -> None:
        self._lab, self._state = lab, state
        self._running: dict[str, Forked] = {}
        self.labs = {name: f"{lab.url(name)}/lab" for name in SUPPLIERS}

    def start(self, name: str) -> None:
        url = self._lab.url(name)
        arguments = ["serve", name, "--state", str(self._state), "--port", url.rpartition(":")[2]]
        environment = self._lab.environment | {
            "NORDLICHT_SERVERS": json.dumps(self._lab.servers),
            "NORDLICHT_SUPPLIERS": json.dumps(self._lab.suppliers),
        }
        errors = self._state / f"{name}.stderr"
        streams = [os.devnull, os.devnull, errors]
        process = self._running[name] = Forked(arguments, streams, environment)
        while not healthy(url):
            if (code := process.poll()) is not None:
                raise RuntimeError(f"{name} ended with code {code}: {errors.read_text('utf-8')}")
            time.sleep(0.02)

    def freeze(self, name: str) -> None:
        psutil.Process(self._running[name].pid).suspend()

    def kill(self, name: str) -> None:
        self._running[name].kill()
        self._running[name].wait()


class _Chaos:
    def __init__(
        self,
        victims: _Victims,
        api: httpx.AsyncClient,
        books: dict[str, sqlite3.Connection],
        seed: int,
    ) -> None:
        self._victims, self._api, self._books = victims, api, books
        self._plan, self._trips = random.Random(seed), random.Random(f"trips {seed}")
        self._accepted: list[str] = []
        self._undrafted: list[str] = []
        self._open: list[Json] = []
        self._to_shrink: dict[str, int] = {}
        """A run, and the size that its group will have."""
        self.approved: set[str] = set()
        self.kills: Counter[str] = Counter()
        self.hits: Counter[str] = Counter()
        self.cut_off: Counter[str] = Counter()

    async def round(self, size: int) -> None:
        await self._open_approvals(size)
        batch, self._open = self._open[:size], self._open[size:]
        victim = self._plan.choice(_VICTIMS)
        watched = [victim] if victim in SUPPLIERS else list(SUPPLIERS)
        coming = sum(approval["lieferant"] in watched for approval in batch)
        after, frozen = 1 + int(self._plan.random() * coming / 2), self._plan.uniform(0, 0.2)
        if self._plan.random() < 0.5 and victim in SUPPLIERS:  # it dies with calls committed
            await self._api.put(f"{self._victims.labs[victim]}/mode", json={"mode": "hold-hang"})

        target = self._changes(watched) + after
        # A revision ends its case's open approvals, so it waits until they are decided.
        ready = self._to_shrink.keys() - {each["run_id"] for each in (*batch, *self._open)}
        posts = asyncio.gather(self._enquire(size), *map(self._shrink, ready))
        clicks = asyncio.gather(*map(self._approve, batch))
        while self._changes(watched) < target and not clicks.done():
            await asyncio.sleep(0.001)
        self._victims.freeze(victim)
        await asyncio.sleep(frozen)
        self._victims.kill(victim)
        await asyncio.to_thread(self._victims.start, victim)

        await posts
        answers = zip(batch, await clicks, strict=True)
        cut_off = [approval["kind"] for approval, status in answers if status in (None, 202)]
        again = await asyncio.gather(*map(self._approve, batch))
        for approval, status in zip(batch, again, strict=True):
            if status == 424:  # the offer could not be read again, and nothing was sent
                self._open.append(approval)
            else:
                self.approved.add(approval["id"])
        self.kills[victim] += 1
        self.hits[victim] += bool(cut_off)
        self.cut_off.update(cut_off)

    async def audit(self) -> dict[str, int]:
        """Let the service settle by itself, and compare it with the suppliers' books."""
        due = time.monotonic() + GRACE.total_seconds() + _PATIENCE
        while time.monotonic() < due and await self._busy():
            await asyncio.sleep(1)
        runs, ours = await self._all("runs"), await self._all("approvals")
        labs = self._victims.labs.values()
        theirs = {hold["key"]: hold for lab in labs for hold in await self._get(f"{lab}/holds")}
        calls = [call for lab in labs for call in await self._get(f"{lab}/calls")]
        requests = Counter(
            call.get("approval", call["key"]) for call in calls if call["op"] in ("hold", "adjust")
        )
        print(f"runs: {len(self._accepted)} accepted")
        for kind in ("hold", "adjust"):
            ends = Counter(ours[id]["status"] for id in self.approved if ours[id]["kind"] == kind)
            print(f"{kind}: {ends.total()} approved, {self.cut_off[kind]} cut off; {dict(ends)}")
        print(f"hold and adjust requests at the suppliers: {requests.total()}")
        drafted = {id for id, run in runs.items() if run["status"] == "drafted"}
        return {
            "repeats": requests.total() - len(requests),
            "unapproved": sum(not ours.get(id, {}).get("decided_by") for id in requests),
            "lost runs": len({*self._accepted, *runs} - drafted),
            **_differences(ours, theirs),
        }

    async def _open_approvals(self, wanted: int) -> None:
        """A run that met a dead process ends unconfirmed, and another has to take its place."""
        for _ in range(5):
            runs, self._undrafted = self._undrafted, []
            for run in runs:
                await self._collect(run)
            if len(self._open) >= wanted:
                return
            await self._enquire(wanted)
        sys.exit("All processes are up, yet runs no longer end with a confirmed position.")

    async def _collect(self, run_id: str) -> None:
        """Ask for a hold on each position of a first run. A revision proposes its adjustments."""
        due, path = time.monotonic() + _PATIENCE, f"/api/runs/{run_id}"
        while (run := await self._get(path))["status"] in ("queued", "running"):
            if time.monotonic() > due:
                return  # the audit counts it
            await asyncio.sleep(0.05)
        if run["revision"] > 1:
            self._open += [
                a for a in run["approvals"] if (a["kind"], a["status"]) == ("adjust", "open")
            ]
            return
        for position in run["positionen"]:
            opened = await self._api.post(f"{path}/approvals", json={"position": position["id"]})
            if opened.status_code != 409:
                self._open.append(opened.raise_for_status().json())
        if run["status"] == "drafted" and self._trips.random() < 0.5:
            self._to_shrink[run_id] = run["anfrage"]["personen"] - self._trips.randrange(2, 9)

    async def _enquire(self, approvals: int) -> None:
        """As many enquiries as it takes to have so many approvals open."""
        count = ceil((approvals - len(self._open)) / _POSITIONS)
        await asyncio.gather(
            *(self._post("/api/runs", {"text": self._text()}) for _ in range(count))
        )

    def _text(self) -> str:
        von = today(now) + timedelta(days=self._trips.randrange(30, 600))
        bis, ziel = von + timedelta(days=2), self._trips.choice(_ZIELE)
        personen = self._trips.randrange(16, 40)
        bedarf = Bedarf(art="programm", ziel=ziel, anreise=von, abreise=bis, personen=personen)
        first, second = self._trips.sample(stock.items("programm", bedarf), 2)
        return (
            f"Wir möchten vom {von:%d.%m.%Y} bis {bis:%d.%m.%Y} mit {personen} Personen nach "
            f"{ziel}, mit Bus. Wir wünschen:\n- {first.bezeichnung}\n- {second.bezeichnung}"
        )

    async def _shrink(self, run_id: str) -> None:
        korrektur = {"personen": self._to_shrink.pop(run_id)}
        await self._post(f"/api/runs/{run_id}/revisions", {"korrektur": korrektur})

    async def _post(self, path: str, body: Json) -> None:
        with suppress(httpx.TransportError):
            run = (await self._api.post(path, json=body)).raise_for_status().json()
            self._accepted.append(run["id"])
            self._undrafted.append(run["id"])

    async def _approve(self, approval: Json) -> int | None:
        path = f"/api/approvals/{approval['id']}"
        try:
            reply = await self._api.post(path, json={"decision": "approve"})
        except httpx.TransportError:
            return None
        return (reply if reply.status_code in (409, 424) else reply.raise_for_status()).status_code

    def _changes(self, suppliers: list[str]) -> int:
        # From the files: asking over HTTP would take longer than the calls that we want to hit.
        query = "SELECT count(*) FROM calls WHERE op IN ('hold', 'adjust')"
        return sum(self._books[name].execute(query).fetchone()[0] for name in suppliers)

    async def _busy(self) -> bool:
        waiting = {"approvals": ("sending", "unknown"), "runs": ("queued", "running")}
        paths = [f"/api/{kind}?status={s}" for kind, statuses in waiting.items() for s in statuses]
        return any([(await self._get(path))["items"] for path in paths])

    async def _all(self, kind: str) -> dict[str, Json]:
        found: dict[str, Json] = {}
        query = ""
        while True:
            page = await self._get(f"/api/{kind}?limit=200{query}")
            found |= {item["id"]: item for item in page["items"]}
            if not page["next"]:
                return found
            query = f"&before={page['next']}"

    async def _get(self, url: str) -> Any:
        return (await self._api.get(url)).raise_for_status().json()


def _differences(ours: dict[str, Json], theirs: dict[str, Json]) -> dict[str, int]:
    """Our approvals by id against the suppliers' holds by key."""
    unknown = {id for id, each in ours.items() if each["status"] in ("sending", "unknown")}
    holds = {id: each for id, each in ours.items() if each["kind"] == "hold"}
    adjusted = {id for id, a in ours.items() if (a["kind"], a["status"]) == ("adjust", "held")}
    live = {key: hold for key, hold in theirs.items() if hold["status"] == "held" and key in holds}
    needs = {(holds[key]["case_id"], holds[key]["position"]) for key in live}

    def size(key: str) -> int:
        """What our record of this hold comes to in the supplier's unit."""
        bedarf = Bedarf.model_validate(holds[key]["bedarf"])
        items = stock.items(bedarf.art, bedarf)
        return next(item.menge for item in items if item.id == theirs[key]["angebot"])

    return {
        "mismatches": sum(
            (holds.get(key, {}).get("status"), theirs.get(key, {}).get("status")) not in _AGREED
            for key in {*holds, *theirs} - unknown
        )
        + len((adjusted ^ {hold["anpassung"] for hold in live.values()}) - {None} - unknown),
        "needs held twice": len(live) - len(needs),
        "wrong sizes": sum(hold["menge"] != size(key) for key, hold in live.items()),
        "left unknown": len(unknown),
    }


async def _play(state: Path, options: argparse.Namespace) -> dict[str, int]:
    headers = {"Authorization": f"Bearer {load_secrets(state).token}"}
    with (
        Processes(state, ("orchestrator", *SERVERS, *SUPPLIERS)) as processes,
        ExitStack() as stack,
    ):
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
            books = {
                name: stack.enter_context(closing(sqlite3.connect(state / f"{name}.sqlite3")))
                for name in SUPPLIERS
            }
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
