"""2.6-06: the only way that an A2 call is ever sent."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta

from orchestrator.harness.client import McpServer
from orchestrator.harness.errors import Failure
from orchestrator.harness.limits import Limits
from orchestrator.harness.model import Json
from servers.common.approval import APPROVAL_KEY, Claim, sign
from servers.common.clock import Clock, now


@dataclass(frozen=True)
class AlreadyClaimed:
    """Someone else decided first. Nothing was sent."""


async def send_once(
    server: McpServer,
    tool: str,
    arguments: Json,
    *,
    approval_id: str,
    key: str,
    claim: Callable[[Claim], Awaitable[bool]],
    limits: Limits | None = None,
    clock: Clock = now,
) -> Json | Failure | AlreadyClaimed:
    """Send a call that a person has approved, at most once.

    `claim` must be atomic and durable, and true only for its first caller. It comes before the
    call, so a crash between the two loses the call and can never repeat it. A failure of class
    `unknown` is settled by reading; any other proves that nothing changed.
    """
    seconds = (limits or Limits()).approval_deadline
    approval = Claim(approval_id, clock() + timedelta(seconds=seconds))
    if not await claim(approval):
        return AlreadyClaimed()
    token = sign(key, approval, tool, arguments)
    left = (approval.deadline - clock()).total_seconds()
    return await server.send(tool, arguments, {APPROVAL_KEY: token}, left)
