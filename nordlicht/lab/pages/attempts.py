"""An attempt's page: its place in the queue, until it leads on to the result."""

from fastapi import APIRouter, Request, Response

from nordlicht.lab.classroom.register import Attempt
from nordlicht.lab.classroom.room import Classroom
from nordlicht.lab.exercises.catalogue import EXERCISES
from nordlicht.lab.pages.watching import fingerprint
from orchestrator.desk.access import Role, User
from orchestrator.desk.errors import NotFound
from orchestrator.web.live import news
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Learner

_BRIEFLY = 1


async def follow(room: Classroom, attempt_id: str) -> Response:
    """The answer to a start. What is over in a moment leads straight to its result."""
    await room.runner.wait(attempt_id, _BRIEFLY)
    return see(f"/lab/attempts/{attempt_id}")


def routes(room: Classroom) -> APIRouter:
    router = APIRouter(prefix="/lab/attempts")
    turns = room.stage.turns

    async def own(user: User, attempt_id: str) -> Attempt:
        for attempt in await room.register.attempts(id=attempt_id.replace("\x00", "")):
            if attempt.learner == user.name or user.may(Role.ADMIN):
                return attempt
        raise NotFound("Diesen Versuch gibt es nicht.")

    @router.get("/{id}")
    async def show(request: Request, user: Learner, id: str) -> Response:
        attempt = await own(user, id)
        if attempt.outcome in (None, "interrupted"):
            return render(
                request,
                "lab/attempt.html",
                attempt=attempt,
                exercise=EXERCISES.get(attempt.exercise or ""),
                place=room.runner.places.get(id),
                queue=turns.queue,
                seen=fingerprint(turns, attempt),
            )
        if not attempt.exercise:
            return see(f"/runs/{attempt.run_id}/trace")
        result = f"/lab/exercises/{attempt.exercise}/{attempt.run_id}"
        return see(f"{result}?prediction={attempt.prediction}")

    @router.get("/{id}/changes")
    async def changes(user: Learner, id: str) -> Response:
        return news(fingerprint(turns, await own(user, id)), 1)

    @router.post("/{id}/stop")
    async def stop(user: Learner, id: str) -> Response:
        await room.runner.stop((await own(user, id)).id)
        return see(f"/lab/attempts/{id}")

    return router
