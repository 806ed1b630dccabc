"""A gateway in this process, before a real upstream process, with a person at its console."""

import json
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

from mcp import Client

from orchestrator.gateway.console import Console
from orchestrator.gateway.server import open_gateway
from orchestrator.gateway.tables import open_state
from tests import upstream
from tests.support import Clock

TOOLS = '[tools.read]\nlevel = "A0"\n[tools.write]\nlevel = "A2"\n'


class Ticking(Clock):
    def __call__(self):
        self.move(microseconds=1)
        return self.now


def configure(folder, tools=TOOLS, wait=0, server=None):
    server = server or f"command = {json.dumps(upstream.command(folder))}"
    (path := folder / "gateway.toml").write_text(f"wait = {wait}\n[server]\n{server}\n{tools}")
    return path


def said(result):
    return "\n".join(block.text for block in result.content)


@dataclass
class Bench:
    folder: Path
    client: Client
    console: Console
    clock: Clock
    screen: list

    async def call(self, tool, **arguments):
        return await self.client.call_tool(tool, arguments)

    async def approved(self, **arguments):
        """With `wait = 0`: ask, approve, and call again."""
        await self.call("write", **arguments)
        self.console.decide("approve", self.console.approvals()[0]["id"])
        return await self.call("write", **arguments)

    @property
    def statuses(self):
        return [each["status"] for each in self.console.approvals()]

    @property
    def arrived(self):
        return [row["arguments"] for row in upstream.ledger(self.folder)]


@asynccontextmanager
async def open_bench(folder, clock=None, **options):
    path, clock, screen = configure(folder, **options), clock or Ticking(), []
    with closing(open_state(path)) as database:
        console = Console(database, lambda text, _: screen.append(text), clock)
        async with open_gateway(path, clock) as server, Client(server, cache=None) as client:
            yield Bench(folder, client, console, clock, screen)
