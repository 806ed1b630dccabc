"""The guards in front of anyone's MCP server. Unlike the other commands, these speak English."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.terminal import dump, say, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from orchestrator.gateway.console import Console

gateway = typer.Typer(
    help="Put approvals and freshness in front of any MCP server.", no_args_is_help=True
)
_Config = Annotated[Path, typer.Argument(help="The gateway's TOML file. Its state lies beside it.")]
_Id = Annotated[str, typer.Argument(help="An approval's id, as `list` shows it.")]
_Json = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]


class _Settled(StrEnum):
    DONE = "done"
    UNDONE = "undone"


@gateway.command()
def init(
    config: _Config,
    command: Annotated[
        list[str], typer.Argument(help="After --: the server's command, or its URL.")
    ],
    token_env: Annotated[
        str | None, typer.Option(help="The environment variable with the URL's bearer token.")
    ] = None,
) -> None:
    """Write a configuration from the server's own list of tools."""
    import asyncio

    from orchestrator.gateway.setup import create

    with _english():
        levels = asyncio.run(create(config, command, token_env))
    for level, meaning in (("A0", "run freely"), ("A2", "need your approval")):
        names = [name for name in levels if levels[name] == level]
        tell(f"{level}, {meaning}: {', '.join(names) or 'none'}")
    tell(f"\nWrote {config}. Put this into your MCP client's configuration:\n")
    arguments = ["-P", "-m", "nordlicht", "gateway", "run", str(config.resolve())]
    entry = {"command": sys.executable, "args": arguments}
    say(json.dumps({"mcpServers": {config.stem: entry}}, indent=2, ensure_ascii=False))
    tell(f"\nThen decide on its calls with: nordlicht gateway list {config} --watch")


@gateway.command()
def run(config: _Config) -> None:
    """Speak MCP on standard input and output. An MCP client starts this."""
    from orchestrator.gateway import stdio

    with _english():
        stdio.run(config)


@gateway.command("list")
def list_approvals(
    config: _Config,
    as_json: _Json = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on showing calls, and take decisions as typed.")
    ] = False,
) -> None:
    """Show the calls that wait for you, with their full arguments."""
    if as_json and watch:
        raise typer.BadParameter("--watch has no JSON form.")
    with _console(config) as console:
        if as_json:
            dump(console.approvals())
        elif watch:
            console.watch(sys.stdin)
        else:
            console.overview()


@gateway.command()
def approve(config: _Config, id: _Id) -> None:
    """Let a call be sent, once, when its client waits for it."""
    with _console(config) as console:
        console.decide("approve", id)


@gateway.command()
def reject(config: _Config, id: _Id) -> None:
    """Refuse a call, or take back an approval that was not used yet."""
    with _console(config) as console:
        console.decide("reject", id)


@gateway.command()
def settle(config: _Config, id: _Id, outcome: _Settled) -> None:
    """Say what became of a call with an unknown outcome, after looking at the server."""
    with _console(config) as console:
        console.decide(outcome, id)


@gateway.command()
def accept(config: _Config, tool: str) -> None:
    """Accept a tool's changed definition, which `list` shows."""
    with _console(config) as console:
        console.accept(tool)


@gateway.command()
def log(
    config: _Config,
    last: Annotated[int, typer.Option(min=1, max=10_000, help="How many calls.")] = 50,
    as_json: _Json = False,
) -> None:
    """Show each call with its class, and the raw result beside what the client got."""
    with _console(config) as console:
        if as_json:
            dump(console.calls(last))
        else:
            console.log(last)


@contextmanager
def _console(config: Path) -> Iterator["Console"]:
    from orchestrator.gateway.config import load
    from orchestrator.gateway.console import Console
    from orchestrator.gateway.tables import open_state

    with _english():
        load(config)
        with closing(open_state(config)) as database:
            yield Console(database, say)


@contextmanager
def _english() -> Iterator[None]:
    """Errors and warnings as one line each. The SDK's own would quote the server unblanked."""
    import logging

    from sqlalchemy.exc import DBAPIError

    logging.basicConfig(format="%(message)s")
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    try:
        yield
    except InputError as error:
        cause = str(error)
    except DBAPIError as error:
        cause = f"The gateway's state cannot be used: {error.orig}"
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    else:
        return
    tell(f"Error: {cause}", "red")
    raise typer.Exit(1)
