"""Fixed rules in the model's seat."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from orchestrator.harness.errors import Failure
from orchestrator.harness.model import Reply, Request

Rule = Callable[[Request], Reply]


@dataclass(frozen=True)
class RulesModel:
    """No language model: a function for each agent, which sees only what a model would."""

    rules: Mapping[str, Rule]
    label: str = "rules (feste Regeln, kein Sprachmodell)"
    capable: bool = False

    async def complete(self, request: Request) -> Reply | Failure:
        return self.rules[request.agent](request)
