"""Time is passed in, so that tests can move it."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

Clock = Callable[[], datetime]
BERLIN = ZoneInfo("Europe/Berlin")


def now() -> datetime:
    return datetime.now(UTC)


def today(clock: Clock) -> date:
    """The date at the operator's desk."""
    return clock().astimezone(BERLIN).date()
