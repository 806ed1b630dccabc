"""The two ways in which a call leaves: a read may be tried again, a change goes at most once."""

from __future__ import annotations

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Protocol, TypeVar

from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.exchange import Exchange, Unsent
from orchestrator.harness.guards.level import declared, refuse_reading
from orchestrator.harness.model import Json
from servers.common.approval import Claim
from servers.common.clock import Clock
from servers.common.errors import ErrorClass
from servers.common.levels import Level

if TYPE_CHECKING:
    from mcp import types

    from orchestrator.harness.guards.connection import Connection, Vet

_ATTEMPTS = 3
_PAUSE = 0.1
_log = logging.getLogger(__name__)


class Judged(Protocol):
    @property
    def failure(self) -> Failure | None: ...


_J = TypeVar("_J", bound=Judged)
_T = TypeVar("_T")


@dataclass(frozen=True)
class AlreadyClaimed:
    """Someone else decided first. Nothing was sent."""


async def read_once(
    connection: Connection,
    tool: str,
    arguments: Json,
    seconds: float,
    *,
    vouched: bool,
    vet: Vet | None = None,
) -> Exchange:
    """`vouched` means that a person has said A0 for this tool, and it is no mere default."""

    async def admit(listed: types.Tool | None) -> Unsent | None:
        if not vouched and declared(listed) is None and tool not in connection.warned:
            connection.warned.add(tool)
            _log.warning(
                "%s runs without approval, though neither its server nor this program says that "
                "it only reads. Give it level=Level.A0 or level=Level.A2.",
                tool,
            )
        return (await vet(listed) if vet else None) or refuse_reading(listed, vouched)

    return await connection.call(tool, arguments, seconds, Level.A0, admit)


async def retrying(attempt: Callable[[float], Awaitable[_J]], seconds: float) -> tuple[_J, int]:
    """A read's last result and its number of attempts, each of which is told the seconds left.

    This is the only layer that retries.
    """
    start, attempts = time.monotonic(), 1
    while _transient(result := await attempt(start + seconds - time.monotonic())):
        pause = random.uniform(0, _PAUSE * attempts)
        # An attempt that starts in the second half of the deadline would only be cut off.
        if attempts == _ATTEMPTS or time.monotonic() + pause >= start + seconds / 2:
            break
        await asyncio.sleep(pause)
        attempts += 1
    return result, attempts


async def at_most_once(
    send: Callable[[Claim, float], Awaitable[_T]],
    seconds: float,
    *,
    approval_id: str,
    claim: Callable[[Claim], Awaitable[bool]],
    clock: Clock,
) -> _T | AlreadyClaimed:
    """2.6-06. The claim comes first, so a crash after it loses the call and cannot repeat it."""
    approval = Claim(approval_id, clock() + timedelta(seconds=seconds))
    if not await claim(approval):
        return AlreadyClaimed()
    return await send(approval, (approval.deadline - clock()).total_seconds())


def _transient(result: Judged) -> bool:
    return result.failure is not None and result.failure.error is ErrorClass.TRANSIENT
