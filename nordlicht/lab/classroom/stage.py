"""The running lab as all share it: set for each turn, and left as new afterwards."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from nordlicht.lab.classroom.register import Register
from nordlicht.lab.classroom.turns import Place, Turns
from nordlicht.lab.control import SUPPLIERS
from nordlicht.lab.drill.play import clear
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk import approvals
from orchestrator.desk.desk import Desk
from servers.common.errors import InputError

# More runs at once would finish no sooner, and on a busy machine would miss their deadlines.
_AT_ONCE = 8
_PAUSE_SECONDS = 2
_MAX_APPROVALS = 100_000
_log = logging.getLogger(__name__)


class Stage:
    def __init__(self, desk: Desk, board: Switchboard, register: Register, width: int) -> None:
        self.board = board
        self.turns = Turns(min(width, _AT_ONCE))
        self._desk = desk
        self._register = register
        self._arranging = asyncio.Lock()
        self._inside: set[Place] = set()
        self._untidy = asyncio.Event()

    @asynccontextmanager
    async def turn(self, place: Place) -> AsyncIterator[None]:
        """Within it, the processes that `place` names are dead, and all others run."""
        async with self.turns.take(place):
            try:
                if place.dead is not None:
                    # A kill that is under way cannot be called back, and the next turn must see it.
                    await asyncio.shield(self._arrange(place.dead))
                self._inside.add(place)
                yield
            finally:
                self._inside.discard(place)
                if place.dead:
                    self.tidy_soon()

    async def switch(self, name: str, mode: Mode, by: str) -> None:
        """Set a process for all but exercises. It waits for those that are running."""
        async with self.turn(Place(by, f"Schalter für {name}", None)), self._arranging:
            await self.board.fault(name, mode)

    async def reset(self, by: str) -> None:
        """Everyone's switches are off, and nothing is held or proposed at a lab supplier."""
        async with self.turn(Place(by, "Alles zurücksetzen", None)), self._arranging:
            await self.board.reset()
            await self._register.reset_switches()
            live = await approvals.page(
                self._desk, limit=_MAX_APPROVALS, statuses=("open", "sending", "unknown", "held")
            )
            ours = (each for each in live.items if each.vorreservierung.lieferant in SUPPLIERS)
            for case_id in {each.case_id for each in ours}:
                await self._register.leave_over(case_id, by)
            if not await self._clear_leftovers():
                self.tidy_soon()

    def tidy_soon(self) -> None:
        self._untidy.set()

    async def keep_tidy(self) -> None:
        """Start the dead again and clear the leftovers, each time that there is cause."""
        while await self._untidy.wait():
            done = False
            try:
                async with self.turns.take(Place("Labor", "Aufräumen", frozenset())):
                    self._untidy.clear()
                    if self.board.control:
                        await self._arrange(frozenset())
                    done = await self._clear_leftovers()
            except Exception:
                _log.exception("tidying the lab failed, and will be tried again")
            if not done:  # an unknown outcome can take over a minute to settle
                self.tidy_soon()
                await asyncio.sleep(_PAUSE_SECONDS)

    async def _arrange(self, dead: frozenset[str]) -> None:
        async with self._arranging:
            if not self._inside:  # otherwise they share this turn, and all is set
                await self.board.arrange(dead)

    async def _clear_leftovers(self) -> bool:
        leftovers = await self._register.leftovers()
        return all([await self._clear(case_id, owner) for case_id, owner in leftovers.items()])

    async def _clear(self, case_id: str, owner: str) -> bool:
        try:
            async with self.board.apart(case_id, {}):
                done = await clear(self._desk, case_id, owner)
        except InputError:  # a supplier is down
            return False
        if done:
            await self._register.cleared(case_id)
        return done
