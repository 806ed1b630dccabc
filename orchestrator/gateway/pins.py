"""Each tool's definition as it was first seen. Each function needs a write transaction."""

import difflib
import json
from typing import Any

import sqlalchemy as sa

from orchestrator.gateway.tables import pins
from servers.common.errors import InputError


def holds(connection: sa.Connection, tool: str, definition: dict[str, Any]) -> bool:
    """Whether this is the pinned definition. Any other is kept for the user to look at."""
    pinned = connection.scalar(sa.select(pins.c.definition).where(pins.c.tool == tool))
    if pinned is None:
        connection.execute(pins.insert().values(tool=tool, definition=definition))
        return True
    changed = None if pinned == definition else definition
    connection.execute(pins.update().where(pins.c.tool == tool).values(changed=changed))
    return changed is None


def changes(connection: sa.Connection) -> dict[str, list[str]]:
    """For each tool that is withheld, the lines of a diff."""
    rows = connection.execute(pins.select().where(pins.c.changed.is_not(None)))
    return {
        row.tool: list(difflib.unified_diff(_lines(row.definition), _lines(row.changed)))[3:]
        for row in rows
    }


def accept(connection: sa.Connection, tool: str) -> list[str]:
    if (diff := changes(connection).get(tool)) is None:
        raise InputError(f"The gateway has seen no change of a tool named {tool}.")
    this = pins.update().where(pins.c.tool == tool)
    connection.execute(this.values(definition=pins.c.changed, changed=None))
    return diff


def _lines(definition: object) -> list[str]:
    return json.dumps(definition, ensure_ascii=False, indent=1, sort_keys=True).split("\n")
