"""Writing a run to a file."""

from pathlib import Path
from typing import Annotated

import typer

from nordlicht.commands.data import write_new
from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import STATE, RunArgument, StateOption
from nordlicht.terminal import tell
from servers.common.errors import InputError


def export(
    run: RunArgument,
    file: Annotated[Path, typer.Argument(help="A new .pdf, .eml, .txt or .xlsx file.")],
    supplier: Annotated[
        str | None,
        typer.Option(metavar="POSITION", help="Write the enquiry to this position's supplier."),
    ] = None,
    state: StateOption = STATE,
) -> None:
    """Write the offer as PDF, e-mail draft or text, or the internal costing as xlsx."""
    from orchestrator.desk import exports

    kind = next((each for each in exports.MEDIA_TYPES if file.suffix.lower() == f".{each}"), None)
    if supplier and kind != "eml":
        raise InputError("Die Anfrage an einen Lieferanten braucht eine Datei auf .eml.")
    if not kind:
        raise InputError("Die Datei muss auf .pdf, .eml, .txt oder .xlsx enden.")
    if supplier:
        document = at_desk(state, lambda desk: exports.supplier_enquiry(desk, run, supplier))
    else:
        document = at_desk(state, lambda desk: exports.export(desk, run, kind), servers=True)
    write_new(file, document.content)
    for note in document.notes:
        tell(f"Hinweis: {note}", "yellow")
