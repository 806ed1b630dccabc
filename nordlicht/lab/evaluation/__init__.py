"""Judging the desk and a model on labelled enquiries and replies."""
