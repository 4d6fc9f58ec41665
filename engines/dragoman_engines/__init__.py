"""Model runners and their worker processes. They know strings and numbers, not documents or SQL."""
