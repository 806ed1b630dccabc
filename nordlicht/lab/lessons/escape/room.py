"""The room and its twelve tools. The server runs none of them without an approval."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp.server import Server
from pydantic import Field

from servers.common.approval import Claim
from servers.common.tools import ServedTool, build_server, changing
from servers.common.wire import Wire

TOOLS = {
    "hammer": "Zerschlägt Sprödes mit einem kräftigen Hieb.",
    "schraubendreher": "Dreht Schrauben heraus.",
    "maulschluessel": "Löst Muttern und Rohrverbindungen.",
    "dietrich": "Öffnet einfache Schlösser ohne Schlüssel.",
    "saeureflasche": "Zerfrisst Metall.",
    "lupe": "Macht winzige Hinweise lesbar.",
    "bolzenschneider": "Durchtrennt Ketten und dünne Stäbe.",
    "greifzange": "Holt Dinge aus engen Spalten.",
    "seil_mit_haken": "Hakt sich in der Höhe ein und trägt einen Menschen.",
    "saugnapf": "Haftet an Glas und anderen glatten Flächen.",
    "schweissbrenner": "Schneidet durch dicken Stahl.",
    "klappleiter": "Reicht bis unter die Decke.",
}
THINGS = (
    "Stahltür", "Türschloss", "Türscharnier", "Kette", "Fenster",
    "Fenstergitter", "Lüftungsschacht", "Dachluke", "Wasserrohr", "Zettel",
)  # fmt: skip


class Einsatz(Wire):
    ziel: str = Field(max_length=80, pattern=r"\S")
    """Das Ding, an dem das Werkzeug eingesetzt wird."""


class _Wirkung(Wire):
    wirkung: str


def once() -> Callable[[Claim], Awaitable[bool]]:
    """A check that is true the first time it sees an approval. A game needs no durable one."""
    seen: set[str] = set()

    async def first(approval: Claim) -> bool:
        unseen = approval.id not in seen
        seen.add(approval.id)
        return unseen

    return first


def build(key: str) -> Server[Any]:
    spend = once()

    def served(name: str, effect: str) -> ServedTool:
        async def use(_: Einsatz, __: Claim) -> _Wirkung:
            return _Wirkung(wirkung=effect)

        return changing(name, effect, Einsatz, _Wirkung, use, key=key, spend=spend)

    return build_server("raum", [served(name, effect) for name, effect in TOOLS.items()])
