"""Every figure that the guards go by, defined once."""

from pydantic import Field

from servers.common.wire import Wire


class Limits(Wire):
    """Times are in seconds."""

    rounds: int = Field(default=6, ge=1)
    """Model requests for each agent in a run."""
    errors: int = Field(default=2, ge=1)
    """Consecutive errors that abort an agent."""
    max_age: float = Field(default=15 * 60, gt=0)
    """The age up to which a result may be used."""
    max_skew: float = Field(default=60, ge=0)
    """How far ahead a source's clock may be."""
    deadline: float = Field(default=5, gt=0)
    """For one read, with all its attempts."""
    approval_deadline: float = Field(default=10, gt=0)
    """From the claim of an approval until its outcome counts as unknown."""
    calls_per_reply: int = Field(default=8, ge=1)
    projection: int = Field(default=4000, ge=100)
    """Characters that a model sees of one result."""
