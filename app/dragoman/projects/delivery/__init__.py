"""Giving the client the results."""
