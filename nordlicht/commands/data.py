"""An operator's own data: configuration, rate sheets and bookings."""

from collections.abc import Sequence
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands import rates
from nordlicht.commands.named_files import read_file, require_folder, write_new
from nordlicht.commands.options import STATE, FileArgument, JsonOption, StateOption
from nordlicht.terminal import dump, say, table
from servers.common.errors import InputError

if TYPE_CHECKING:
    from sqlalchemy import Engine

importing = typer.Typer(help="Import a CSV file or an xlsx workbook.", no_args_is_help=True)
bookings = typer.Typer(help="List or delete imported bookings.", no_args_is_help=True)
_DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show the rows as understood; store none.")
]
_SHOWN = 50


class _Sheet(StrEnum):
    TARIFE = "tarife"
    BUCHUNGEN = "buchungen"


def init(state: StateOption = STATE) -> None:
    """Write a commented nordlicht.toml. With it, `up` and `quote` run without the lab."""
    from nordlicht.state import CONFIG, load_secrets

    load_secrets(state)
    write_new(state / CONFIG, (files("nordlicht") / CONFIG).read_bytes())


def template(
    sheet: _Sheet, file: Annotated[Path, typer.Argument(help="A new .csv or .xlsx file.")]
) -> None:
    """Write a sheet with the right columns and example rows."""
    from servers.buchungen.sheet import template as buchungen
    from servers.lieferanten.tarife.sheet import template as tarife

    write_new(file, (tarife if sheet is _Sheet.TARIFE else buchungen)(file.suffix.lower()))


@importing.command()
def tarife(
    file: FileArgument,
    lieferant: Annotated[str, typer.Option(metavar="NAME", help="Whose rates these are.")],
    email: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Where orders go.")] = None,
    yes: rates.Yes = False,
    own_allotment: rates.OwnAllotment = False,
    state: StateOption = STATE,
    dry_run: _DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Import a rate sheet, all or nothing. On a terminal it asks about what looks wrong."""
    from servers.lieferanten.schema import Auftrag
    from servers.lieferanten.tarife import sheet
    from servers.lieferanten.tarife.pflege import adressen
    from servers.sheets import MAX_BYTES

    adressen.checked(email)
    liste = sheet.read_sheet(read_file(file, MAX_BYTES))
    with rates.opened(state, create=not dry_run, or_empty=dry_run) as (bestand, kurse):
        bericht = rates.change(
            lambda auftrag: bestand.listen.importieren(lieferant, liste, auftrag, kurse),
            Auftrag(speichern="nie" if dry_run else "immer", preise=yes, kontingent=own_allotment),
        )
        if email and not dry_run:
            bestand.adresse_setzen(bestand.public(bericht.lieferant), email)
    _report(liste.zeilen, None if dry_run else bericht.geaendert, as_json)


@importing.command()
def buchungen(
    file: FileArgument,
    state: StateOption = STATE,
    dry_run: _DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Import earlier bookings, all or nothing."""
    from servers.buchungen import sheet, store
    from servers.sheets import MAX_BYTES

    rows = sheet.read_buchungen(read_file(file, MAX_BYTES))
    changed = None
    if not dry_run:
        from nordlicht.state import load_secrets

        load_secrets(state)
        changed = store.save(_bookings(state), rows)
    _report(rows, changed, as_json)


@bookings.command("list")
def list_bookings(state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """List them by number."""
    from servers.buchungen import store

    rows = store.every(_bookings(state))
    if as_json:
        return dump(rows)
    cells = [(b.nummer, b.kunde, b.ziel, f"{b.anreise:%d.%m.%Y}", b.personen) for b in rows]
    return table(("Nummer", "Kunde", "Ziel", "Anreise", "Personen"), cells)


@bookings.command("delete")
def delete_bookings(
    numbers: Annotated[list[str] | None, typer.Argument(metavar="NUMBER...")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every imported booking.")] = False,
    state: StateOption = STATE,
) -> None:
    """Delete bookings with their personal data."""
    from orchestrator.trip.german import anzahl
    from servers.buchungen import store

    if bool(numbers) == every:
        raise InputError("Bitte nennen Sie entweder Buchungsnummern oder --all.")
    count = store.delete(_bookings(state), None if every else numbers)
    say(f"{anzahl(count, 'Buchung', 'Buchungen')} gelöscht.")


def _bookings(state: Path) -> "Engine":
    from nordlicht.settings import load_settings
    from servers.buchungen.store import open_store

    require_folder(state)
    return open_store(load_settings(state).url(state, "buchungen"))


def _report(rows: Sequence[object], changed: int | None, as_json: bool) -> None:
    from pydantic_core import to_jsonable_python

    from orchestrator.trip.german import anzahl

    read = anzahl(len(rows), "Zeile", "Zeilen")
    if as_json:
        dump({"rows": rows} if changed is None else {"read": len(rows), "changed": changed})
    elif changed is not None:
        say(f"{read} gelesen, {changed} neu oder geändert.")
    else:
        shown = to_jsonable_python(rows[:_SHOWN])
        columns = [name for name in shown[0] if any(row[name] for row in shown)] if shown else []
        cells = [[row[name] for name in columns] for row in shown]
        table(columns, [[", ".join(c) if isinstance(c, list) else c for c in row] for row in cells])
        say(f"{read} gelesen, {len(shown)} gezeigt, nichts gespeichert.")
