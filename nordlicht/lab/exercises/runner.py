"""Running exercises in a lab that stays up."""

import asyncio

from nordlicht.lab.drill.play import play, staged
from nordlicht.lab.drill.scenes import Scene
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict

_REMEMBERED = 100


class Runner:
    """One exercise at a time, since they all use the same switches."""

    def __init__(self, desk: Desk, board: Switchboard) -> None:
        self._desk = desk
        self._board = board
        self._turn = asyncio.Lock()
        self._started: dict[str, asyncio.Task[str]] = {}

    async def run(self, scene: Scene, *, by: str, key: str) -> str:
        """The id of the scene's run. The same `key` gives the same run."""
        if key not in self._started:
            self._started = dict(list(self._started.items())[-_REMEMBERED:])
            self._started[key] = asyncio.create_task(self._run(scene, by))
        try:
            # A learner who leaves the page must not leave the lab broken.
            return await asyncio.shield(self._started[key])
        except Conflict:
            self._started.pop(key, None)  # nothing ran, so the same form may be sent again
            raise

    async def _run(self, scene: Scene, by: str) -> str:
        async with self._turn:
            try:
                await self._prepare(scene)
                return (await play(staged(self._desk, scene), scene, by)).id
            finally:
                await self._board.reset()

    async def _prepare(self, scene: Scene) -> None:
        await self._board.reset()
        modes = await self._board.modes()
        wanted = {name: scene.faults.get(name, Mode.OK) for name in modes}
        changes = {name: mode for name, mode in wanted.items() if mode is not modes[name]}
        by_hand = [
            f"docker compose {'kill' if mode is Mode.KILL else 'start'} {name}"
            for name, mode in changes.items()
            if Mode.KILL in (mode, modes[name]) and not self._board.control
        ]
        if by_hand:
            raise Conflict(f"Bitte führen Sie zuerst aus: {'; '.join(by_hand)}")
        for name, mode in changes.items():
            await self._board.fault(name, mode)
