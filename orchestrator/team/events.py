"""What code notes in a run's trace, beside the agents' rounds. Each holds its subject as JSON."""

from dataclasses import dataclass

from orchestrator.harness import Json
from orchestrator.harness.events import Event


@dataclass(frozen=True)
class Read(Event):
    kind = "read"
    anfrage: Json


@dataclass(frozen=True)
class Found(Event):
    """The plan by words alone, before a model is asked."""

    kind = "found"
    plan: Json


@dataclass(frozen=True)
class Planned(Event):
    kind = "plan"
    plan: Json
    hinweise: list[str]


@dataclass(frozen=True)
class Agreed(Event):
    """The price that the customer has accepted stands."""

    kind = "vereinbart"
    preis: Json
