"""The `rechner` MCP server. It has no state."""

from typing import Any

from mcp.server import Server

from servers.common.tools import build_server, reading
from servers.rechner.pricing import calculate
from servers.rechner.schema import Preis, Preisauftrag


def build() -> Server[Any]:
    async def preis_berechnen(preisauftrag: Preisauftrag) -> Preis:
        return calculate(preisauftrag)

    description = (
        "Berechnet aus Einkaufspreisen den Verkaufspreis einer Gruppenreise: pro Person, "
        "Einzelzimmerzuschlag, Staffeln, Optionen und Teilgruppen, mit Margensteuer und jeder "
        "Zeile der Kalkulation."
    )
    tool = reading("preis_berechnen", description, Preisauftrag, Preis, preis_berechnen)
    return build_server("rechner", [tool])
