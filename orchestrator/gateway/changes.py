"""An A2 call: it waits for its approval, and is sent at most once."""

import asyncio
import hashlib
import json
import time
from dataclasses import dataclass, replace
from typing import assert_never

from mcp import types

from orchestrator.gateway import approvals
from orchestrator.gateway.approvals import Approval, Status, Wanted
from orchestrator.gateway.blanking import Blanking
from orchestrator.gateway.catalogue import Catalogue
from orchestrator.gateway.config import Config, Rule
from orchestrator.gateway.verdict import Verdict, passed, refusal
from orchestrator.harness.guards.connection import Connection
from orchestrator.harness.guards.exchange import (
    Exchange,
    Reported,
    Returned,
    Unanswered,
    Unsent,
    text_of,
)
from orchestrator.harness.guards.sending import AlreadyClaimed, at_most_once
from orchestrator.harness.model import Json
from orchestrator.store.database import Database
from servers.common.approval import Claim
from servers.common.clock import Clock
from servers.common.errors import ErrorClass
from servers.common.levels import Level

_POLL = 0.1  # the person decides in another process
_REPLAY_KEY = "nordlicht/replay"


@dataclass(frozen=True)
class Changes:
    connection: Connection
    catalogue: Catalogue
    database: Database
    blanking: Blanking
    clock: Clock
    config: Config

    async def call(self, tool: str, arguments: Json, rule: Rule, gone: asyncio.Event) -> Verdict:
        """`gone` is set once the client no longer waits. From then on nothing is claimed."""
        due = time.monotonic() + self.config.wait
        # With the server down, a stored result can still be replayed.
        tools = await self.connection.tools(rule.timeout, anew=False)
        if not isinstance(tools, Unsent) and (unsent := await self.catalogue.vet(tools.get(tool))):
            return refusal(unsent.failure.error, f"NOT RUN: {unsent.cause}.")
        where = _digest(self.config.server.model_dump(include={"command", "cwd", "url"}))
        shown, write = self.blanking.value(arguments), self.database.write
        wanted = Wanted(tool, shown, _digest([tool, arguments]), where, rule.expires)
        approval = await write(approvals.join, wanted, self.clock())
        while not gone.is_set():
            if approval.status == "approved":
                if verdict := await self._send(approval, arguments, rule):
                    return replace(verdict, approval=approval.id)
            elif approval.status in ("open", "sending") and time.monotonic() < due:
                await asyncio.sleep(_POLL)
            else:
                break
            approval = await write(approvals.get, approval.id, self.clock())
        stored = await self.database.read(approvals.result, approval.id)
        return replace(_told(approval, stored), approval=approval.id)

    async def _send(self, approval: Approval, arguments: Json, rule: Rule) -> Verdict | None:
        """None if another call was faster. What is sent is the call that waits, not a copy."""

        async def claim(it: Claim) -> bool:
            return await self.database.write(approvals.claim, it.id, it.deadline, self.clock())

        async def send(_: Claim, seconds: float) -> Exchange:
            vet = self.catalogue.vet
            return await self.connection.call(approval.tool, arguments, seconds, Level.A2, vet)

        exchange = await at_most_once(
            send, rule.timeout, approval_id=approval.id, claim=claim, clock=self.clock
        )
        if isinstance(exchange, AlreadyClaimed):
            return None
        status, note, verdict = self._judge(approval, exchange)
        sent = not isinstance(exchange, Unsent)
        result = verdict.result.model_dump_json(by_alias=True, exclude_none=True)
        await self.database.write(
            approvals.end, approval.id, status, self.clock(), note=note, result=result, sent=sent
        )
        return replace(verdict, attempts=int(sent))

    def _judge(self, approval: Approval, exchange: Exchange) -> tuple[Status, str, Verdict]:
        match exchange:
            case Returned(result):
                return "done", "", passed(self.blanking.result(result), None)
            case Reported(result, failure, named):
                verdict = passed(self.blanking.result(result), failure)
                if named and failure.error is ErrorClass.UNKNOWN:
                    return "unknown", "The server does not know the outcome.", verdict
                error = json.dumps(text_of(verdict.result)[:300], ensure_ascii=False)
                note = f"The server may have done a part. Its error: {error}"
                return "failed", note, replace(verdict, label="failed")
            case Unsent(failure, cause):
                note = f"It was not sent. {self.blanking.text(cause)}."
                said = f"NOT RUN: approval {approval.id} has failed. {note}"
                return "failed", note, refusal(failure.error, said)
            case Unanswered(cause=cause):
                note = f"{self.blanking.text(cause)}."
                return "unknown", note, _told(replace(approval, status="unknown", note=note), None)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _told(approval: Approval, stored: str | None) -> Verdict:
    """What a call gets that was not sent itself."""
    name, status = f"approval {approval.id}", approval.status
    match status:
        case "open" | "approved":
            said = (
                f"NOT RUN: this call waits for a person to decide {name}. Tell the user. Once it "
                f"is approved, make the same call again, with the same arguments. {approval.note}"
            )
        case "rejected":
            said = f"NOT RUN: a person has rejected {name}. Do not make this call again."
        case "expired":
            said = f"NOT RUN: {name} has expired. The same call would ask for a new one."
        case "sending":
            said = f"RUNNING: {name} is being sent. Make the same call again to get its result."
            return refusal(ErrorClass.UNKNOWN, said, status)
        case "unknown":
            said = (
                f"UNKNOWN: this call may have run ({name}). {approval.note} It is refused until "
                "a person settles that. Tell the user, and do not try another way."
            )
            return refusal(ErrorClass.UNKNOWN, said)
        case "done" | "failed":
            return _replay(approval, stored)
        case _:
            assert_never(status)
    label = "waiting" if status in approvals.LIVE else status
    return refusal(ErrorClass.PERMANENT, said.rstrip(), label)


def _replay(approval: Approval, stored: str | None) -> Verdict:
    said = f"REPLAY: not sent again. The same call is {approval.status} (approval {approval.id})."
    if stored is None:
        # As an error, since a client would reject a success that lacks the promised structure.
        return refusal(ErrorClass.PERMANENT, f"{said} {approval.note} It has no result.", "replay")
    result = types.CallToolResult.model_validate_json(stored)
    result.content = [*result.content, types.TextContent(text=said)]
    result.meta = (result.meta or {}) | {_REPLAY_KEY: approval.id}
    return Verdict(result, "replay")
