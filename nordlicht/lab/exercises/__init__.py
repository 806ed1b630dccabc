"""Guided exercises: a prediction, a real run of one of the drill's scenes, and its evidence."""
