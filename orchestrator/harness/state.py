"""What an agent has learned so far."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Json


@dataclass(frozen=True)
class Fact:
    """One part of a result, which ages by itself."""

    shown: Json
    """All that a model sees of it. A call that names its `id` is never fresher than this fact."""
    as_of: datetime | None = None
    value: Any = None
    """For code alone."""


@dataclass(frozen=True)
class Call:
    """One call and what came of it. It has facts or a failure, unless it has expired."""

    tool: str
    arguments: Json
    round: int
    chosen_by: str
    """`model`, `forced` (the model, with the tool fixed), `code` or `clerk`."""
    sent: Json | None = None
    """The arguments as bound by code; None if the policy refused the call."""
    raw: Json | None = None
    facts: tuple[Fact, ...] = ()
    withheld: tuple[Failure, ...] = ()
    failure: Failure | None = None
    rests_on: datetime | None = None
    """The timestamp of the oldest fact that the arguments name."""
    proposed: bool = False
    """An A2 call. It was not sent, and waits for a person."""
    expired: bool = False

    @property
    def seen(self) -> Json:
        """The result as a model sees it."""
        if self.failure:
            return {"fehler": self.failure.told}
        seen: Json = {"ergebnis": [fact.shown for fact in self.facts]}
        if self.withheld:
            seen["weitere"] = sorted({failure.told for failure in self.withheld})
        return seen


@dataclass(frozen=True)
class State:
    """An agent's calls at one moment. Facts that have expired by then are gone from them."""

    calls: tuple[Call, ...]
    rounds_left: int

    def facts(self, tool: str | None = None) -> list[Fact]:
        """The fresh facts from one tool, or from all, oldest call first."""
        return [fact for call in self.calls if tool in (None, call.tool) for fact in call.facts]

    @property
    def proposals(self) -> list[Call]:
        return [call for call in self.calls if call.proposed and not call.expired]
