"""Invented enquiries, bookings, rates and terms."""

from pathlib import Path

SAMPLES = Path(__file__).parent
