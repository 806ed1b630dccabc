"""A model in this process, decoded under a grammar. Its modules import torch."""
