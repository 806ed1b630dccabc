"""Playing a scene's enquiry at a desk. Its faults are for the caller to set."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from nordlicht.lab.drill.scenes import Scene
from nordlicht.lab.misbehaving import misbehaving
from nordlicht.lab.samples import SAMPLES
from orchestrator.desk import approvals, decisions, execution, runs, settlement
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict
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


def enquiry(desk: Desk, subject: str = "") -> Nachricht:
    """A choir asks for a hotel and a coach."""
    return nachricht(f"{subject}\n{(SAMPLES / 'chor.txt').read_text('utf-8')}", today(desk.clock))


async def play(desk: Desk, scene: Scene, by: str) -> Run:
    run = await runs.submit(desk, enquiry(desk, scene.subject), by=by, holds=scene.holds)
    await execution.execute(desk, run.id)
    if scene.approve:
        with suppress(Conflict):  # nothing is confirmed, which the missing signs will show
            await _hold(desk, run.id, by)
    return await runs.get(desk, run.id)


async def _hold(desk: Desk, run_id: str, by: str) -> None:
    """Approve a hold, click again as a worried clerk would, and give the rooms back."""
    hold = await approvals.open_hold(desk, run_id, "unterkunft", by=by)
    await decisions.approve(desk, hold.id, by=by)
    with suppress(Conflict):
        await decisions.approve(desk, hold.id, by=by)
    for _ in range(_PATIENCE):
        await settlement.settle(desk)
        if (await approvals.get(desk, hold.id)).status != "unknown":
            break
        await asyncio.sleep(1)
    release = await approvals.open_release(desk, hold.id, by=by)
    await decisions.approve(desk, release.id, by=by)
