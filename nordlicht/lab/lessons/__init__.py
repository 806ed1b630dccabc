"""Two lessons that run on the harness as it is."""
