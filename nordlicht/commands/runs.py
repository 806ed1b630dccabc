"""Quoting an enquiry, continuing its case, and looking at runs."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import (
    STATE,
    FileArgument,
    JsonOption,
    ModelOption,
    RunArgument,
    StateOption,
    read_file,
    whoami,
)
from nordlicht.terminal import dump, say, table, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from orchestrator.desk.desk import Desk
    from orchestrator.desk.records import Run
    from orchestrator.trip.anfrage import Nachricht

_DATES = ["%Y-%m-%d", "%d.%m.%Y"]


def quote(
    file: FileArgument,
    state: StateOption = STATE,
    model: ModelOption = "local",
    as_json: JsonOption = False,
    holds: Annotated[bool, typer.Option("--holds", help="Let kalkulation propose holds.")] = False,
) -> None:
    """Turn an enquiry (.txt or .eml) into a draft offer, or into a question back."""
    nachricht = _nachricht(file)
    from orchestrator.desk.runs import submit

    _run(state, model, as_json, lambda desk: submit(desk, nachricht, by=whoami(), holds=holds))


def reply(
    run: RunArgument,
    file: FileArgument,
    state: StateOption = STATE,
    model: ModelOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Continue a case with the customer's reply."""
    nachricht = _nachricht(file)
    from orchestrator.desk import revisions

    _run(state, model, as_json, lambda desk: revisions.reply(desk, run, nachricht, by=whoami()))


def revise(
    run: RunArgument,
    correct: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="FIELD=VALUE",
            help="Correct ziel, anreise, abreise, personen, einzelzimmer, bus or buchung.",
        ),
    ] = None,
    pick: Annotated[
        list[str] | None,
        typer.Option(metavar="POSITION=OFFER", help="Take an alternative, by name or id."),
    ] = None,
    ohne: Annotated[
        str | None,
        typer.Option(
            metavar="POSITIONS", help="Leave out unterkunft, programm or both; '' for none."
        ),
    ] = None,
    marge: Annotated[str | None, typer.Option(help="The margin as a share: 0.12.")] = None,
    freiplaetze: Annotated[int | None, typer.Option(help="Travellers who pay nothing.")] = None,
    anrede: Annotated[str | None, typer.Option(help="The salutation.")] = None,
    einleitung: Annotated[str | None, typer.Option(help="The prose before the facts.")] = None,
    schluss: Annotated[str | None, typer.Option(help="The prose after the facts.")] = None,
    state: StateOption = STATE,
    model: ModelOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Make a new revision. Without options, check availability and price again."""
    from orchestrator.desk import revisions, runs
    from orchestrator.desk.aenderung import Aenderung

    aenderung = Aenderung.model_validate(
        {
            "korrektur": _pairs(correct) or None,
            "wahl": _pairs(pick),
            "ohne": None if ohne is None else ohne.replace(",", " ").split(),
            "marge": marge and marge.replace(",", "."),
            "freiplaetze": freiplaetze,
            "anrede": anrede,
            "einleitung": einleitung,
            "schluss": schluss,
        }
    )
    base = at_desk(state, lambda desk: runs.get(desk, run))
    if base.plan.wortlaut and base.plan.gelesen == len(base.auftrag.nachrichten):
        model = "rules"  # revising an offer asks no model, so none is loaded
    _run(state, model, as_json, lambda desk: revisions.revise(desk, run, aenderung, by=whoami()))


def confirm(
    run: RunArgument,
    position: Annotated[str, typer.Argument(help="unterkunft, bus or programm.")],
    preis: Annotated[str, typer.Option(help="In the unit and currency of the rate.")],
    bis: Annotated[datetime, typer.Option(formats=_DATES, help="The option date.")],
    ez_zuschlag: Annotated[str | None, typer.Option(help="The single supplement.")] = None,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """Record a supplier's answer for a rate without an allotment."""
    from orchestrator.desk.aenderung import Zusage
    from orchestrator.desk.revisions import record_zusage

    zusage = Zusage.model_validate(
        {
            "position": position,
            "preis": _amount(preis),
            "ez_zuschlag": ez_zuschlag and _amount(ez_zuschlag),
            "option_bis": bis.date(),
        }
    )
    _run(state, "rules", as_json, lambda desk: record_zusage(desk, run, zusage, by=whoami()))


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

    print_run(at_desk(state, lambda desk: runs.get(desk, run)), as_json)


def trace(run: RunArgument, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Show for each call who chose it, its class, the raw result and what the model saw."""
    from nordlicht.steps import details
    from orchestrator.desk import runs

    found, events = at_desk(state, lambda desk: runs.trace(desk, run))
    if as_json:
        dump({"id": found.id, "events": events})
        return
    say(f"Lauf {found.id}, Modell {found.model}", "bold")
    for event in events:
        details(event)


async def execute(desk: "Desk", run: "Run", *, quiet: bool = False) -> "Run":
    """Execute a new run in this process, showing each step as it happens."""
    from nordlicht.steps import step
    from orchestrator.desk import execution, runs

    if not quiet and not run.auftrag.ohne_modell:
        tell(f"Modell: {desk.model.label}", "dim")
    try:
        await execution.execute(desk, run.id, None if quiet else step)
    except asyncio.CancelledError:
        await runs.cancel(desk, run.id)
        raise
    return await runs.get(desk, run.id)


def print_run(run: "Run", as_json: bool = False) -> None:
    from orchestrator.desk import views

    if as_json:
        dump(views.run(run))
        return
    if entwurf := run.entwurf:
        tell()
        say(entwurf.text)
        tell()
        for note in (*entwurf.hinweise, *entwurf.einwaende):
            tell(f"Hinweis: {note}", "yellow")
        for each in entwurf.vorschlaege:
            tell(
                f"Das Modell schlägt vor: --set {each.feld}={each.wert} („{each.zitat}“)", "yellow"
            )
        for position in entwurf.positionen:
            if names := [angebot.bezeichnung for angebot in position.alternativen[:5]]:
                tell(f"Alternativen für {position.art}: {'; '.join(names)}", "dim")
    tell(f"Lauf {run.id} ({run.status}), Vorgang {run.case_id}", "dim")


def _run(state: Path, model: str, as_json: bool, new: Callable[["Desk"], Awaitable["Run"]]) -> None:
    async def use(desk: "Desk") -> "Run":
        return await execute(desk, await new(desk), quiet=as_json)

    run = at_desk(state, use, servers=True, model=model, create=True)
    print_run(run, as_json)
    if not run.entwurf:
        raise InputError(run.error or "Der Lauf wurde abgebrochen.")


def _nachricht(file: str) -> "Nachricht":
    from orchestrator.intake.mail import MAX_BYTES, load_nachricht
    from servers.common.clock import now, today

    return load_nachricht(read_file(file, MAX_BYTES), today(now))


def _amount(typed: str) -> Decimal:
    """As in a rate sheet, so that 1.100 is refused rather than taken for 1.10."""
    from servers.common.values import Notation, money

    try:
        found = money(typed, Notation())
    except ValueError as error:
        raise InputError(str(error)) from None
    if found.currency or found.foreign:
        raise InputError(f"„{typed}“: Bitte nur die Zahl, in der Währung des Tarifs.")
    return found.amount


def _pairs(options: list[str] | None) -> dict[str, str]:
    pairs = [option.partition("=") for option in options or ()]
    if bad := [name for name, sign, _ in pairs if not sign]:
        raise InputError(f"„{bad[0]}“ braucht die Form NAME=WERT.")
    return {name.strip(): value.strip() for name, _, value in pairs}
