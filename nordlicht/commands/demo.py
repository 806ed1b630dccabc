"""The two-minute tour."""

import asyncio
from contextlib import ExitStack

from nordlicht.commands.options import ModelOption
from nordlicht.terminal import err, tell

_SCENES = (
    ("1. Ein Chor möchte nach Binz, mit Halbpension, Bus und Programm", "chor-programm.txt", None),
    ("2. Eine Schule sucht es günstig, im Mehrbettzimmer", "schule.txt", None),
    ("3. Noch einmal der Chor, aber der Hotel-Lieferant ist tot", "chor-programm.txt", "hotel"),
)


def demo(model: ModelOption = "local") -> None:
    """Quote two enquiries, then kill the hotel supplier and quote again."""
    from nordlicht import wiring
    from nordlicht.commands.printing_run import print_run
    from nordlicht.commands.runs import execute
    from nordlicht.lab.samples import SAMPLES
    from orchestrator.desk.runs import submit
    from orchestrator.intake.mail import load_nachricht
    from orchestrator.models.errors import NoLocalModel
    from servers.common.clock import now, today

    async def play() -> None:
        async with wiring.open_desk(state, settings, seat) as desk:
            for title, sample, victim in _SCENES:
                err.rule(title, align="left")
                nachricht = load_nachricht((SAMPLES / sample).read_bytes(), today(now))
                if victim:
                    processes.kill(victim)
                    tell(f"SIGKILL an „{victim}“ (PID {processes.pids[victim]})\n", "red")
                else:
                    tell(f"{nachricht.text.strip()}\n", "italic")
                print_run(await execute(desk, await submit(desk, nachricht, by="demo")))
                tell()

    following = "nordlicht up"
    with ExitStack() as stack:
        try:
            seat = stack.enter_context(wiring.open_model(model))
        except NoLocalModel as error:
            if model != "local":  # whoever names a model wants that one
                raise
            seat = stack.enter_context(wiring.open_model("rules"))
            following += " --model rules"
            tell(f"Hier läuft kein lokales Modell. {error.cause}", "yellow")
            tell(f"Die Demo geht weiter mit: {seat.label}\n", "bold yellow")
        state, settings, processes = stack.enter_context(wiring.throwaway_lab())
        tell("In [Klammern] steht jeweils, wer entschieden hat.\n", "dim")
        asyncio.run(play())
    tell(f"Fakten und Preise hat immer der Code gesetzt. Weiter geht es mit `{following}`.")
