"""Dragoman on this machine: whether it works, its place on the desktop, and kits for where there is no network."""
