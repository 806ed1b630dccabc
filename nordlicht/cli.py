"""The `nordlicht` command."""

import atexit
import gc
import io
import signal
import sys
from typing import NoReturn

import typer

from nordlicht.commands import (
    access,
    approvals,
    cases,
    classroom,
    data,
    demo,
    drill,
    evaluation,
    export,
    gateway,
    inbox,
    lessons,
    processes,
    rates,
    revisions,
    runs,
    search,
)
from nordlicht.terminal import tell
from servers.common.errors import InputError

app = typer.Typer(
    help="Three agents quote group tours. A model proposes; code decides.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command()(processes.up)
app.command()(runs.quote)
app.command()(runs.reply)
app.command()(inbox.inbox)
app.command()(revisions.revise)
app.command()(revisions.offers)
app.command()(revisions.confirm)
app.command()(export.export)
app.command()(cases.due)
app.command("runs")(runs.list_runs)
app.command()(runs.show)
app.command()(runs.trace)
app.command()(runs.cancel)
app.command()(processes.fault)
app.command()(drill.drill)
app.command("class")(classroom.classroom)
app.command()(processes.serve)
app.command()(data.init)
app.command()(data.template)
app.command()(access.link)
app.command("eval")(evaluation.evaluate)
app.command()(search.search)
app.command()(search.ask)
app.add_typer(data.importing, name="import")
app.add_typer(rates.rates, name="rates")
app.add_typer(data.bookings, name="bookings")
app.add_typer(approvals.approvals, name="approvals")
app.add_typer(approvals.holds, name="holds")
app.add_typer(cases.case, name="case")
app.add_typer(access.token, name="token")
app.add_typer(lessons.lesson, name="lesson")
app.add_typer(gateway.gateway, name="gateway")


def main() -> None:
    # Imports make many objects that live for good. The collector would scan them over and over,
    # so its first pass comes only after them, and it leaves them alone on the way out.
    gc.set_threshold(500_000)
    gc.callbacks.append(lambda *_: gc.set_threshold(50_000))
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would be Windows-1252
            stream.reconfigure(encoding="utf-8", errors="replace")
    # SIGTERM ends a command as Ctrl-C does, so that the processes it started end with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        app(prog_name="nordlicht")
    except Exception as error:
        _exit(error)


def _exit(error: Exception) -> NoReturn:
    """What a user can mend gets one line. Anything else is our bug, and keeps its traceback."""
    from pydantic import ValidationError
    from sqlalchemy.exc import DatabaseError

    from nordlicht.starting import StartFailed
    from servers.common.wire import explain

    match error:
        case StartFailed():
            tell(f"Fehler: {error}", "red")
            sys.exit(1)
        case InputError():
            cause = str(error)
        case ValidationError():
            cause = f"Ungültige Angabe: {explain(error)}"
        case DatabaseError():
            cause = f"Die Datenbank ist nicht nutzbar: {error.orig}"
        case ModuleNotFoundError(name="psycopg"):
            cause = 'Für PostgreSQL fehlt das Extra: pip install ".[postgres]"'
        case OSError(filename=str(name)):
            cause = f"„{name}“: {error.strerror}"
        case _:
            raise error
    tell(f"Fehler: {' '.join(cause.split())}", "red")
    sys.exit(1)
