"""Concepts and their terms: keeping them, finding them in text, and the files that they come in."""
