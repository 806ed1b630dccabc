"""Reads German enquiries by rules. Where the text leaves room for doubt, a field stays empty."""

from orchestrator.intake.reader.reading import read

__all__ = ["read"]
