"""The lab's pages as one addition to the desk's."""

from pathlib import Path

from fastapi import APIRouter

from nordlicht.lab.classroom.room import Classroom
from nordlicht.lab.pages import attempts, exercises, system, teacher
from orchestrator.desk.access import Role
from orchestrator.web.app import Extension, NavEntry

_HERE = Path(__file__).parent
_NAV = (NavEntry("Labor", "/lab", Role.LEARN), NavEntry("Klasse", "/lab/class", Role.ADMIN))


def lab_pages(room: Classroom) -> Extension:
    router = APIRouter()
    for pages in (system, exercises, attempts, teacher):
        router.include_router(pages.routes(room))
    return Extension(router, _HERE / "templates", _HERE / "static", _NAV)
