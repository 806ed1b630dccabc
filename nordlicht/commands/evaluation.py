"""Judging the desk and a model."""

import asyncio
import tempfile
from datetime import date, datetime
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nordlicht.commands.named_files import read_file
from nordlicht.commands.options import JsonOption, ModelOption
from nordlicht.terminal import dump, say, table, tell

if TYPE_CHECKING:
    from nordlicht.lab.evaluation.grades import Grade

_SAMPLE_RECEIVED = date(2026, 12, 25)
_ORIGIN = {
    True: "von einem Modell geschrieben",
    False: "nicht von einem Modell geschrieben",
    None: "Herkunft nicht angegeben",
}


def evaluate(
    file: Annotated[
        str | None,
        typer.Argument(
            help="Labelled enquiries as JSON lines, or a folder with anfragen.jsonl, "
            "antworten.jsonl and tarife/. Default: the lab's."
        ),
    ] = None,
    model: ModelOption = "local",
    repeats: Annotated[int, typer.Option("-k", min=1, help="Runs of each message.")] = 1,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Only the first so many enquiries, and their replies.")
    ] = None,
    no_replies: Annotated[
        bool, typer.Option("--no-replies", help="Leave out the replies: each costs two runs.")
    ] = False,
    received: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="For lines without `received`. Default: today."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure reading, requests, replies, choices and effort on a labelled set."""
    from nordlicht.lab.evaluation.endpoint import check_endpoint
    from nordlicht.lab.evaluation.labels import ENQUIRIES, MAX_BYTES, read_set
    from nordlicht.lab.evaluation.report import report
    from nordlicht.lab.evaluation.trials import try_set
    from nordlicht.lab.samples import SAMPLES
    from nordlicht.settings import load_settings
    from nordlicht.state import CONFIG
    from nordlicht.wiring import open_model
    from servers.common.clock import now, today

    path = Path(file or SAMPLES)
    path = path / ENQUIRIES if path.is_dir() else path
    labelled = read_set(read_file(str(path), MAX_BYTES), path).first(limit, replies=not no_replies)
    for line in labelled.unreachable():
        tell(f"Achtung, {line}", "yellow")
    day = received.date() if received else today(now) if file else _SAMPLE_RECEIVED
    with open_model(model) as seat, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        check_endpoint(seat, lambda line: tell(line, "yellow"), go_on=as_json)
        folder = Path(name)
        if labelled.sheets:  # as after `init`
            (folder / CONFIG).write_bytes((files("nordlicht") / CONFIG).read_bytes())
        settings = load_settings(folder)
        betrieb, limits = settings.betrieb, settings.limits
        cases = asyncio.run(
            try_set(labelled, seat, folder, betrieb, limits, day, repeats, _progress)
        )
    about = {
        "model": seat.label,
        "repeats": repeats,
        "set": str(path) if file else "lab",
        "model_written": labelled.model_written,
    }
    (dump if as_json else _print)(about | report(cases))


def _progress(name: str, grades: list["Grade"]) -> None:
    faults = dict.fromkeys(fault for grade in grades for fault in grade.faults)
    tell(f"{name} {'; '.join(faults) or 'ok'}", "dim")


def _print(report: dict[str, Any]) -> None:
    from nordlicht.lab.evaluation.report import EFFORT, MEASURES

    shares = {f"Gelesen: {name}": share for name, share in report["fields"].items()}
    shares |= {label: report[name] for name, label in MEASURES.items()}
    rows = [(label, f"{n} von {of}", f"{n / of:.1%}") for label, (n, of) in shares.items() if of]
    effort = {f"{EFFORT[name]} je Entwurf, Mittel": v for name, v in report["per_draft"].items()}
    effort["Sekunden je Entwurf, Median"] = report["median_seconds"]
    rows += [(label, f"{value:.1f}", "") for label, value in effort.items() if value is not None]
    say(f"Modell: {report['model']}, Wiederholungen: {report['repeats']}", "bold")
    say(f"Anfragen: {report['set']} ({_ORIGIN[report['model_written']]})")
    table(("Maß", "Wert", "Anteil"), rows)
