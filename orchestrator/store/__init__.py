"""The orchestrator's tables and migrations. Private."""
