"""Back ends for the model's seat."""

from typing import TYPE_CHECKING

from orchestrator.models.load import load_model
from orchestrator.models.rules import RulesModel

if TYPE_CHECKING:
    from orchestrator.models.openai import OpenAIModel
else:

    def __getattr__(name: str) -> object:
        """The HTTP client is imported only for a model that needs it."""
        if name != "OpenAIModel":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from orchestrator.models.openai import OpenAIModel

        return OpenAIModel


__all__ = ["OpenAIModel", "RulesModel", "load_model"]
