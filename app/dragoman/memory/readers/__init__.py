"""Readers of memory files. Each has a `read(reading)` that yields language pairs and rows."""
