"""The agents and the service around them. Only `harness` and `models` are public."""
