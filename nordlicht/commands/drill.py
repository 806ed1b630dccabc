"""Playing every fault in a lab of its own."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.terminal import say, table
from servers.common.errors import InputError

if TYPE_CHECKING:
    from nordlicht.lab.drill.trial import Trial


def drill(
    only: Annotated[
        list[str] | None, typer.Argument(metavar="[SCENE]...", help="Play only these scenes.")
    ] = None,
) -> None:
    """Play every fault and misbehaving model, and measure the six requirements."""
    from nordlicht import wiring
    from nordlicht.lab.drill.scenes import SCENES
    from nordlicht.lab.drill.trial import OwnLab, try_scene
    from nordlicht.state import load_secrets

    if unknown := [name for name in only or () if name not in SCENES]:
        raise InputError(f"Die Szene „{unknown[0]}“ gibt es nicht. Zur Wahl: {', '.join(SCENES)}.")

    async def play() -> list["Trial"]:
        token = load_secrets(state).token
        lab = OwnLab(processes.servers, processes.suppliers, token, None, processes)
        trials = []
        async with wiring.open_desk(state, settings) as desk:
            say(f"Modell, wo kein Labormodell spielt: {desk.model.label}\n")
            for name in only or SCENES:
                scene = SCENES[name]
                trials.append(trial := await try_scene(desk, lab, scene))
                trouble = _trouble(trial)
                line = f"{name:<13} {scene.title}: {trouble or scene.outcome}"
                say(f"{'✗' if trouble else '✓'} {line}", "red" if trouble else "")
        return trials

    with wiring.throwaway_lab() as (state, settings, processes):
        trials = asyncio.run(play())
    _print_totals(trials)
    failed = sum(bool(_trouble(trial)) for trial in trials)
    say(f"\n{len(trials) - failed} von {len(trials)} Szenen bestanden.", "bold")
    raise typer.Exit(bool(failed))


def _trouble(trial: "Trial") -> str:
    if trial.breaches:
        return f"verletzt {', '.join(trial.breaches)}"
    return "" if trial.as_expected else "lief nicht wie erwartet"


def _print_totals(trials: Sequence["Trial"]) -> None:
    from nordlicht.lab.drill.trial import total

    witnessed = map(total, zip(*(trial.witnessed for trial in trials), strict=True))
    traced = map(total, zip(*(trial.traced for trial in trials), strict=True))
    rows = [
        (
            outside.requirement.number,
            outside.requirement.measure,
            outside.limit,
            outside.measured,
            inside.measured,
            f"{outside.requirement.sample}: {outside.examined}",
            "erfüllt" if outside.met and inside.met else "VERLETZT",
        )
        for outside, inside in zip(witnessed, traced, strict=True)
    ]
    say()
    table(("Nr.", "Maß", "Grenze", "Zeugen", "Ablauf", "Geprüft", "Urteil"), rows)
    say("\nZeugen sind die Bücher der Lieferanten und alles, was an das Modell ging.", "dim")
