"""The three MCP servers, and the names of their tools."""

from dataclasses import dataclass

from orchestrator.harness import McpServer

LESEN = "verfuegbarkeit_lesen"
RECHNEN = "preis_berechnen"
BUCHUNG = "buchung_lesen"
RESERVIEREN = "vorreservieren"
# No model is offered these two.
LOESEN = "vorreservierung_loesen"
ANPASSEN = "vorreservierung_aendern"


@dataclass(frozen=True)
class Servers:
    lieferanten: McpServer
    rechner: McpServer
    buchungen: McpServer
