"""The token that proves to a server that a person approved exactly this call."""

import hashlib
import hmac
import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

APPROVAL_KEY = "nordlicht/approval"


@dataclass(frozen=True)
class Claim:
    """An approval that has been taken up. Its id is also the call's idempotency key."""

    id: str
    deadline: datetime


def sign(key: str, approval: Claim, tool: str, arguments: Mapping[str, object]) -> str:
    claim = f"{approval.id}.{int(approval.deadline.timestamp() * 1000)}"
    return f"{claim}.{_signature(key, claim, tool, arguments)}"


def verify(
    key: str, token: object, tool: str, arguments: Mapping[str, object], now: datetime
) -> Claim | None:
    """The approval behind a token, if it was signed for this call and is not yet due."""
    if not key or not isinstance(token, str) or not token.isascii():
        return None
    claim, _, signature = token.rpartition(".")
    if not hmac.compare_digest(signature, _signature(key, claim, tool, arguments)):
        return None
    approval_id, _, millis = claim.rpartition(".")
    deadline = datetime.fromtimestamp(int(millis) / 1000, UTC)
    return Claim(approval_id, deadline) if now <= deadline else None


def _signature(key: str, claim: str, tool: str, arguments: Mapping[str, object]) -> str:
    digest = hashlib.sha256(json.dumps(arguments, sort_keys=True).encode()).hexdigest()
    return hmac.new(key.encode(), f"{claim}\n{tool}\n{digest}".encode(), "sha256").hexdigest()
