"""The trip as plain data and pure functions: no I/O and no model. Private."""
