"""Playing a scene's enquiry at a desk. Its faults are for the caller to set."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from nordlicht.lab.control import SUPPLIERS
from nordlicht.lab.drill.scenes import SHORT_TRIP, Scene
from nordlicht.lab.misbehaving import misbehaving
from nordlicht.lab.samples import SAMPLES
from orchestrator.desk import approvals, cases, decisions, execution, revisions, runs, settlement
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotConfirmed, NotFound
from orchestrator.desk.records import Approval, Run
from orchestrator.intake.mail import nachricht
from orchestrator.trip.anfrage import Nachricht
from servers.common.clock import today

_PATIENCE = 120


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


async def quote_and_hold(desk: Desk, scene: Scene, by: str) -> Run:
    return await carry_out(desk, scene, await submit(desk, scene, by), by)


async def submit(desk: Desk, scene: Scene, by: str) -> Run:
    message = enquiry(desk, scene.subject, scene.sample)
    return await runs.submit(desk, message, by=by, holds=scene.holds)


async def carry_out(desk: Desk, scene: Scene, run: Run, by: str) -> Run:
    await execution.execute(desk, run.id)
    entwurf = (await runs.get(desk, run.id)).entwurf
    for position in entwurf.positionen if entwurf else ():
        wanted = position.art in scene.approve and position.status == "confirmed"
        if wanted and position.lieferant in SUPPLIERS:
            hold = await approvals.open_hold(desk, run.id, position.id, by=by)
            await _approve(desk, hold.id, by, clicks=2)
    return await runs.get(desk, run.id)


async def reply_and_adjust(desk: Desk, base: Run, text: str, by: str) -> Run:
    run = await revisions.reply(desk, base.id, nachricht(text, today(desk.clock)), by=by)
    await execution.execute(desk, run.id)
    for approval in (await runs.get(desk, run.id)).approvals:
        if approval.status == "open":
            await _approve(desk, approval.id, by, clicks=2)
    return await runs.get(desk, run.id)


async def clear(desk: Desk, case_id: str, by: str) -> bool:
    """Take back what a case holds or proposes at the lab's suppliers. True if nothing is left."""
    if not await _live(desk, case_id):
        return True
    await settlement.settle(desk, case_id)
    for each in await _live(desk, case_id):
        with suppress(Conflict):  # someone else was faster, or its release is proposed already
            if each.stands:
                await _approve(desk, (await approvals.open_release(desk, each.id, by=by)).id, by)
            elif each.status == "open" and each.kind == "release":
                await _approve(desk, each.id, by)
            elif each.status == "open":
                reason = "Das Labor wurde aufgeräumt."
                await desk.database.write(
                    approvals.move, desk, each.id, ["open"], "expired", reason=reason
                )
    return not await _live(desk, case_id)


async def _live(desk: Desk, case_id: str) -> list[Approval]:
    with suppress(NotFound):
        live = (each for each in (await cases.get(desk, case_id)).approvals if each.live)
        return [each for each in live if each.vorreservierung.lieferant in SUPPLIERS]
    return []


async def _approve(desk: Desk, approval_id: str, by: str, clicks: int = 1) -> None:
    """Approve, perhaps click again as a worried clerk would, and wait for the outcome."""
    for _ in range(clicks):
        with suppress(Conflict, NotConfirmed):  # the missing signs will show it
            await decisions.approve(desk, approval_id, by=by)
    for _ in range(_PATIENCE):
        if (approval := await approvals.get(desk, approval_id)).status != "unknown":
            break
        await settlement.settle(desk, approval.case_id)
        await asyncio.sleep(0.25 if approval.checked_at else 0)
