"""Turning the messages of a customer into runs, and looking at runs."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.named_files import read_file
from nordlicht.commands.options import (
    DATES,
    STATE,
    FileArgument,
    JsonOption,
    ModelOption,
    RunArgument,
    StateOption,
    whoami,
)
from nordlicht.terminal import dump, say, table, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from orchestrator.desk.desk import Desk
    from orchestrator.desk.records import Run
    from orchestrator.trip.anfrage import Nachricht

_Received = Annotated[
    datetime | None,
    typer.Option(formats=DATES, help="Dates without a year count from it. Default: the mail's."),
]


def quote(
    file: FileArgument,
    state: StateOption = STATE,
    model: ModelOption = "local",
    as_json: JsonOption = False,
    holds: Annotated[bool, typer.Option("--holds", help="Let kalkulation propose holds.")] = False,
    received: _Received = None,
) -> None:
    """Turn an enquiry (mail, letter or text) into a draft offer, or into a question back."""
    nachricht = load(file, received)
    from orchestrator.desk import inbox, runs

    found: list[inbox.Match] = []

    async def submit(desk: "Desk") -> "Run":
        found.extend(await inbox.matches(desk, nachricht))
        return await runs.submit(desk, nachricht, by=whoami(), holds=holds)

    make_run(state, model, as_json, submit)
    for each in found:
        where = f"Vorgang {each.case.nummer}, Lauf {each.case.run_id}"
        tell(f"Die Nachricht gehört vielleicht zu {where}. {inbox.GRUENDE[each.grund]}", "yellow")


def reply(
    run: RunArgument,
    file: FileArgument,
    state: StateOption = STATE,
    model: ModelOption = "local",
    as_json: JsonOption = False,
    received: _Received = None,
) -> None:
    """Continue a case with the customer's reply."""
    nachricht = load(file, received)
    from orchestrator.desk import revisions

    made = make_run(
        state, model, as_json, lambda d: revisions.reply(d, run, nachricht, by=whoami())
    )
    if made.id == run:
        tell("Diese Nachricht hat der Vorgang schon. Es gibt keine neue Fassung.", "yellow")


def cancel(run: RunArgument, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Stop a run that has not ended."""
    from orchestrator.desk import runs

    _print(at_desk(state, lambda desk: runs.cancel(desk, run)), as_json, state)


def list_runs(
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 20,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List the newest runs."""
    from orchestrator.desk import runs, views
    from orchestrator.trip.german import zeitpunkt

    found = at_desk(state, lambda desk: runs.page(desk, limit=limit)).items
    if as_json:
        return dump([views.RunSummary.model_validate(each) for each in found])
    rows = [
        (r.id, r.case_id, r.revision, r.status, r.anlass, zeitpunkt(r.created_at)) for r in found
    ]
    return table(("Lauf", "Vorgang", "Fassung", "Status", "Anlass", "Zeit"), rows)


def show(run: RunArgument, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Print a stored run."""
    from orchestrator.desk import runs

    _print(at_desk(state, lambda desk: runs.get(desk, run)), as_json, state)


def trace(run: RunArgument, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Show for each call who chose it, its class, the raw result and what the model saw."""
    from nordlicht.commands.printing_trace import details
    from orchestrator.desk import runs

    found, events = at_desk(state, lambda desk: runs.trace(desk, run))
    if as_json:
        dump({"id": found.id, "events": events})
        return
    say(f"Lauf {found.id}, Modell {found.model}", "bold")
    details(events, found.model)


async def execute(desk: "Desk", run: "Run", *, quiet: bool = False) -> "Run":
    """Execute a new run in this process, showing each step as it happens."""
    from nordlicht.commands.printing_trace import step, watcher
    from orchestrator.desk import execution, runs

    if not quiet and not run.auftrag.ohne_modell:
        tell(f"Modell: {desk.model.label}", "dim")
    try:
        await execution.execute(desk, run.id, None if quiet else watcher(step))
    except asyncio.CancelledError:
        await runs.cancel(desk, run.id)
        raise
    return await runs.get(desk, run.id)


def make_run(
    state: Path, model: str, as_json: bool, new: Callable[["Desk"], Awaitable["Run"]]
) -> "Run":
    """Store a run, execute it and print it."""

    async def use(desk: "Desk") -> "Run":
        run = await new(desk)
        return await execute(desk, run, quiet=as_json) if run.active else run

    run = at_desk(state, use, servers=True, model=model, create=True)
    _print(run, as_json, state)
    if not run.entwurf:
        raise InputError(run.error or "Der Lauf wurde abgebrochen.")
    return run


def _print(run: "Run", as_json: bool, state: Path) -> None:
    from nordlicht.commands.printing_run import print_run

    print_run(run, as_json, None if state == STATE else state)


def load(file: str, received: datetime | None = None) -> "Nachricht":
    from orchestrator.intake.mail import MAX_BYTES, load_nachricht
    from servers.common.clock import now, today

    if received and not 2000 <= received.year < 2200:
        raise InputError("--received muss zwischen den Jahren 2000 und 2199 liegen.")
    nachricht = load_nachricht(read_file(file, MAX_BYTES), today(now))
    return nachricht.model_copy(update={"received": received.date()}) if received else nachricht
