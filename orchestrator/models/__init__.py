"""Back ends for the model's seat."""
