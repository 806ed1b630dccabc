"""The lab's pages as one addition to the desk's."""

from pathlib import Path

from fastapi import APIRouter

from nordlicht.lab.exercises.runner import Runner
from nordlicht.lab.pages import exercises, system
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk.access import Role
from orchestrator.desk.desk import Desk
from orchestrator.web.app import Extension, NavEntry

_HERE = Path(__file__).parent


def lab_pages(desk: Desk, board: Switchboard) -> Extension:
    router = APIRouter()
    router.include_router(system.routes(board))
    router.include_router(exercises.routes(board, Runner(desk, board)))
    nav = (NavEntry("Labor", "/lab", Role.ADMIN),)
    return Extension(router, _HERE / "templates", _HERE / "static", nav)
