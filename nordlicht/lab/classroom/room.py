"""All that the lab's pages work with."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

from nordlicht.lab.classroom.register import Register, open_register
from nordlicht.lab.classroom.roster import Roster
from nordlicht.lab.classroom.stage import Stage
from nordlicht.lab.exercises.runner import Runner
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk.desk import Desk


@dataclass(frozen=True)
class Classroom:
    register: Register
    roster: Roster
    stage: Stage
    runner: Runner


@asynccontextmanager
async def open_classroom(
    desk: Desk, board: Switchboard, database_url: str, *, width: int
) -> AsyncIterator[Classroom]:
    """`width` is the number of runs that the model can serve at a time."""
    with closing(open_register(database_url)) as register:
        stage = Stage(desk, board, register, width)
        runner = Runner(desk, stage, register)
        async with runner.working():
            yield Classroom(register, Roster(desk.access, register, board.token), stage, runner)
