"""What an agent has learned so far."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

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

    was: "CallOutcome"


CallOutcome = Answered | Proposed | Failure | Expired


def _view(read: Callable[[CallOutcome, CallOutcome], object]) -> Any:
    """A public field that is read off the outcome, and off what that was before it expired."""

    def get(call: "Call") -> object:
        outcome = call._outcome
        return read(outcome, outcome.was if isinstance(outcome, Expired) else outcome)

    return property(get)


@dataclass(frozen=True, init=False)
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
    facts: tuple[Fact, ...] = _view(lambda outcome, _: getattr(outcome, "facts", ()))
    withheld: tuple[Failure, ...] = ()
    failure: Failure | None = _view(  # noqa: RUF009
        lambda _, was: was if isinstance(was, Failure) else None
    )
    rests_on: datetime | None = None
    """The timestamp of the oldest fact that the arguments name."""
    proposed: bool = _view(lambda _, was: isinstance(was, Proposed))
    expired: bool = _view(lambda outcome, _: isinstance(outcome, Expired))

    def __init__(
        self,
        tool: str,
        arguments: Json,
        round: int,
        chosen_by: str,
        sent: Json | None = None,
        raw: Json | None = None,
        facts: tuple[Fact, ...] = (),
        withheld: tuple[Failure, ...] = (),
        failure: Failure | None = None,
        rests_on: datetime | None = None,
        proposed: bool = False,
        expired: bool = False,
    ) -> None:
        outcome = failure or (Proposed(facts) if proposed else Answered(facts))
        vars(self).update(tool=tool, arguments=arguments, round=round, chosen_by=chosen_by)
        vars(self).update(sent=sent, raw=raw, withheld=withheld, rests_on=rests_on)
        vars(self).update(_outcome=Expired(outcome) if expired else outcome)

    if TYPE_CHECKING:

        @property
        def _outcome(self) -> CallOutcome: ...

    def _with(self, outcome: CallOutcome | None = None, **fields: object) -> Self:
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **fields, _outcome=outcome or self._outcome)
        return changed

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
        return [call for call in self.calls if isinstance(call._outcome, Proposed)]
