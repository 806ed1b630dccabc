"""An exercise's page: the question before the run, and the evidence after it."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nordlicht.lab.classroom.room import Classroom
from nordlicht.lab.exercises.catalogue import EXERCISES, Exercise
from nordlicht.lab.pages.attempts import follow
from orchestrator.desk import runs
from orchestrator.desk.audit import audit
from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.web.rendering import render
from orchestrator.web.session import AtDesk, Learner
from servers.common.errors import InputError


def routes(room: Classroom) -> APIRouter:
    router, board = APIRouter(prefix="/lab/exercises"), room.stage.board

    def page(
        request: Request, template: str, exercise: Exercise, status: int = 200, **values: object
    ) -> Response:
        shared = {
            "exercise": exercise,
            "exercises": list(EXERCISES.values()),
            "by_hand": [] if board.control else sorted(exercise.scene.dead),
            "key": secrets.token_hex(8),
        }
        return render(request, f"lab/{template}.html", status, **shared, **values)

    @router.get("/{name}")
    async def question(request: Request, _: Learner, name: str) -> Response:
        return page(request, "question", _exercise(name), prediction=None, refusal=None)

    @router.post("/{name}")
    async def start(
        request: Request,
        user: Learner,
        name: str,
        prediction: Annotated[int, Form()],
        key: Annotated[str, Form(max_length=64)],
    ) -> Response:
        exercise = _exercise(name, prediction)
        try:
            attempt = await room.runner.start(
                exercise.scene, by=user.name, key=key, exercise=name, prediction=prediction
            )
        except Conflict as refusal:
            return page(request, "question", exercise, 409, prediction=prediction, refusal=refusal)
        return await follow(room, attempt)

    @router.get("/{name}/{run_id}")
    async def result(
        request: Request, desk: AtDesk, _: Learner, name: str, run_id: str, prediction: int
    ) -> Response:
        exercise = _exercise(name, prediction)
        run, events = await runs.trace(desk, run_id)
        return page(
            request,
            "result",
            exercise,
            prediction=prediction,
            run=run,
            outcome=exercise.grade(prediction, run, events),
            found=exercise.scene.find(events),
            counts=audit(run.entwurf, events, desk.limits),
            holds=next((each.holds for each in await room.register.attempts(run_id=run.id)), None),
        )

    return router


def _exercise(name: str, prediction: int = 0) -> Exercise:
    if name not in EXERCISES:
        raise NotFound("Diese Übung gibt es nicht.")
    if prediction not in range(len(EXERCISES[name].options)):
        raise InputError("Diese Antwort steht nicht zur Wahl.")
    return EXERCISES[name]
