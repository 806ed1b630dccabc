"""Running a use case from the command line."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from nordlicht.commands.named_files import require_folder

if TYPE_CHECKING:
    from orchestrator.desk.desk import Desk

_T = TypeVar("_T")


def at_desk(
    state: Path,
    use: Callable[["Desk"], Awaitable[_T]],
    *,
    servers: bool = False,
    model: str = "rules",
    create: bool = False,
) -> _T:
    """With `servers`, those of the running `up` are used, or else some are started for the time."""
    from nordlicht import wiring
    from nordlicht.settings import load_settings

    if not create:
        require_folder(state)
    with ExitStack() as stack:
        seat = stack.enter_context(wiring.open_model(model))
        if servers:
            settings = stack.enter_context(wiring.reach_servers(state))
        else:  # without their addresses, the MCP SDK is not even imported
            settings = load_settings(state).model_copy(update={"servers": {}})

        async def run() -> _T:
            async with wiring.open_desk(state, settings, seat) as desk:
                return await use(desk)

        return asyncio.run(run())
