"""An exercise's page: the question before the run, and the evidence after it."""

import secrets
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nordlicht.lab.exercises.catalogue import EXERCISES, Exercise
from nordlicht.lab.exercises.runner import Runner
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk import runs
from orchestrator.desk.audit import audit
from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.desk.records import Run
from orchestrator.web.rendering import render, see
from orchestrator.web.session import Admin, AtDesk
from servers.common.errors import InputError


def routes(board: Switchboard, runner: Runner) -> APIRouter:
    router = APIRouter(prefix="/lab/exercises")

    def page(
        request: Request, template: str, exercise: Exercise, status: int = 200, **values: object
    ) -> Response:
        victims = [name for name, mode in exercise.scene.faults.items() if mode is Mode.KILL]
        shared = {
            "exercise": exercise,
            "exercises": list(EXERCISES.values()),
            "by_hand": [] if board.control else victims,
            "key": secrets.token_hex(8),
        }
        return render(request, f"lab/{template}.html", status, **shared, **values)

    @router.get("/{name}")
    async def question(request: Request, _: Admin, name: str) -> Response:
        return page(request, "question", _exercise(name), prediction=None, refusal=None)

    @router.post("/{name}")
    async def start(
        request: Request,
        user: Admin,
        name: str,
        prediction: Annotated[int, Form()],
        key: Annotated[str, Form(max_length=64)],
    ) -> Response:
        exercise = _exercise(name, prediction)
        try:
            run_id = await runner.run(exercise.scene, by=user.name, key=f"{name} {key}")
        except Conflict as refusal:
            return page(request, "question", exercise, 409, prediction=prediction, refusal=refusal)
        return see(f"/lab/exercises/{name}/{run_id}?prediction={prediction}")

    @router.get("/{name}/{run_id}")
    async def result(
        request: Request, desk: AtDesk, _: Admin, name: str, run_id: str, prediction: int
    ) -> Response:
        exercise = _exercise(name, prediction)
        run, events = await runs.trace(desk, run_id)
        return page(
            request,
            "result",
            exercise,
            prediction=prediction,
            run=run,
            found=exercise.scene.find(events),
            counts=audit(run.entwurf, events, desk.limits),
            holds=await holds_at_hotel(run) if exercise.scene.approve else None,
        )

    async def holds_at_hotel(run: Run) -> int | None:
        keys = {approval.id for approval in run.approvals}
        with suppress(OSError):
            ledger = await board.ledger("hotel")
            return sum(row["op"] == "hold" and row["key"] in keys for row in ledger)
        return None

    return router


def _exercise(name: str, prediction: int = 0) -> Exercise:
    if name not in EXERCISES:
        raise NotFound("Diese Übung gibt es nicht.")
    if prediction not in range(len(EXERCISES[name].options)):
        raise InputError("Diese Antwort steht nicht zur Wahl.")
    return EXERCISES[name]
