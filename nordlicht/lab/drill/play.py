"""Playing a scene's enquiry at a desk. Its faults are for the caller to set."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from nordlicht.lab.drill.scenes import SHORT_TRIP, Scene
from nordlicht.lab.misbehaving import misbehaving
from nordlicht.lab.samples import SAMPLES
from orchestrator.desk import approvals, decisions, execution, revisions, runs, settlement
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotConfirmed
from orchestrator.desk.records import Run
from orchestrator.intake.mail import nachricht
from orchestrator.trip.anfrage import Nachricht
from servers.common.clock import today

_PATIENCE = 30


def staged(desk: Desk, scene: Scene) -> Desk:
    """The desk with the scene's model. It has no queue, since a worker would use its own."""
    return replace(
        desk,
        model=misbehaving(scene.model) if scene.model else desk.model,
        betrieb=desk.betrieb.model_copy(update={"freitext": scene.freitext}),
        enqueue=None,
    )


def enquiry(desk: Desk, subject: str = "", sample: str = SHORT_TRIP) -> Nachricht:
    return nachricht(f"{subject}\n{(SAMPLES / sample).read_text('utf-8')}", today(desk.clock))


async def play(desk: Desk, scene: Scene, by: str) -> Run:
    run = await quote_and_hold(desk, scene, by)
    return await give_back(desk, run, by)


async def quote_and_hold(desk: Desk, scene: Scene, by: str) -> Run:
    message = enquiry(desk, scene.subject, scene.sample)
    run = await runs.submit(desk, message, by=by, holds=scene.holds)
    await execution.execute(desk, run.id)
    entwurf = (await runs.get(desk, run.id)).entwurf
    for position in entwurf.positionen if entwurf else ():
        if position.art in scene.approve and position.status == "confirmed":
            hold = await approvals.open_hold(desk, run.id, position.id, by=by)
            await _approve(desk, hold.id, by)
    return await runs.get(desk, run.id)


async def reply_and_adjust(desk: Desk, base: Run, text: str, by: str) -> Run:
    run = await revisions.reply(desk, base.id, nachricht(text, today(desk.clock)), by=by)
    await execution.execute(desk, run.id)
    for approval in (await runs.get(desk, run.id)).approvals:
        if approval.status == "open":
            await _approve(desk, approval.id, by)
    return await runs.get(desk, run.id)


async def give_back(desk: Desk, run: Run, by: str) -> Run:
    for hold in (each for each in run.approvals if each.stands):
        with suppress(Conflict):  # its release is proposed already
            await _approve(desk, (await approvals.open_release(desk, hold.id, by=by)).id, by)
    return await runs.get(desk, run.id)


async def _approve(desk: Desk, approval_id: str, by: str) -> None:
    """Approve, click again as a worried clerk would, and wait for the outcome."""
    for _ in range(2):
        with suppress(Conflict, NotConfirmed):  # the missing signs will show it
            await decisions.approve(desk, approval_id, by=by)
    for _ in range(_PATIENCE):
        await settlement.settle(desk)
        if (await approvals.get(desk, approval_id)).status != "unknown":
            break
        await asyncio.sleep(1)
