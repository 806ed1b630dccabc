"""A class on one lab: who is in it, what each has done, and whose turn it is."""
