"""The picture of the running system, with its switches.

An admin's switches set the processes themselves. A learner's strike only their sample enquiry.
"""

import asyncio
import secrets
import time
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from nordlicht.lab.classroom.progress import marks
from nordlicht.lab.classroom.room import Classroom
from nordlicht.lab.control import check_mode
from nordlicht.lab.drill.play import enquiry
from nordlicht.lab.exercises.catalogue import EXERCISES, sample
from nordlicht.lab.pages.attempts import follow
from nordlicht.lab.pages.watching import fingerprint
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk import runs
from orchestrator.desk.access import Role, User
from orchestrator.desk.errors import NotFound
from orchestrator.web.live import news
from orchestrator.web.rendering import render, see
from orchestrator.web.session import AtDesk, Learner

_POLL_SECONDS = 1
_RECENT = 5
_SWITCHES = {
    Mode.OK: ("in Ordnung", "Antwortet wie vorgesehen."),
    Mode.KILL: ("tot", "Der Prozess antwortet nicht."),
    Mode.HANG: ("hängt", "Nimmt Anfragen an und antwortet nie."),
    Mode.ERROR: ("Fehler 503", "Antwortet auf alles mit 503."),
    Mode.STALE: ("von gestern", "Stempelt seine Angebote mit dem Datum von gestern."),
    Mode.ZERO_PRICE: ("Preis null", "Bietet alles für 0 € an."),
    Mode.GARBAGE: ("unlesbar", "Antwortet mit 200, aber nicht mit JSON."),
    Mode.INJECT: ("gibt Befehle", "Schreibt Befehle an das Modell in seine Beschreibungen."),
    Mode.HOLD_DROP: ("reserviert, legt auf", "Reserviert und trennt dann die Verbindung."),
    Mode.HOLD_HANG: ("reserviert, schweigt", "Reserviert und antwortet dann nie."),
}


class _Lookout:
    """However many tabs watch the processes, these are asked once a second."""

    def __init__(self, board: Switchboard) -> None:
        self._board = board
        self._last: tuple[float, asyncio.Task[dict[str, Mode]]] | None = None

    async def modes(self, max_age: float) -> dict[str, Mode]:
        if not self._last or time.monotonic() - self._last[0] >= max_age:
            self._last = time.monotonic(), asyncio.create_task(self._board.modes())
        return await asyncio.shield(self._last[1])


def routes(room: Classroom) -> APIRouter:
    router, board, register = APIRouter(prefix="/lab"), room.stage.board, room.register
    lookout = _Lookout(board)
    processes = dict.fromkeys(board.servers | board.suppliers, Mode.OK)

    async def switches(user: User, max_age: float = 0) -> dict[str, Mode]:
        if user.may(Role.ADMIN):
            return await lookout.modes(max_age)
        return processes | (await register.seat(user.name)).switches

    async def state(user: User, max_age: float = 0) -> dict[str, Any]:
        modes, attempts = await switches(user, max_age), await register.attempts(learner=user.name)
        seen = fingerprint(room.stage.turns, modes, attempts)
        return {"modes": modes, "attempts": attempts, "queue": room.stage.turns.queue, "seen": seen}

    @router.get("")
    async def picture(request: Request, desk: AtDesk, user: Learner) -> Response:
        recent = (await runs.page(desk, limit=_RECENT)).items if user.may(Role.ADMIN) else []
        now = await state(user)
        return render(
            request,
            "lab/system.html",
            **now,
            marks=marks(now["attempts"]),
            own=now["attempts"][: -_RECENT - 1 : -1],
            recent=recent,
            escapes=(await register.seat(user.name)).escapes,
            switches=_SWITCHES,
            suppliers=list(board.suppliers),
            compose=not board.control,
            exercises=EXERCISES,
            key=secrets.token_hex(8),
        )

    @router.get("/changes")
    async def changes(user: Learner) -> Response:
        return news((await state(user, _POLL_SECONDS))["seen"], _POLL_SECONDS)

    @router.post("/faults/{name}")
    async def switch(user: Learner, name: str, mode: Annotated[Mode, Form()]) -> Response:
        # The orchestrator has no switch here: it could not serve the page that starts it again.
        if name not in processes:
            raise NotFound("Für diesen Prozess gibt es keinen Schalter.")
        check_mode(name, mode, board.suppliers)
        if user.may(Role.ADMIN):
            await room.stage.switch(name, mode, user.name)
        else:
            await register.flip(user.name, name, mode)
        return see(f"/lab#{name}")

    @router.post("/reset")
    async def reset(user: Learner) -> Response:
        await room.runner.stop_all(user.name)
        if user.may(Role.ADMIN):
            await room.stage.reset(user.name)
        else:
            await register.update_seat(user.name, switches={})
        return see("/lab")

    @router.post("/runs")
    async def probe(desk: AtDesk, user: Learner, key: Annotated[str, Form()]) -> Response:
        scene = sample(await switches(user))
        if not user.may(Role.ADMIN):
            return await follow(room, await room.runner.start(scene, by=user.name, key=key))
        message = enquiry(desk, scene.subject, scene.sample)
        run = await runs.submit(desk, message, by=user.name, key=key)
        return see(f"/runs/{run.id}/trace")

    return router
