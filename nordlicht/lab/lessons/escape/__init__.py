"""A human in the loop: an agent plans its escape, and the Game Master decides."""
