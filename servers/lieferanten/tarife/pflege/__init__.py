"""Keeping the price lists up to date. No read or hold passes through here."""
