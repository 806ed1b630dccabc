"""Named tokens, and sign-in links for the pages."""

from enum import StrEnum
from typing import Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import STATE, StateOption
from nordlicht.terminal import say, table, tell

token = typer.Typer(help="Manage the API's named tokens.", no_args_is_help=True)
_Name = Annotated[str, typer.Argument(help="Whose token it is. Decisions are recorded under it.")]


class _Role(StrEnum):
    QUOTE = "quote"
    APPROVE = "approve"
    ADMIN = "admin"


@token.command()
def create(name: _Name, role: _Role = _Role.QUOTE, state: StateOption = STATE) -> None:
    """Print a new token. Only its hash is stored."""
    from orchestrator.desk.access import Role

    say(at_desk(state, lambda desk: desk.access.create(name, Role(role)), create=True))
    tell("Das Token wird nur dieses eine Mal gezeigt.", "dim")


@token.command("list")
def list_tokens(state: StateOption = STATE) -> None:
    """List names and roles."""
    users = at_desk(state, lambda desk: desk.access.users())
    table(("Name", "Rolle"), [(user.name, user.role) for user in users])


@token.command()
def revoke(name: _Name, state: StateOption = STATE) -> None:
    """Revoke a token, with its links and browser sessions."""
    at_desk(state, lambda desk: desk.access.revoke(name))
    say(f"Das Token „{name}“ gilt nicht mehr.")


def link(
    name: Annotated[str, typer.Argument(help="The token that the link signs in as.")] = "lab",
    url: Annotated[str | None, typer.Option(help="Where browsers reach the service.")] = None,
    state: StateOption = STATE,
) -> None:
    """Print a sign-in link that works once."""
    from nordlicht.lab.control import running_lab

    address = url or (running_lab(state) or {}).get("api", "http://127.0.0.1:8000")
    ticket = at_desk(state, lambda desk: desk.access.issue("link", name))
    say(f"{address.rstrip('/')}/login/{ticket}")
