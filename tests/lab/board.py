"""The lab's pages on the rig."""

from contextlib import asynccontextmanager

from nordlicht.lab.control import SERVERS, SUPPLIERS
from nordlicht.lab.pages.extension import lab_pages
from nordlicht.lab.suppliers.modes import Mode
from nordlicht.lab.switchboard import Switchboard
from tests.web.support import signed_in


def board_of(rig, control="up"):
    """A switchboard whose wires end in the rig. With no `control` it is as under compose."""

    class Board(Switchboard):
        fault = staticmethod(rig.fault)
        ledger = staticmethod(rig.ledger)

        async def modes(self):
            return dict.fromkeys(SERVERS, Mode.OK) | {
                name: Mode.KILL if line.dead else Mode((await rig.lab(name, "GET", "mode"))["mode"])
                for name, line in rig.lines.items()
            }

    return Board(dict.fromkeys(SERVERS, ""), dict.fromkeys(SUPPLIERS, ""), "", control)


@asynccontextmanager
async def in_lab(rig, control="up", **options):
    extensions = [lab_pages(rig.desk, board_of(rig, control))]
    async with signed_in(rig.desk, extensions=extensions, **options) as client:
        yield client
