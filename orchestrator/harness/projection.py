"""What a model may see of a result."""

import json
from bisect import bisect
from dataclasses import replace
from datetime import datetime

from pydantic import ValidationError

from orchestrator.harness.agent import Tool
from orchestrator.harness.errors import Failure
from orchestrator.harness.guards.freshness import doubt
from orchestrator.harness.limits import Limits
from orchestrator.harness.model import Json
from orchestrator.harness.state import Answered, Call, Fact, State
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
        elif (room := room - _size(part.shown)) >= 0:
            facts.append(part)
        elif facts:
            withheld.append(_TOO_LONG)
        else:
            facts.append(replace(part, shown=_cut(part.shown, limits.projection)))
    outcome = withheld[0] if withheld and not facts else Answered(tuple(facts))
    return call._with(outcome, withheld=tuple(withheld))


def _cut(shown: Json, room: int) -> Json:
    """The small fields whole, the start of the next as text, and a note that says so."""
    note = {"gekuerzt": f"Das ist nur ein Teil von {_size(shown)} Zeichen."}
    kept: Json = {}
    room -= _size(note)
    for name, value in sorted(shown.items(), key=lambda field: _size(field[1])):
        if (size := _size({name: value})) > room:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            lengths = range(min(len(text), room))
            if fit := bisect(lengths, room, key=lambda n: _size({name: f"{text[:n]} …"})):
                kept[name] = f"{text[: fit - 1]} …"
            break
        kept[name], room = value, room - size
    return kept | note


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))
