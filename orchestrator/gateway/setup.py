"""Writing a first configuration from a server's own list of tools."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pydantic import ValidationError

from orchestrator.gateway.catalogue import Catalogue
from orchestrator.gateway.config import Upstream, first_draft
from orchestrator.gateway.tables import open_state
from orchestrator.gateway.upstream import connect, list_tools
from orchestrator.harness.guards.level import declared
from servers.common.errors import InputError
from servers.common.levels import Level
from servers.common.wire import explain


async def create(path: Path, command: Sequence[str], token_env: str | None) -> dict[str, Level]:
    """A0 where the server says read-only, A2 for all else. The definitions are pinned as seen."""
    if path.exists():
        raise InputError(f"{path} exists already. Edit it, or delete it first.")
    if len(command) == 1 and "://" in command[0]:
        keys: dict[str, object] = {"url": command[0]}
    else:
        keys = {"command": command, "cwd": str(Path.cwd())}
    try:
        server = Upstream.model_validate(keys | ({"token_env": token_env} if token_env else {}))
    except ValidationError as error:
        raise InputError(f"server: {explain(error)}") from None
    async with connect(server, path.parent) as (connection, blanking):
        tools = await list_tools(connection, blanking, 120)  # npx and uvx may download first
    levels = {name: declared(tool) or Level.A2 for name, tool in tools.items()}
    path.touch(0o600, exist_ok=False)  # the command may hold a secret
    path.write_text(first_draft(server, levels), "utf-8")
    with closing(open_state(path)) as database:
        catalogue = Catalogue({}, database, blanking)
        for tool in tools.values():
            await catalogue.vet(tool)
    return levels
