"""The grid of segments, and what a translator does in it."""
