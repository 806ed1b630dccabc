"""The command line, and the one place that wires everything. Private: run it, do not import it."""
