"""A segment as the sentences that a model can read, and its output as a segment again."""
