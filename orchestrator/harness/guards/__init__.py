"""What happens to one call: its level, retries, error class, freshness, and at most once.

The loop and the gateway both go through here. Nothing in this package knows an agent or a model.
"""
