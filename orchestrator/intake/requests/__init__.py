"""Finds what a customer asks for, and the offers that answer it."""

from orchestrator.intake.requests.features import erfuellt
from orchestrator.intake.requests.funde import Fund, find_requests, has_requests, passages

__all__ = ["Fund", "erfuellt", "find_requests", "has_requests", "passages"]
