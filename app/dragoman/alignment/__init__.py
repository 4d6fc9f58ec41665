"""Which words of a translation stand for which of its source, and putting tags where they belong."""
