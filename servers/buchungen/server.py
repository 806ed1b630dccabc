"""The `buchungen` MCP server."""

import asyncio
from typing import Any

from mcp.server import Server
from sqlalchemy import Engine

from servers.buchungen.schema import Buchung, Buchungsnummer
from servers.buchungen.store import find
from servers.common.errors import ErrorClass, ToolError
from servers.common.tools import build_server, reading


def build(engine: Engine) -> Server[Any]:
    async def lesen(frage: Buchungsnummer) -> Buchung:
        buchung = await asyncio.to_thread(find, engine, frage.nummer)
        if buchung is None:
            raise ToolError(ErrorClass.PERMANENT, f"Die Buchung {frage.nummer} gibt es nicht.")
        return buchung

    description = "Liest eine frühere Buchung: Ziel, Reisedaten, Gruppengröße und Unterkunft."
    return build_server(
        "buchungen", [reading("buchung_lesen", description, Buchungsnummer, Buchung, lesen)]
    )
