"""A stored draft with today's statuses: what is held, has lapsed, or has to be read again."""

import asyncio
from datetime import datetime

from orchestrator.desk.desk import Desk
from orchestrator.desk.nachpruefung import nachpruefen
from orchestrator.desk.records import IN_FLIGHT, Approval, Run
from orchestrator.harness import Trace
from orchestrator.harness.guards.freshness import doubt
from orchestrator.trip.entwurf import Entwurf, Position
from servers.lieferanten.schema import Angebot


async def current(desk: Desk, run: Run, entwurf: Entwurf) -> tuple[Entwurf, list[str]]:
    """A copy with today's statuses, and why a position is not confirmed."""
    varianten = {name: await current(desk, run, each) for name, each in entwurf.varianten.items()}
    trace = desk.sequel(run.id)
    own = await asyncio.to_thread(desk.bestand.lieferanten)
    positionen = await asyncio.gather(
        *(_position(desk, run, p, trace, own=p.lieferant in own) for p in entwurf.positionen)
    )
    await trace.flush()
    notes = [f"{p.name} ist nicht bestätigt. {p.grund}" for p in positionen if p.grund]
    for name, (_, theirs) in varianten.items():
        notes += [f"Variante {name}: {note}" for note in theirs if note not in notes]
    others = {name: each for name, (each, _) in varianten.items()}
    return entwurf.model_copy(update={"positionen": tuple(positionen), "varianten": others}), notes


async def _position(
    desk: Desk, run: Run, position: Position, trace: Trace, *, own: bool
) -> Position:
    """Our `own` rates are always read again: an import changes them without ageing a draft."""
    if position.gebucht:
        return position
    if hold := _standing_hold(run, position, desk.clock()):
        held = {"reserviert": True, "reserviert_bis": hold.until}
        return position.model_copy(update={**held, "status": "confirmed", "grund": None})
    if position.status != "confirmed" or not position.angebot:
        return position
    if position.getippt:
        need = run.plan.need(position.id)
        if need and need.zusage and need.zusage.gilt(desk.clock()):
            return position
        lapsed = {"status": "unconfirmed", "grund": "Die Option des Lieferanten ist abgelaufen."}
        return position.model_copy(update=lapsed)
    # After a hold that came to nothing, even a fresh answer is in doubt.
    spoiled = any(
        a.status in ("failed", "expired") and a.decided_by and a.covers(position)
        for a in run.approvals
    )
    if not (own or spoiled or doubt(position.angebot.stand, desk.clock(), desk.limits)):
        return position
    found = await nachpruefen(desk, trace, position.angebot, position.bedarf)
    if isinstance(found, Angebot):
        return position.model_copy(update={"angebot": found})
    grund = f"Die erneute Prüfung ergab: {found.reason}"
    return position.model_copy(update={"status": "unconfirmed", "grund": grund})


def _standing_hold(run: Run, position: Position, now: datetime) -> Approval | None:
    """A hold still reads `held` while its end is unsettled. A letter may not rely on that one."""
    hold = run.hold(position)
    if not hold or (hold.until and hold.until <= now):
        return None
    leaving = any(a.hold_id == hold.id and a.status in IN_FLIGHT for a in run.approvals)
    return None if leaving else hold
