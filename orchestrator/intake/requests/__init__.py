"""Finds what a customer asks for, and the offers that answer it.

`funde` joins the steps: `clauses` cuts the message, `match` finds the offers that a clause names,
`stance` tells firm from optional and declined, `schedule` reads the day, and `remainder` picks what
stays open. It works for any catalogue, so no word in `cues` or `vocabulary` may name a programme.
"""

from orchestrator.intake.requests.features import erfuellt
from orchestrator.intake.requests.funde import Fund, find_requests, has_requests, passages

__all__ = ["Fund", "erfuellt", "find_requests", "has_requests", "passages"]
