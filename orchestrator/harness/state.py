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
class Answered:
    facts: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Proposed:
    """An A2 call. It was not sent, and waits for a person."""

    facts: tuple[Fact, ...] = (Fact({"status": "wartet auf Freigabe"}),)


@dataclass(frozen=True)
class Expired:
    """Nothing fresh is left of the call, so it has gone from the prompt."""

    was: Answered | Proposed | Failure


CallOutcome = Answered | Proposed | Failure | Expired


@dataclass(frozen=True, init=False)
class Call:
    """One call and what came of it. It has facts or a failure, unless it has expired."""

    tool: str
    arguments: Json
    round: int
    chosen_by: str
    """`model`, `forced` (the model, with the tool fixed), `code` or `clerk`."""
    sent: Json | None
    """The arguments as bound by code; None if the policy refused the call."""
    raw: Json | None
    withheld: tuple[Failure, ...]
    rests_on: datetime | None
    """The timestamp of the oldest fact that the arguments name."""
    _outcome: CallOutcome

    def __init__(
        self,
        tool: str,
        arguments: Json,
        round: int,
        chosen_by: str,
        sent: Json | None = None,
        raw: Json | None = None,
        facts: tuple[Fact, ...] | None = None,
        withheld: tuple[Failure, ...] = (),
        failure: Failure | None = None,
        rests_on: datetime | None = None,
        proposed: bool = False,
        expired: bool = False,
        *,
        _outcome: CallOutcome | None = None,
    ) -> None:
        """`facts`, `failure`, `proposed` and `expired` are the public way to state the outcome."""
        outcome = _outcome or Answered()
        if failure:
            outcome = failure
        elif proposed or facts is not None:
            outcome = (Proposed if proposed or outcome == Proposed() else Answered)(facts or ())
        if expired and not isinstance(outcome, Expired):
            outcome = Expired(outcome)
        vars(self).update(
            tool=tool,
            arguments=arguments,
            round=round,
            chosen_by=chosen_by,
            sent=sent,
            raw=raw,
            withheld=withheld,
            rests_on=rests_on,
            _outcome=outcome,
        )

    @property
    def facts(self) -> tuple[Fact, ...]:
        return self._outcome.facts if isinstance(self._outcome, Answered | Proposed) else ()

    @property
    def failure(self) -> Failure | None:
        return self._was if isinstance(self._was, Failure) else None

    @property
    def proposed(self) -> bool:
        return isinstance(self._was, Proposed)

    @property
    def expired(self) -> bool:
        return isinstance(self._outcome, Expired)

    @property
    def seen(self) -> Json:
        """The result as a model sees it."""
        if self.failure:
            return {"fehler": self.failure.told}
        seen: Json = {"ergebnis": [fact.shown for fact in self.facts]}
        if self.withheld:
            seen["weitere"] = sorted({failure.told for failure in self.withheld})
        return seen

    @property
    def _was(self) -> Answered | Proposed | Failure:
        return self._outcome.was if isinstance(self._outcome, Expired) else self._outcome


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
        return [call for call in self.calls if isinstance(call._outcome, Proposed)]
