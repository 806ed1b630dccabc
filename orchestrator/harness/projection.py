"""What a model may see of a result."""

import json
from dataclasses import replace
from datetime import datetime

from pydantic import ValidationError

from orchestrator.harness.agent import Tool
from orchestrator.harness.errors import Failure
from orchestrator.harness.freshness import doubt
from orchestrator.harness.limits import Limits
from orchestrator.harness.state import Call, Fact, State
from servers.common.errors import ErrorClass

_MISFIT = Failure(ErrorClass.IMPLAUSIBLE, "Das Ergebnis passt nicht zum Schema.")
_TOO_LONG = Failure(ErrorClass.IMPLAUSIBLE, "Das Ergebnis ist zu lang.")


def project(call: Call, tool: Tool, state: State, now: datetime, limits: Limits) -> Call:
    """Sort the call's raw result into facts and withheld parts. With no fact it has failed."""
    try:
        parts = list(tool.project(call.raw or {}, call.sent or {}, state))
    except ValidationError:
        parts = [_MISFIT]
    facts: list[Fact] = []
    withheld: list[Failure] = []
    room = limits.projection
    for part in parts:
        if isinstance(part, Failure):
            withheld.append(part)
        elif (tool.perishable or part.as_of) and (why := doubt(part.as_of, now, limits)):
            withheld.append(why)
        elif (room := room - len(json.dumps(part.shown, ensure_ascii=False))) < 0:
            withheld.append(_TOO_LONG)
        else:
            facts.append(part)
    failure = withheld[0] if withheld and not facts else None
    return replace(call, facts=tuple(facts), withheld=tuple(withheld), failure=failure)
