"""Taking what a client sent into a project."""
