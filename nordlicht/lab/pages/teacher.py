"""The teacher's pages: who has done what, and the learners' links."""

from collections import defaultdict
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from nordlicht.lab.classroom.progress import marks
from nordlicht.lab.classroom.register import Attempt, Seat
from nordlicht.lab.classroom.room import Classroom
from nordlicht.lab.classroom.roster import JOIN, address_of, is_local
from nordlicht.lab.exercises.catalogue import EXERCISES
from nordlicht.lab.pages.watching import fingerprint
from orchestrator.desk.access import Role
from orchestrator.desk.errors import status_of
from orchestrator.web.live import news
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Admin, AtDesk
from orchestrator.web.signin import signed_in
from servers.common.errors import InputError

_PATH = "/lab/class"


def routes(room: Classroom) -> APIRouter:
    router = APIRouter()

    async def progress() -> dict[str, Any]:
        seats, attempts = await room.register.seats(), defaultdict[str, list[Attempt]](list)
        for attempt in await room.register.attempts():
            attempts[attempt.learner].append(attempt)
        rows = [
            {
                "seat": seats.get(name) or Seat(name=name),
                "marks": marks(attempts[name]),
                "last": attempts[name][-1] if attempts[name] else None,
            }
            for name in await room.roster.names()
        ]
        turns = room.stage.turns
        return {"rows": rows, "queue": turns.queue, "seen": fingerprint(turns, rows)}

    async def overview(request: Request, error: InputError | None = None) -> Response:
        status, values = status_of(error) if error else 200, await progress()
        return render(
            request, "lab/class.html", status, exercises=EXERCISES.values(), error=error, **values
        )

    @router.get(_PATH)
    async def show(request: Request, _: Admin) -> Response:
        return await overview(request)

    @router.get(f"{_PATH}/changes")
    async def changes(_: Admin) -> Response:
        return news((await progress())["seen"], 1)

    @router.post(_PATH)
    async def enrol(request: Request, _: Admin, names: Annotated[str, Form()] = "") -> Response:
        try:
            if not names.strip():
                raise InputError("Bitte nennen Sie eine Anzahl oder Namen.")
            await room.roster.enrol(names.splitlines())
        except InputError as error:
            return await overview(request, error)
        return see(f"{_PATH}/links")

    @router.get(f"{_PATH}/links")
    async def links(request: Request, _: Admin, address: str = "") -> Response:
        scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
        address = address_of(address or f"{scheme}://{request.url.netloc}")
        values = {"address": address, "local": is_local(address)}
        return render(request, "lab/links.html", links=await room.roster.links(address), **values)

    @router.post(f"{_PATH}/remove")
    async def remove(_: Admin, name: Annotated[str, Form()] = "") -> Response:
        """Without a name, everyone."""
        for each in [name] if name else await room.roster.names():
            await room.runner.stop_all(each)
            await room.roster.remove(each)
        return see(_PATH)

    @router.get(f"{JOIN}/{{token}}")
    async def join(request: Request, desk: AtDesk, token: str) -> Response:
        user = await desk.access.by_token(token.lower())
        if not user or user.role is not Role.LEARN:
            error = "Dieser Link gilt nicht. Bitte fragen Sie die Kursleitung nach Ihrem."
            return render(request, "login.html", 401, next="/lab", error=error)
        await room.register.update_seat(user.name, joined_at=desk.clock())
        return await signed_in(request, desk, user, "/lab")

    return router
