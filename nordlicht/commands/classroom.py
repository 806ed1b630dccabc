"""Making a class, and printing its links."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import STATE, StateOption
from nordlicht.terminal import say, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from orchestrator.desk.desk import Desk


def classroom(
    learners: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SIZE | NAME...]", help="The class's size, or names to add."),
    ] = None,
    url: Annotated[str | None, typer.Option(help="Where the learners reach the service.")] = None,
    state: StateOption = STATE,
) -> None:
    """Add learners to the lab's class, and print everyone's personal link."""
    from nordlicht.lab.classroom.register import open_register
    from nordlicht.lab.classroom.roster import Roster, address_of, is_local
    from nordlicht.lab.control import running_lab
    from nordlicht.settings import load_settings
    from nordlicht.state import load_secrets

    address = address_of(url or (running_lab(state) or {}).get("api", "http://127.0.0.1:8000"))
    if not (settings := load_settings(state)).labor:
        raise InputError("Das Labor ist ausgeschaltet. In nordlicht.toml fehlt: labor = true")

    async def enrol(desk: "Desk") -> dict[str, str]:
        with closing(open_register(settings.url(state, "labor"))) as register:
            roster = Roster(desk.access, register, load_secrets(state).token)
            await roster.enrol(learners or ())
            return await roster.links(address)

    if not (links := at_desk(state, enrol, create=bool(learners))):
        raise InputError("Die Klasse ist noch leer. `nordlicht class 20` legt zwanzig Plätze an.")
    for name, link in links.items():
        say(f"{name:<{max(map(len, links))}}  {link}")
    if is_local(address):
        tell("Diese Links gelten nur auf diesem Rechner. Für andere: up --share, und hier --url.")
