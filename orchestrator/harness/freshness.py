"""2.6-05: a stale or implausibly stamped result never reaches a model."""

from dataclasses import replace
from datetime import datetime

from orchestrator.harness.errors import Failure
from orchestrator.harness.limits import Limits
from orchestrator.harness.state import Call
from servers.common.errors import ErrorClass


def doubt(as_of: datetime | None, now: datetime, limits: Limits) -> Failure | None:
    """Why something with this timestamp may not be used now, if there is a reason."""
    if as_of is None or as_of.tzinfo is None:
        return Failure(ErrorClass.IMPLAUSIBLE, "Der Zeitstempel fehlt.")
    age = (now - as_of).total_seconds()
    if age < -limits.max_skew:
        return Failure(ErrorClass.IMPLAUSIBLE, "Der Zeitstempel liegt in der Zukunft.")
    if age > limits.max_age:
        minutes = f"{limits.max_age / 60:g}"
        return Failure(ErrorClass.STALE, f"Das Ergebnis ist älter als {minutes} Minuten.")
    return None


def age(call: Call, now: datetime, limits: Limits) -> Call:
    """The call without what has expired since it arrived."""
    stamps = {call.rests_on, *(fact.as_of for fact in call.facts)}
    doubts = {stamp: why for stamp in stamps if stamp and (why := doubt(stamp, now, limits))}
    if not doubts:
        return call
    facts = tuple(f for f in call.facts if f.as_of not in doubts and call.rests_on not in doubts)
    withheld = (*call.withheld, *dict.fromkeys(doubts.values()))
    return replace(call, facts=facts, withheld=withheld, expired=not facts)
