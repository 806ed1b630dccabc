"""The whole system in one process: real servers, suppliers, database and guards."""

import json
import tempfile
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import httpx

from nordlicht.lab.inprocess import desk_in_process
from nordlicht.settings import load_settings
from orchestrator.desk import runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.execution import execute
from orchestrator.harness import Reply, ToolCall
from orchestrator.intake.mail import nachricht
from orchestrator.models import RulesModel
from orchestrator.store.database import Database
from orchestrator.team.rules import RULES
from servers.buchungen import store as bookings
from servers.common.clock import today
from servers.lieferanten import store as spent
from servers.lieferanten.tarife.bestand import Bestand
from tests.support import Clock

HOTEL = "Wir möchten vom 11. bis 14. Juni mit 34 Personen nach Rügen, 6 Einzelzimmer. Ohne Bus."
HOTEL_BUS = HOTEL.replace("Ohne Bus", "Bitte mit Bus")
ALL_THREE = f"{HOTEL_BUS} Eine Stadtführung wäre schön.".replace("Rügen", "Lübeck")


class Scripted:
    """Plays the given steps for an agent, and the rules for the agents that have none.

    A step is a Reply, a Failure, or a function of the request. It fails on a request too many.
    """

    label = "scripted"

    def __init__(self, capable=False, **steps):
        self.capable = capable
        self.steps = {agent: iter(each) for agent, each in steps.items()}
        self.requests = []
        self.overrun = []

    async def complete(self, request):
        self.requests.append(request)
        step = next(self.steps[request.agent], None) if request.agent in self.steps else by_rules
        if step is None:
            self.overrun.append(request)  # the harness would swallow an AssertionError
            return Reply()
        return step(request) if callable(step) else step

    def sent(self, agent=None):
        return [request for request in self.requests if agent in (None, request.agent)]


def by_rules(request):
    return RULES[request.agent](request)


def call(tool, **arguments):
    return ToolCall(tool, arguments)


def calls(*each):
    return Reply(calls=each)


def lookup(*arten):
    return calls(*(call("verfuegbarkeit_lesen", art=art) for art in arten))


def everything_in(request):
    """All that a request shows the model, as one string."""
    parts = [request.messages, [vars(tool) for tool in request.tools], request.response_schema]
    return json.dumps(parts, ensure_ascii=False)


class Line(httpx.ASGITransport):
    """The way to a supplier. It can be cut, or lose the answer to all but a read."""

    dead = False
    loses_answers = False
    dies_after_a_read = False

    async def handle_async_request(self, request):
        if self.dead:
            raise httpx.ConnectError("refused")
        response = await super().handle_async_request(request)
        reading = request.url.path == "/angebote"
        self.dead = reading and self.dies_after_a_read
        if self.loses_answers and not reading:
            raise httpx.ReadError("lost")
        return response


@dataclass
class Rig:
    desk: Desk
    clock: Clock
    lines: dict

    def use(self, **changes):
        self.desk = replace(self.desk, **changes)

    async def submit(self, text=HOTEL, **options):
        return await runs.submit(
            self.desk, nachricht(text, today(self.clock)), by="test", **options
        )

    async def finish(self, run):
        await execute(self.desk, run.id)
        assert not getattr(self.desk.model, "overrun", None), "the model was asked once too often"
        return await runs.get(self.desk, run.id)

    async def quote(self, text=HOTEL, model=None, **options):
        if model:
            self.use(model=model)
        return await self.finish(await self.submit(text, **options))

    async def events(self, run, kind=None):
        return [e for e in (await runs.trace(self.desk, run.id))[1] if kind in (None, e["kind"])]

    async def fault(self, name, mode):
        self.lines[name].dead = mode == "kill"
        if mode != "kill":
            await self.lab(name, "PUT", "mode", json={"mode": mode})

    async def ledger(self, name, op=None):
        return [row for row in await self.lab(name, "GET", "calls") if op in (None, row["op"])]

    async def lab(self, name, method, path, **options):
        transport, headers = (
            httpx.ASGITransport(self.lines[name].app),
            {"Authorization": "Bearer lab"},
        )
        async with httpx.AsyncClient(transport=transport, headers=headers) as client:
            response = await client.request(method, f"http://{name}/lab/{path}", **options)
        return response.raise_for_status().json()


@cache
def _empty_database():
    """Migrating one for each test would take longer than most tests do."""
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{Path(folder, 'empty.db')}"
        Database(url).close()
        Bestand(url).close()
        for store in (spent, bookings):
            store.open_store(url).dispose()
        return Path(folder, "empty.db").read_bytes()


@asynccontextmanager
async def open_rig(folder, model=None, *, clock=None, **options):
    clock, lines = clock or Clock(), {}
    if not (options.get("database_url") or (folder / "lab.db").exists()):
        (folder / "lab.db").write_bytes(_empty_database())
    async with desk_in_process(
        folder,
        model or RulesModel(RULES),
        load_settings(folder).betrieb,
        clock,
        token="lab",
        connect=lambda name, app: lines.setdefault(name, Line(app)),
        **options,
    ) as desk:
        yield Rig(desk, clock, lines)
