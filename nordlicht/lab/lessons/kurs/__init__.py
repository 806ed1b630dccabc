"""A tool agent that answers questions about an invented course."""
