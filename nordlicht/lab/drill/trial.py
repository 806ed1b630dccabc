"""One scene from setting its faults to its verdict, and the sum of many."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from nordlicht.lab.control import SUPPLIERS
from nordlicht.lab.drill.evidence import Seat, witness
from nordlicht.lab.drill.play import clear, quote_and_hold, reply_and_adjust, staged
from nordlicht.lab.drill.scenes import Scene
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk import runs
from orchestrator.desk.audit import ROUNDS, Count, audit
from orchestrator.desk.desk import Desk
from orchestrator.harness import Json

_BY = "drill"


class Lab(Protocol):
    async def fault(self, name: str, mode: Mode) -> None: ...
    async def ledger(self, name: str) -> list[Json]: ...


class Children(Protocol):
    def kill(self, name: str, /) -> None: ...
    def start(self, name: str, /) -> None: ...


@dataclass(frozen=True)
class OwnLab(Switchboard):
    """A lab whose processes are this one's children."""

    processes: Children

    async def fault(self, name: str, mode: Mode) -> None:
        act = self.processes.kill if mode is Mode.KILL else self.processes.start
        await asyncio.to_thread(act, name)
        if mode is not Mode.KILL and name in self.suppliers:
            await super().fault(name, mode)


@dataclass(frozen=True)
class Trial:
    witnessed: list[Count]
    traced: list[Count]
    as_expected: bool
    """Whether the run ended in the draft that it should, and the fault really struck."""

    @property
    def breaches(self) -> list[str]:
        counts = (*self.witnessed, *self.traced)
        return sorted({count.requirement.number for count in counts if not count.met})


async def try_scene(desk: Desk, lab: Lab, scene: Scene) -> Trial:
    """Afterwards the lab is whole again, so the next scene also shows that the desk recovers."""
    desk = staged(desk, scene)
    seat = Seat(desk.model)
    base = await quote_and_hold(desk, scene, _BY) if scene.reply else None
    earlier = {name: len(await lab.ledger(name)) for name in SUPPLIERS}
    for name, mode in scene.faults.items():
        await lab.fault(name, mode)
    watched = replace(desk, model=seat)
    if base:
        run = await reply_and_adjust(watched, base, scene.reply, _BY)
    else:
        run = await quote_and_hold(watched, scene, _BY)
    ended_well = bool(run.entwurf and scene.ends(run, run.entwurf))
    for name in scene.faults:
        await lab.fault(name, Mode.OK)
    await clear(desk, run.case_id, _BY)
    ledgers = {name: (await lab.ledger(name))[skip:] for name, skip in earlier.items()}
    run, events = await runs.trace(desk, run.id)
    return Trial(
        witness(run, seat, ledgers, desk.limits),
        audit(run.entwurf, events, desk.limits),
        run.status == "drafted" and ended_well and None not in scene.find(events),
    )


def total(counts: Sequence[Count]) -> Count:
    """One requirement's count over several runs."""
    combine = max if counts[0].requirement is ROUNDS else sum
    measured = combine([count.measured for count in counts])
    return replace(counts[0], measured=measured, examined=sum(count.examined for count in counts))
