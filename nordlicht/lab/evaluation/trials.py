"""Putting labelled messages through a real desk."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

from nordlicht.lab.evaluation.choices import judge
from nordlicht.lab.evaluation.grades import Grade, grade_enquiry, grade_reply
from nordlicht.lab.evaluation.labels import Enquiry, LabelledSet, Reply
from nordlicht.lab.evaluation.shuffle import Shuffled
from nordlicht.lab.inprocess import desk_in_process
from orchestrator.desk import revisions, runs, views
from orchestrator.desk.desk import Desk
from orchestrator.desk.execution import execute
from orchestrator.desk.records import Run
from orchestrator.harness import Limits, Model
from orchestrator.harness.events import Replied, pick
from orchestrator.intake.mail import nachricht
from orchestrator.trip.betrieb import Betrieb
from servers.common.clock import today
from servers.lieferanten.schema import Tarifzeile


async def try_set(
    labelled: LabelledSet,
    model: Model,
    folder: Path,
    betrieb: Betrieb,
    limits: Limits,
    received: date,
    repeats: int,
    watch: Callable[[str, list[Grade]], None],
) -> list[list[Grade]]:
    """The repeats of each enquiry, then of each reply. `folder` takes the databases."""
    day, rates = received, labelled.rates

    def clock() -> datetime:
        """Each message is handled on the day it came, so that an old set keeps its labels."""
        return datetime(day.year, day.month, day.day, 9, tzinfo=UTC)

    async def once(message: Enquiry | Reply, repeat: int) -> Grade:
        nonlocal day
        enquiry = by_id[message.zu] if isinstance(message, Reply) else message
        day = enquiry.received or received
        desk = replace(plain, limits=limits, model=Shuffled(model, f"{enquiry.id} {repeat}"))
        if isinstance(message, Enquiry):
            return await try_enquiry(desk, message, rates)
        before = await _quoted(desk, enquiry)
        day = message.received or day
        answer = await revisions.reply(desk, before.id, nachricht(message.text, day), by="eval")
        after = await _finished(desk, answer)
        asked = [*enquiry.programm, *enquiry.optional]
        return grade_reply(message, views.run(before), views.run(after), rates, asked)

    cases = []
    by_id = {each.id: each for each in labelled.enquiries}
    async with desk_in_process(
        folder, model, betrieb, clock, token=secrets.token_hex(), labor=not labelled.sheets
    ) as plain:
        for lieferant, zeilen in labelled.sheets.items():
            plain.bestand.importieren(lieferant, zeilen)
        messages: list[Enquiry | Reply] = [*labelled.enquiries, *labelled.replies]
        for number, message in enumerate(messages, start=1):
            cases.append([await once(message, repeat) for repeat in range(repeats)])
            watch(f"{number}/{len(messages)} {message.id}", cases[-1])
    return cases


async def try_enquiry(desk: Desk, enquiry: Enquiry, rates: Sequence[Tarifzeile] = ()) -> Grade:
    start = time.monotonic()
    run, events = await runs.trace(desk, (await _quoted(desk, enquiry)).id)
    seconds, grade = time.monotonic() - start, grade_enquiry(enquiry, views.run(run), rates)
    if run.entwurf and run.status == "drafted":
        verdicts = judge(enquiry, run.entwurf, events)
        for name, verdict in verdicts.items():
            grade.count(name, [] if verdict is None else [verdict])
        grade.note("Modell", (name for name, verdict in verdicts.items() if verdict is False))
        grade.effort = {
            "rounds": sum(run.rounds.values()),
            "input_tokens": sum(each.input_tokens for each in pick(events, Replied)),
            "output_tokens": sum(each.output_tokens for each in pick(events, Replied)),
            "seconds": seconds,
        }
    return grade


async def _quoted(desk: Desk, enquiry: Enquiry) -> Run:
    message = nachricht(enquiry.text, today(desk.clock))
    return await _finished(desk, await runs.submit(desk, message, by="eval"))


async def _finished(desk: Desk, run: Run) -> Run:
    await execute(desk, run.id)
    if not (run := await runs.get(desk, run.id)).entwurf:
        raise RuntimeError(f"run {run.id} failed")
    return run
