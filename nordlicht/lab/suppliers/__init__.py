"""Simulated suppliers with invented stock, switchable faults and a ledger of every call."""
