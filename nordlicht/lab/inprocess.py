"""The whole lab inside one process, on a clock of the caller's choosing."""

import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import Any, cast

import httpx

from nordlicht.lab.samples import SAMPLES
from nordlicht.lab.suppliers import app as suppliers
from orchestrator.desk.desk import Desk
from orchestrator.harness import McpServer, Model
from orchestrator.store.database import Database
from orchestrator.team.tools import Servers
from orchestrator.trip.betrieb import Betrieb
from servers.buchungen import server as buchungen
from servers.buchungen import sheet
from servers.buchungen import store as bookings
from servers.common.clock import Clock
from servers.common.database import sqlite_url
from servers.lieferanten import server as lieferanten
from servers.lieferanten import store
from servers.lieferanten.adapter import Adapter
from servers.lieferanten.labor import Labor
from servers.lieferanten.tarife.bestand import Bestand
from servers.rechner import server as rechner


@asynccontextmanager
async def desk_in_process(
    folder: Path,
    model: Model,
    betrieb: Betrieb,
    clock: Clock,
    *,
    token: str,
    database_url: str | None = None,
    deadline: float = 4.5,
    labor: bool = True,
    connect: Callable[[str, Any], httpx.AsyncBaseTransport] = lambda _, app: httpx.ASGITransport(
        app
    ),
) -> AsyncIterator[Desk]:
    """Real servers and suppliers, without sockets. `connect` makes the way to each supplier.

    Without `labor` there are no lab suppliers and no sample bookings, only what is imported.
    """
    url, key = database_url or sqlite_url(folder / "lab.db"), secrets.token_hex()
    async with AsyncExitStack() as stack:
        live, arten = [], suppliers.ARTEN if labor else {}
        for name, art in arten.items():
            app = suppliers.build(
                cast(Any, name), folder, token=token, lab_token=token, clock=clock
            )
            live.append(Labor(name, art, f"http://{name}", token, connect(name, app)))
            stack.callback(app.state.books.close)
        bestand = stack.enter_context(closing(Bestand(url, clock, reserved=arten)))
        spent, booked = store.open_store(url), bookings.open_store(url)
        stack.callback(spent.dispose)
        stack.callback(booked.dispose)
        if labor:
            bookings.save(booked, sheet.read_buchungen((SAMPLES / "buchungen.csv").read_bytes()))

        async def adapters() -> Sequence[Adapter]:
            return [*live, *await bestand.adapters()]

        servers = (
            lieferanten.build(adapters, spent, key=key, deadline=deadline, clock=clock),
            rechner.build(),
            buchungen.build(booked),
        )
        yield Desk(
            database=stack.enter_context(closing(Database(url))),
            servers=Servers(*[await stack.enter_async_context(McpServer(s)) for s in servers]),
            bestand=bestand,
            model=model,
            betrieb=betrieb,
            approval_key=key,
            clock=clock,
        )
