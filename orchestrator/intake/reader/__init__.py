"""Reads German enquiries by rules. Where the text leaves room for doubt, a field stays empty."""

from orchestrator.intake.reader.case import read

__all__ = ["read"]
