"""Document search. Private."""
