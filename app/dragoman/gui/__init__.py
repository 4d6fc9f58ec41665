"""The window: a thin front on the operations, and the only part that imports Qt."""
