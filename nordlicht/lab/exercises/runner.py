"""Playing learners' attempts in a lab that stays up, many at a time."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from nordlicht.lab.classroom.register import Attempt, Outcome, Register
from nordlicht.lab.classroom.stage import Stage
from nordlicht.lab.classroom.turns import Place
from nordlicht.lab.drill.play import carry_out, clear, staged, submit
from nordlicht.lab.drill.scenes import Scene
from nordlicht.lab.exercises.catalogue import EXERCISES
from orchestrator.desk import runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.desk.records import Run
from servers.common.errors import InputError

_log = logging.getLogger(__name__)


class Runner:
    def __init__(self, desk: Desk, stage: Stage, register: Register) -> None:
        self._desk = desk
        self._stage = stage
        self._register = register
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._plays: dict[str, asyncio.Task[Outcome]] = {}
        self.places: dict[str, Place] = {}
        """Of the attempts that wait or run, by id."""

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """A stop is treated as a crash is: the next start ends what was under way."""
        unfinished = await self._register.attempts(outcome=None)
        for attempt in unfinished:
            await self._interrupted(attempt, "Das Labor wurde währenddessen beendet.")
        if unfinished or await self._register.leftovers():
            self._stage.tidy_soon()
        tidying = asyncio.create_task(self._stage.keep_tidy())
        try:
            yield
        finally:
            tasks = [tidying, *self._tasks.values(), *self._plays.values()]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def start(
        self,
        scene: Scene,
        *,
        by: str,
        key: str,
        exercise: str | None = None,
        prediction: int | None = None,
    ) -> str:
        """The id of the attempt, which goes on without the caller. The same form gives the same."""
        await self._stage.board.require(scene.dead)
        form = f"{by}\n{exercise}\n{prediction}\n{key}".encode(errors="replace")
        attempt = Attempt(
            id=hashlib.sha256(form).hexdigest()[:16],
            learner=by,
            exercise=exercise,
            prediction=prediction,
            created_at=self._desk.clock(),
        )
        if await self._register.add(attempt):
            title = EXERCISES[exercise].label if exercise else scene.title
            place = self.places[attempt.id] = Place(by, title, scene.dead)
            self._plays[attempt.id] = asyncio.create_task(self._play(attempt, scene, place))
            self._tasks[attempt.id] = asyncio.create_task(self._record(attempt))
        return attempt.id

    async def wait(self, attempt_id: str, seconds: float) -> None:
        if task := self._tasks.get(attempt_id):
            await asyncio.wait([task], timeout=seconds)

    async def stop(self, attempt_id: str) -> None:
        if play := self._plays.get(attempt_id):
            play.cancel()
            await asyncio.wait([self._tasks[attempt_id]])

    async def stop_all(self, learner: str) -> None:
        theirs = [id for id, place in self.places.items() if place.who == learner]
        await asyncio.gather(*map(self.stop, theirs))

    async def _play(self, attempt: Attempt, scene: Scene, place: Place) -> Outcome:
        desk, by = staged(self._desk, scene), attempt.learner
        async with self._stage.turn(place):
            run = await submit(desk, scene, by)
            attempt.run_id, attempt.case_id = run.id, run.case_id
            await self._register.update_attempt(attempt.id, run_id=run.id, case_id=run.case_id)
            async with self._stage.board.apart(run.case_id, scene.faults):
                run = await carry_out(desk, scene, run, by)
                if attempt.exercise and scene.approve:
                    await self._count_holds(attempt, run)
                if not await clear(desk, run.case_id, by):
                    await self._leave_over(attempt)
        if not attempt.exercise:
            return "ungraded"
        run, events = await runs.trace(desk, run.id)
        return EXERCISES[attempt.exercise].grade(attempt.prediction, run, events)

    async def _count_holds(self, attempt: Attempt, run: Run) -> None:
        keys = {approval.id for approval in run.approvals}
        with suppress(OSError):
            ledger = await self._stage.board.ledger("hotel")
            holds = sum(row["op"] == "hold" and row["key"] in keys for row in ledger)
            await self._register.update_attempt(attempt.id, holds=holds)

    async def _record(self, attempt: Attempt) -> None:
        play = self._plays[attempt.id]
        try:
            await asyncio.wait([play])
            if play.cancelled():
                await self._interrupted(attempt, "Der Versuch wurde von Hand abgebrochen.")
            elif isinstance(error := play.exception(), InputError):
                await self._interrupted(attempt, str(error))
            elif error:
                _log.error("an attempt failed", exc_info=error)
                await self._interrupted(attempt, "Ein interner Fehler; er steht im Protokoll.")
            else:
                await self._register.update_attempt(attempt.id, outcome=play.result())
        finally:
            del self._tasks[attempt.id], self._plays[attempt.id], self.places[attempt.id]

    async def _interrupted(self, attempt: Attempt, reason: str) -> None:
        if attempt.run_id:
            with suppress(Conflict, NotFound):  # it has ended
                await runs.cancel(self._desk, attempt.run_id)
        await self._leave_over(attempt)
        await self._register.update_attempt(attempt.id, outcome="interrupted", reason=reason)

    async def _leave_over(self, attempt: Attempt) -> None:
        if attempt.case_id:
            await self._register.leave_over(attempt.case_id, attempt.learner)
            self._stage.tidy_soon()
