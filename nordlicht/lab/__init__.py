"""Simulated suppliers, faults, misbehaving models and lessons. Private."""
