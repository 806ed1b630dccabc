"""Which tools the client may see and run: those that the file lists, as they were pinned."""

import logging
from collections.abc import Mapping

from mcp import types

from orchestrator.gateway import pins
from orchestrator.gateway.blanking import Blanking
from orchestrator.gateway.config import Rule
from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.exchange import Unsent
from orchestrator.store.database import Database
from servers.common.errors import ErrorClass

_GONE = "The server has no such tool"
_CHANGED = "Its definition has changed, so it is withheld until the user accepts that"
_log = logging.getLogger(__name__)


class Catalogue:
    def __init__(self, rules: Mapping[str, Rule], database: Database, blanking: Blanking) -> None:
        self._rules, self._database, self._blanking = rules, database, blanking
        self._matched: dict[str, types.Tool] = {}

    async def vet(self, tool: types.Tool | None) -> Unsent | None:
        """Why the tool, as its server now defines it, may not run."""
        if tool is None:
            return _refusal(_GONE)
        if (known := self._matched.get(tool.name)) is not tool and known != tool:
            definition = self._blanking.tool(tool).model_dump(by_alias=True, exclude_unset=True)
            if not await self._database.write(pins.holds, tool.name, definition):
                self._matched.pop(tool.name, None)
                return _refusal(_CHANGED)
        self._matched[tool.name] = tool
        return None

    async def shown(self, tools: Mapping[str, types.Tool]) -> list[types.Tool]:
        shown = []
        for name, rule in self._rules.items():
            if refusal := await self.vet(tools.get(name)):
                _log.warning("tools.%s: %s.", name, refusal.cause)
                continue
            tool = self._blanking.tool(tools[name])
            # Clients check a result against the schema, which a sifted one may no longer fit.
            shown.append(tool.model_copy(update={"output_schema": None}) if rule.sifts else tool)
        return shown


def _refusal(cause: str) -> Unsent:
    return Unsent(Failure(ErrorClass.PERMANENT, cause), cause)
