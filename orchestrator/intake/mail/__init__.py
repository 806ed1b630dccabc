"""Turns what a clerk pastes or uploads into a `Nachricht`: a text, a saved mail or a letter."""

from orchestrator.intake.mail.load import MAX_BYTES, load_nachricht, nachricht

__all__ = ["MAX_BYTES", "load_nachricht", "nachricht"]
