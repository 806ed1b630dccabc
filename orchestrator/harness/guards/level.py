"""Whether a tool may run as A0. A server's word can make it stricter, and never looser."""

from __future__ import annotations

from typing import TYPE_CHECKING

from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.exchange import Unsent
from servers.common.errors import ErrorClass
from servers.common.levels import LEVEL_KEY, Level

if TYPE_CHECKING:
    from mcp import types

_NEEDS_APPROVAL = Unsent(
    Failure(ErrorClass.PERMANENT, "Der Server verlangt dafür eine Freigabe."),
    "The server says that this tool needs an approval",
)


def declared(tool: types.Tool | None) -> Level | None:
    """What a server says of its tool, by our key or by the protocol's hints."""
    if tool is None:
        return None
    hints = tool.annotations
    if _demanded(tool) or (hints and (hints.read_only_hint is False or hints.destructive_hint)):
        return Level.A2
    return Level.A0 if (hints and hints.read_only_hint) or LEVEL_KEY in (tool.meta or {}) else None


def refuse_reading(tool: types.Tool | None, vouched: bool) -> Unsent | None:
    """Who has said A0 in so many words overrules a hint, but not a level under our key."""
    stricter = tool and _demanded(tool) if vouched else declared(tool) is Level.A2
    return _NEEDS_APPROVAL if stricter else None


def _demanded(tool: types.Tool) -> bool:
    return (tool.meta or {}).get(LEVEL_KEY) not in (None, Level.A0)
