"""2.6-05: a stale or implausibly stamped result never reaches a model."""

from datetime import datetime

from orchestrator.harness.errors import Failure
from orchestrator.harness.limits import Limits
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
