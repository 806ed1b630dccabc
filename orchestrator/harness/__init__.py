"""The agent loop and its guards."""
