"""The lab's pages on the rig."""

from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from nordlicht.lab.classroom.room import Classroom, open_classroom
from nordlicht.lab.control import SERVERS, SUPPLIERS
from nordlicht.lab.lessons.escape.page import escape_page
from nordlicht.lab.pages.extension import lab_pages
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from orchestrator.desk.access import Role
from orchestrator.desk.desk import Desk
from tests.web.support import signed_in, visit


def board_of(rig, control="up"):
    """A switchboard whose wires end in the rig. With no `control` it is as under compose."""

    class Board(Switchboard):
        fault = staticmethod(rig.fault)

        async def _mode(self, name):
            return Mode.OK if name in SERVERS else await super()._mode(name)

        async def _ask(self, supplier, method, path, body=None):
            if rig.lines[supplier].dead:
                raise ConnectionRefusedError
            return await rig.lab(supplier, method, path, json=body)

    return Board(dict.fromkeys(SERVERS, ""), dict.fromkeys(SUPPLIERS, ""), "lab", control)


@dataclass
class Lab:
    desk: Desk
    room: Classroom
    extensions: list
    stack: AsyncExitStack

    async def browser(self, role=Role.ADMIN):
        opening = signed_in(self.desk, role, extensions=self.extensions)
        client = await self.stack.enter_async_context(opening)
        client.runner = self.room.runner
        return client

    async def learner(self, name):
        await self.room.roster.enrol([name])
        client = await self.browser(None)
        (await client.get((await self.room.roster.links(""))[name])).raise_for_status()
        return client


@asynccontextmanager
async def open_lab(rig, control="up", width=100, model=None):
    """One life of the service. Another one on the same rig is a restart."""
    url = rig.desk.database.engine.url.render_as_string(hide_password=False)
    async with (
        open_classroom(rig.desk, board_of(rig, control), url, width=width) as room,
        AsyncExitStack() as stack,
    ):
        extensions = [lab_pages(room), escape_page(model or rig.desk.model, room.register)]
        yield Lab(rig.desk, room, extensions, stack)


@asynccontextmanager
async def in_lab(rig, control="up", role=Role.ADMIN, **options):
    async with open_lab(rig, control, **options) as lab:
        yield await lab.browser(role)


async def start(client, name, prediction):
    question = await visit(client, f"/lab/exercises/{name}")
    return await question.press("Übung starten", prediction=prediction)


async def ended(page):
    """What an attempt's page leads on to."""
    while page.html.select("#attempt"):
        await page.client.runner.wait(page.path.rpartition("/")[2], 60)
        page = await visit(page.client, page.path)
    return page


async def attempt(client, name, prediction):
    return await ended(await start(client, name, prediction))


async def as_new(rig):
    """Every process is up, no switch is on, and no supplier holds or sets apart anything."""
    if set((await board_of(rig).modes()).values()) != {Mode.OK}:
        return False
    books = [line.app.state.books for line in rig.lines.values()]
    return not any(b.apart or "held" in [hold["status"] for hold in b.holds()] for b in books)
