"""A translator's workbench that runs wholly on the translator's machine."""
