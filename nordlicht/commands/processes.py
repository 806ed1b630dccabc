"""Running the services, and breaking them on purpose."""

import asyncio
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from nordlicht.commands.options import STATE, ModelOption, StateOption
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.terminal import say, table, tell
from servers.common.errors import InputError

_Name = Annotated[
    str,
    typer.Argument(help="orchestrator, lieferanten, rechner, buchungen, hotel, bus or programm."),
]


def up(
    state: StateOption = STATE,
    model: ModelOption = "local",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks free ports.")] = 8000,
    share: Annotated[
        bool, typer.Option("--share", help="Let other machines reach the pages and the API.")
    ] = False,
) -> None:
    """Run all processes in the foreground, until Ctrl-C."""
    from nordlicht.commands.access import link
    from nordlicht.lab.control import NAMES, SUPPLIERS, running_lab
    from nordlicht.launcher import Processes
    from nordlicht.settings import load_settings
    from nordlicht.state import load_secrets
    from nordlicht.supervisor import supervising
    from orchestrator.models import RulesModel

    if running_lab(state):
        raise InputError(f"In „{state}“ läuft schon ein `nordlicht up`.")
    secrets, settings = load_secrets(state), load_settings(state)
    names = [name for name in NAMES if settings.labor or name not in SUPPLIERS]
    more = {"mcp_token": secrets.mcp_token, "database_url": settings.database_url}
    with suppress(KeyboardInterrupt), Processes(state, names, port) as processes:
        processes.environment["NORDLICHT_MODEL"] = model
        processes.shared = "orchestrator" if share else None
        with supervising(processes, state, secrets.token, more):
            pids = processes.pids
            table(("Prozess", "Adresse", "PID"), [(n, processes.url(n), pids[n]) for n in names])
            label = RulesModel.label if model == "rules" else model
            if model.startswith("lab:"):
                label += " (absichtlich fehlerhaftes Labormodell)"
            say(f"\nModell: {label}. Strg+C beendet alles. Dieser Link gilt einmal:")
            link(state=state)
            while True:
                time.sleep(0.1)
                processes.reap()


def fault(name: _Name, mode: Mode, state: StateOption = STATE) -> None:
    """Put a process of the running lab into a mode. It lasts until the next or a restart.

    \b
    ok          works, and is started again if it was dead
    kill        gets SIGKILL

    The other modes are for the suppliers hotel, bus and programm:

    \b
    hang        accepts requests and never answers
    error       answers 503
    stale       stamps its offers yesterday
    zero-price  offers at a price of 0
    garbage     answers with a body that is not JSON
    inject      puts orders to the model into its descriptions
    hold-drop   commits a hold or an adjustment, then hangs up
    hold-hang   commits a hold or an adjustment, then never answers
    """
    from nordlicht.lab import control
    from nordlicht.state import load_secrets

    if not (lab := control.running_lab(state)):
        from nordlicht.settings import load_settings

        if not (suppliers := load_settings(state).suppliers):
            raise InputError(f"In „{state}“ läuft kein Labor. `nordlicht up` startet eines.")
        lab = {"token": load_secrets(state).token, "control": None, "suppliers": suppliers}
    control.fault(
        name, mode, token=lab["token"], control=lab["control"], suppliers=lab["suppliers"]
    )
    tell(f"{name}: {mode}")


def serve(
    name: _Name,
    state: StateOption = STATE,
    model: ModelOption = "local",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    stdio: Annotated[bool, typer.Option("--stdio", help="Serve MCP on stdin and stdout.")] = False,
    supervised: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Run one process, as `up` and compose do."""
    import uvicorn

    from nordlicht import services
    from nordlicht.lab.control import NAMES, SERVERS
    from nordlicht.launcher import bind
    from servers.common.logs import log_to

    if name not in (known := SERVERS if stdio else NAMES):
        raise InputError(f"„{name}“ gibt es nicht. Zur Wahl: {', '.join(known)}.")
    log_to(sys.stderr if stdio else sys.stdout)
    services.export_spans(name)
    if supervised:
        _exit_with_parent()

    async def http() -> None:
        with bind(host, port) as listener:
            async with services.http_app(name, state, port, model) as app:
                config = uvicorn.Config(
                    app, log_config=None, access_log=False, timeout_graceful_shutdown=1
                )
                await uvicorn.Server(config).serve([listener])

    with suppress(KeyboardInterrupt):
        asyncio.run(services.stdio(name, state) if stdio else http())


def _exit_with_parent() -> None:
    """The parent holds the other end of standard input, and writes nothing."""
    # Moved aside first. On Windows a library that looks at standard input while it is being
    # imported, as numpy does, would wait for our read to return.
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
