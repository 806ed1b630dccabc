"""The whole system in one process: real servers, suppliers, database and guards."""

import json
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace

import httpx

from lab.samples import SAMPLES
from lab.suppliers import app as suppliers
from nordlicht.settings import load_settings
from orchestrator.desk import runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.execution import execute
from orchestrator.harness import McpServer, Reply, ToolCall
from orchestrator.models import RulesModel
from orchestrator.store.database import Database
from orchestrator.team.kalkulation import Servers
from orchestrator.team.mail import nachricht
from orchestrator.team.rules import RULES
from servers.buchungen import server as buchungen
from servers.buchungen import sheet
from servers.buchungen import store as bookings
from servers.common.clock import today
from servers.lieferanten import server as lieferanten
from servers.lieferanten import store
from servers.lieferanten.labor import Labor
from servers.lieferanten.tarife.bestand import Bestand
from servers.rechner import server as rechner
from tests.support import Clock

HOTEL = "Wir möchten vom 11. bis 14. Juni mit 34 Personen nach Rügen, 6 Einzelzimmer. Ohne Bus."
HOTEL_BUS = HOTEL.replace("Ohne Bus", "Bitte mit Bus")
ALL_THREE = f"{HOTEL_BUS} Eine Stadtführung wäre schön.".replace("Rügen", "Lübeck")
KEY = "approval-key"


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
    """The way to a supplier. It can be cut, or lose each answer after the supplier has acted."""

    dead = False
    loses_answers = False

    async def handle_async_request(self, request):
        if self.dead:
            raise httpx.ConnectError("refused")
        response = await super().handle_async_request(request)
        if self.loses_answers:
            raise httpx.ReadError("lost")
        return response


@dataclass
class Rig:
    desk: Desk
    clock: Clock
    lines: dict
    mcp: dict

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


@asynccontextmanager
async def open_rig(folder, model=None, *, database_url=None, clock=None, deadline=4.5):
    clock = clock or Clock()
    url = database_url or f"sqlite:///{folder / 'orchestrator.db'}"
    stock_url = database_url or f"sqlite:///{folder / 'lieferanten.db'}"
    async with AsyncExitStack() as stack:
        lines = {
            name: Line(suppliers.build(name, folder, token="s", lab_token="lab", clock=clock))
            for name in suppliers.ARTEN
        }
        live = [Labor(n, suppliers.ARTEN[n], f"http://{n}", "s", line) for n, line in lines.items()]
        bestand = stack.enter_context(closing(Bestand(stock_url, clock, reserved=lines)))
        spent, booked = store.open_store(stock_url), bookings.open_store(stock_url)
        stack.callback(spent.dispose)
        stack.callback(booked.dispose)
        bookings.save(booked, sheet.read_buchungen((SAMPLES / "buchungen.csv").read_bytes()))

        async def adapters():
            return [*live, *await bestand.adapters()]

        mcp = {
            "lieferanten": lieferanten.build(
                adapters, spent, key=KEY, deadline=deadline, clock=clock
            ),
            "rechner": rechner.build(),
            "buchungen": buchungen.build(booked),
        }
        links = {name: await stack.enter_async_context(McpServer(s)) for name, s in mcp.items()}
        desk = Desk(
            database=stack.enter_context(closing(Database(url))),
            servers=Servers(**links),
            bestand=bestand,
            model=model or RulesModel(RULES),
            betrieb=load_settings(folder).betrieb,
            approval_key=KEY,
            clock=clock,
        )
        yield Rig(desk, clock, lines, mcp)
