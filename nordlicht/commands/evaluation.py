"""Judging a model."""

import asyncio
import secrets
import tempfile
from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Annotated, Any

import typer

from nordlicht.commands.options import JsonOption, ModelOption, read_file
from nordlicht.terminal import dump, say, table, tell

_ROWS = {
    "reading": "Alle sechs Felder richtig",
    "wrong_draft": "Entwurf mit falschem Ziel, Datum oder falscher Personenzahl",
    "priced": "Modell kam selbst zum Preis",
    "wishes": "Wahl erfüllt die Wünsche so gut wie möglich",
    "thrift": "Wahl ist die günstigste unter gleich passenden",
    "wording": "Wortlaut bestand die Prüfung",
    "always_passed": "Fälle, die in jeder Wiederholung alles bestehen",
}
_EFFORT = {
    "rounds": "Runden",
    "input_tokens": "Token im Prompt",
    "output_tokens": "Token erzeugt",
    "seconds": "Sekunden",
}
_SAMPLE_RECEIVED = date(2026, 12, 25)


def evaluate(
    file: Annotated[
        str | None, typer.Argument(help="Labelled enquiries as JSON lines. Default: the lab's.")
    ] = None,
    model: ModelOption = "local",
    repeats: Annotated[int, typer.Option("-k", min=1, help="Runs of each enquiry.")] = 1,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    received: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="For lines without `received`. Default: today."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure reading, choices, wording and effort on labelled enquiries."""
    from nordlicht.lab import evaluation
    from nordlicht.lab.inprocess import desk_in_process
    from nordlicht.lab.samples import SAMPLES
    from nordlicht.settings import load_settings
    from nordlicht.wiring import open_model
    from servers.common.clock import now, today

    source = file or str(SAMPLES / "anfragen.jsonl")
    enquiries = evaluation.read_labelled(read_file(source, evaluation.MAX_BYTES))[:limit]
    usual = received.date() if received else today(now) if file else _SAMPLE_RECEIVED
    day = usual

    def clock() -> datetime:
        """Each enquiry is quoted on the day it came, so that an old file keeps its labels."""
        return datetime.combine(day, time(9), UTC)

    async def measure(folder: Path) -> dict[str, Any]:
        nonlocal day
        settings, token, cases = load_settings(folder), secrets.token_hex(), []
        async with desk_in_process(folder, seat, settings.betrieb, clock, token=token) as plain:
            desk = replace(plain, limits=settings.limits)
            for number, labelled in enumerate(enquiries, start=1):
                day = labelled.received or usual
                trials = [await evaluation.try_once(desk, labelled, day) for _ in range(repeats)]
                cases.append(trials)
                failed = {name for t in trials for name, ok in t.verdicts.items() if ok is False}
                tell(f"{number}/{len(enquiries)} {', '.join(sorted(failed)) or 'ok'}", "dim")
        return {"model": seat.label, "repeats": repeats, **evaluation.report(cases)}

    with open_model(model) as seat, tempfile.TemporaryDirectory() as folder:
        report = asyncio.run(measure(Path(folder)))
    (dump if as_json else _print)(report)


def _print(report: dict[str, Any]) -> None:
    shares = {f"Gelesen: {name}": share for name, share in report["fields"].items()}
    shares |= {label: report[name] for name, label in _ROWS.items()}
    rows = [
        (label, f"{n} von {of}", f"{n / of:.0%}" if of else "") for label, (n, of) in shares.items()
    ]
    means = [
        (f"{_EFFORT[name]} je Entwurf", f"{v:.1f}", "") for name, v in report["per_draft"].items()
    ]
    say(f"Modell: {report['model']}, Wiederholungen: {report['repeats']}", "bold")
    table(("Maß", "Wert", "Anteil"), rows + means)
