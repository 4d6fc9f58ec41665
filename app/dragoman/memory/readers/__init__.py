"""Readers of memory files. Each has a `read(path, reading)` that yields language pairs and rows."""
