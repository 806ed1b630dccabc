"""Back ends for the model's seat."""

from orchestrator.models.load import load_model
from orchestrator.models.openai import OpenAIModel
from orchestrator.models.rules import RulesModel

__all__ = ["OpenAIModel", "RulesModel", "load_model"]
