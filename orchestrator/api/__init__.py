"""The HTTP API. Its routes are public; these modules are private."""
