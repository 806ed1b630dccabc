"""Availability and holds, through one adapter per kind of supplier. Private."""
