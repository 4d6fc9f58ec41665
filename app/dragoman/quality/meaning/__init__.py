"""Checks of meaning: whether the NMT model finds a translation likelier for a source that says something else."""
