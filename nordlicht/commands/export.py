"""Writing a run, or the mails to its suppliers, to files."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.named_files import write_new
from nordlicht.commands.options import STATE, CaseArgument, JsonOption, RunArgument, StateOption
from nordlicht.terminal import dump, table, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from orchestrator.desk.desk import Desk
    from orchestrator.desk.exports import Document, Kind

_BY_SUFFIX: dict[str, "Kind"] = {".pdf": "pdf", ".eml": "eml", ".txt": "txt", ".xlsx": "xlsx"}
_SUFFIXES = {"bestaetigung": ".pdf", "zimmerliste": ".xlsx"}


class _Kind(StrEnum):
    BESTAETIGUNG = "bestaetigung"
    ZIMMERLISTE = "zimmerliste"


def export(
    run: RunArgument,
    file: Annotated[Path, typer.Argument(help="A new .pdf, .eml, .txt or .xlsx file.")],
    kind: Annotated[
        _Kind | None,
        typer.Option(help="Write the confirmation (.pdf) or the rooming list (.xlsx)."),
    ] = None,
    supplier: Annotated[
        str | None,
        typer.Option(metavar="POSITION", help="Write the enquiry to this position's supplier."),
    ] = None,
    state: StateOption = STATE,
) -> None:
    """Write the offer as PDF, e-mail draft or text, or the internal costing as xlsx."""
    from orchestrator.desk import exports

    suffix = file.suffix.lower()
    if supplier and suffix != ".eml":
        raise InputError("Die Anfrage an einen Lieferanten braucht eine Datei auf .eml.")
    if kind and suffix != _SUFFIXES[kind]:
        raise InputError(f"--kind {kind} braucht eine Datei auf {_SUFFIXES[kind]}.")
    if suffix not in _BY_SUFFIX:
        raise InputError("Die Datei muss auf .pdf, .eml, .txt oder .xlsx enden.")
    wanted: Kind = kind.value if kind else _BY_SUFFIX[suffix]
    if supplier:
        document = at_desk(state, lambda desk: exports.supplier_enquiry(desk, run, supplier))
    else:
        reads = wanted != "zimmerliste"
        document = at_desk(state, lambda desk: exports.export(desk, run, wanted), servers=reads)
    _write(file, document)
    # The two workbooks differ by a flag alone, and only one of them may go to the group.
    if wanted == "xlsx":
        tell("Hinweis: Das ist die interne Kalkulation, mit Einkauf und Marge.", "yellow")


def orders(
    case: CaseArgument,
    folder: Annotated[
        Path | None, typer.Argument(help="A new or empty folder for the e-mail drafts.")
    ] = None,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List the orders, changes and cancellations for its suppliers, or write them to FOLDER."""
    from orchestrator.desk import orders, views
    from orchestrator.documents.bestellung import TITEL

    if folder and as_json:
        raise InputError("--json gibt es nur für die Liste, ohne Ordner.")
    # An earlier order beside a later one would be sent twice.
    if folder and folder.exists() and any(folder.iterdir()):
        raise InputError(f"Der Ordner „{folder}“ ist nicht leer.")
    found = at_desk(state, lambda desk: orders.pending(desk, case))
    if as_json:
        return dump([views.order(each) for each in found])
    if not found:
        return tell("Es gibt nichts zu bestellen, zu ändern oder zu stornieren.")
    if not folder:
        rows = [
            (b.lieferant, TITEL[b.anlass], "; ".join(p.position.bezeichnung for p in b.posten))
            for b in found
        ]
        return table(("Lieferant", "Anlass", "Leistungen"), rows)

    async def mails(desk: "Desk") -> list["Document"]:
        return [await orders.mail(desk, case, each.lieferant, each.anlass) for each in found]

    documents = at_desk(state, mails)
    folder.mkdir(parents=True, exist_ok=True)
    # Two suppliers' names can be spelt alike in a file name, so the files are numbered.
    for number, document in enumerate(documents, start=1):
        _write(folder / f"{number}-{document.name}", document)
    return None


def _write(file: Path, document: "Document") -> None:
    write_new(file, document.content)
    for note in document.notes:
        tell(f"Hinweis: {note}", "yellow")
