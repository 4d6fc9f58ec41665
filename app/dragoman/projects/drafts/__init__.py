"""What the models do for a project's segments."""
