"""Building each of the seven processes. Each imports only what it needs, to start fast."""

import logging
import os
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from starlette.types import ASGIApp

from nordlicht.lab.control import SERVERS, SUPPLIERS
from nordlicht.lab.samples import SAMPLES
from nordlicht.state import load_secrets
from servers.common.errors import InputError

if TYPE_CHECKING:
    from mcp.server import Server

    from nordlicht.settings import Settings
    from servers.lieferanten.adapter import Adapter

# The server gives up on a supplier a little before its caller gives up on the server, so that
# the answer can say which supplier it was.
_SHARE_OF_DEADLINE = 0.9
_log = logging.getLogger(__name__)


@asynccontextmanager
async def http_app(name: str, state: Path, port: int, model: str) -> AsyncIterator[ASGIApp]:
    secrets = load_secrets(state)
    if name in SUPPLIERS:
        from nordlicht.lab.suppliers.app import build

        yield build(cast(Any, name), state, token=secrets.supplier_token, lab_token=secrets.token)
        return
    from nordlicht.settings import load_settings

    settings = load_settings(state)
    if name in SERVERS:
        from servers.common import serving

        hosts = [name, *settings.hosts.replace(",", " ").split()]
        yield serving.http_app(_mcp_server(name, state, settings), secrets.mcp_token, hosts)
    else:
        async with _orchestrator(state, settings, port, model) as app:
            yield app


async def stdio(name: str, state: Path) -> None:
    from nordlicht.settings import load_settings
    from servers.common.serving import serve_stdio

    load_secrets(state)
    await serve_stdio(_mcp_server(name, state, load_settings(state)))


def _mcp_server(name: str, state: Path, settings: "Settings") -> "Server[Any]":
    if name == "lieferanten":
        return _lieferanten(state, settings)
    if name == "buchungen":
        from servers.buchungen import server, sheet, store

        engine = store.open_store(settings.url(state, name))
        if settings.labor:
            store.save(engine, sheet.read_buchungen((SAMPLES / "buchungen.csv").read_bytes()))
        return server.build(engine)
    from servers.rechner.server import build

    return build()


def _lieferanten(state: Path, settings: "Settings") -> "Server[Any]":
    from nordlicht.lab.suppliers.app import ARTEN
    from servers.lieferanten import kinds, labor, server, store
    from servers.lieferanten.tarife.bestand import Bestand

    secrets, url = load_secrets(state), settings.url(state, "lieferanten")
    live: list[Adapter] = [kinds.from_config(table) for table in settings.lieferanten]
    # Compose names the lab's suppliers even to an operator who has switched the lab off.
    for name, address in settings.suppliers.items() if settings.labor else ():
        live.append(labor.Labor(name, ARTEN[cast(Any, name)], address, secrets.supplier_token))
    bestand = Bestand(url, reserved=settings.lieferanten_namen)

    async def adapters() -> Sequence["Adapter"]:
        return [*live, *await bestand.adapters()]

    deadline = settings.limits.deadline * _SHARE_OF_DEADLINE
    return server.build(
        adapters, store.open_store(url), key=secrets.approval_key, deadline=deadline
    )


@asynccontextmanager
async def _orchestrator(
    state: Path, settings: "Settings", port: int, spec: str
) -> AsyncIterator[ASGIApp]:
    from nordlicht import wiring
    from nordlicht.lab.classroom.room import open_classroom
    from nordlicht.lab.lessons.escape.page import escape_page
    from nordlicht.lab.pages.extension import lab_pages
    from nordlicht.lab.switchboard import Switchboard
    from nordlicht.terminal import announce
    from orchestrator.api.app import build_api
    from orchestrator.desk.access import Role
    from orchestrator.desk.worker import working
    from orchestrator.team.rules import RULES
    from orchestrator.web.app import build_pages, mount

    if missing := [name for name in SERVERS if name not in settings.servers]:
        raise InputError(f"Die Adresse NORDLICHT_SERVERS__{missing[0].upper()} fehlt.")

    def show(line: str) -> None:
        announce(line)
        if loading:  # the later lines come with every token
            _log.info(line)

    loading = True
    model = wiring.model_for(spec, RULES, show)
    loading = False
    # A local model answers one request at a time, and a prompt must not age while it waits.
    concurrency = settings.concurrency or (1 if spec.startswith("local") else 100)
    worker = f"{socket.gethostname()}:{port}" if settings.database_url else "only"
    async with (
        wiring.open_desk(state, settings, model) as plain,
        working(plain, worker=worker, concurrency=concurrency, lapse=settings.lapse) as desk,
        AsyncExitStack() as lab,
    ):
        token = load_secrets(state).token
        await desk.access.create("lab", Role.ADMIN, token)
        extensions = []
        if settings.labor:
            board = Switchboard(settings.servers, settings.suppliers, token, settings.control)
            opening = open_classroom(desk, board, settings.url(state, "labor"), width=concurrency)
            room = await lab.enter_async_context(opening)
            extensions = [lab_pages(room), escape_page(model, room.register)]
        yield mount(build_api(desk), build_pages(desk, extensions=extensions))


def export_spans(name: str) -> None:
    """Send spans by OTLP if the standard variables name an endpoint."""
    endpoints = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    if not any(map(os.environ.get, endpoints)) or os.environ.get("OTEL_TRACES_EXPORTER") == "none":
        return
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise InputError('Für OTEL_* fehlt das Extra: pip install ".[otel]"') from None
    from opentelemetry import trace

    os.environ.setdefault("OTEL_SERVICE_NAME", f"nordlicht-{name}")
    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
