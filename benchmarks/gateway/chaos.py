"""Approved calls through two gateways on one state, while they and their upstreams are killed.

Twelve agents each make one call after another. They give up after a random time and call again,
until they get an outcome. A person approves each call once, late by a random time, and rejects
one in ten, and any that is asked a second time. A kill waits until a call has just arrived
upstream. In the end, every approval is compared with the upstream's ledger.

The seed fixes the calls, the victims and the delays. The scheduler decides the rest.
"""

import argparse
import asyncio
import logging
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil
from mcp import Client, MCPError, StdioServerParameters

from orchestrator.gateway import approvals
from orchestrator.gateway.tables import open_state
from servers.common.clock import now
from tests.gateway.support import configure, said
from tests.upstream import ledger, text

AGENTS = 12
AGAIN = ("NOT RUN: this call waits", "RUNNING")


class Seat:
    """A client that starts its gateway again when that has died."""

    def __init__(self, config):
        words = ["-m", "nordlicht", "gateway", "run", str(config)]
        self.process = StdioServerParameters(command=sys.executable, args=words, env={**os.environ})
        self.client, self.up, self.lost = None, asyncio.Event(), asyncio.Event()

    async def keep(self):
        while True:
            with suppress(Exception):
                async with Client(self.process, mode="legacy") as self.client:
                    self.lost.clear()
                    self.up.set()
                    await self.lost.wait()

    async def call(self, arguments, patience):
        await self.up.wait()
        client = self.client
        try:
            async with asyncio.timeout(patience):
                return await client.session.call_tool("write", arguments)
        except MCPError:
            if client is self.client:
                self.up.clear()
                self.lost.set()
            raise TimeoutError from None


class Chaos:
    def __init__(self, folder, database, options):
        self.folder, self.database, self.options = folder, database, options
        self.random = random.Random(options.seed)
        total = round(options.calls / 0.9)
        self.refused = set(self.random.sample(range(total), total - options.calls))
        self.calls = [self.arguments(n) for n in range(total)]
        self.approved, self.heard, self.again, self.counts = {}, {}, set(), Counter()

    def arguments(self, n):
        result = text("no") | {"isError": True} if self.random.random() < 0.03 else text(f"did {n}")
        return {"n": n, "sleep": round(self.random.uniform(0, 0.3), 2), "result": result}

    async def agent(self, seats):
        while self.calls:
            arguments = self.calls.pop()
            while arguments["n"] not in self.heard:
                try:
                    patience = self.random.uniform(0.05, 1)
                    seat = self.random.choice([s for s in seats if s.up.is_set()] or seats)
                    result = await seat.call(arguments, patience)
                    if not said(result).startswith(AGAIN):
                        self.heard[arguments["n"]] = result
                except TimeoutError:
                    self.counts["Retries"] += 1

    async def person(self):
        while True:
            await asyncio.sleep(self.random.uniform(0, 0.4))
            for each in await self.database.write(approvals.listed, now(), 0):
                if each.status == "open":
                    n = each.arguments["n"]
                    if n in self.approved:
                        self.again.add(n)
                    yes = n not in self.refused and self.approved.setdefault(n, each.id) == each.id
                    status = "approved" if yes else "rejected"
                    await self.database.write(approvals.decide, each.id, status, now())

    async def killer(self):
        file, kills = self.folder / "ledger", self.options.kills
        for number in range(kills):
            while len(self.approved) < number * 0.97 * self.options.calls / kills:
                await asyncio.sleep(0.01)
            while True:
                size = file.stat().st_size
                while file.stat().st_size == size:
                    await asyncio.sleep(0.002)
                with suppress(psutil.Error):
                    victim = psutil.Process(ledger(self.folder)[-1]["pid"])
                    whom = self.random.choice(["gateway", "upstream"])
                    victim = victim.parent() if whom == "gateway" else victim
                    if victim.status() != "zombie" and victim in psutil.Process().children(True):
                        victim.kill()
                        self.counts[f"Kills of the {whom}"] += 1
                        break

    async def audit(self):
        arrived, done = (
            Counter(row["arguments"]["n"] for row in ledger(self.folder, step))
            for step in ("arrived", "done")
        )
        listed = await self.database.write(approvals.listed, now())
        ends = {a.arguments["n"]: a.status for a in listed if a.id in self.approved.values()}
        agrees = {
            "done": lambda n: done[n],
            "failed": lambda n: not done[n],
            "unknown": lambda n: 1,
        }
        told_done = [(n, said(each)) for n, each in self.heard.items() if not each.is_error]
        self.counts.update(ends.values())
        self.counts["Asked a second time"] = len(self.again)
        self.counts["unknown, but had run"] = sum(done[n] for n in ends if ends[n] == "unknown")
        return {
            "Arrived twice": sum(count > 1 for count in arrived.values()),
            "Arrived unapproved": len(arrived.keys() - self.approved.keys()),
            "Not ended": sum(status not in agrees for status in ends.values()),
            "Against the ledger": sum(not agrees[s](n) for n, s in ends.items() if s in agrees),
            "Told a wrong result": sum(
                not done[n] or words.splitlines()[0] != f"did {n}" for n, words in told_done
            ),
        }


async def main(options, folder):
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    config, start = configure(folder, wait=0.7), time.monotonic()
    (folder / "ledger").touch()
    with closing(open_state(config)) as database:
        chaos, seats = Chaos(folder, database, options), [Seat(config), Seat(config)]
        async with asyncio.TaskGroup() as group:
            work = (chaos.person(), chaos.killer(), *(seat.keep() for seat in seats))
            background = [group.create_task(each) for each in work]
            await asyncio.gather(*(chaos.agent(seats) for _ in range(AGENTS)))
            for task in background:
                task.cancel()
        faults = await chaos.audit()
    figures = {"Approved": len(chaos.approved), **dict(sorted(chaos.counts.items())), **faults}
    for name, count in (figures | {"Seconds": round(time.monotonic() - start)}).items():
        print(f"{name}: {count}")
    return any(faults.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(asyncio.run(main(parser.parse_args(), Path(scratch))))
