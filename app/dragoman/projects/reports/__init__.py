"""A project in figures: the quote's analysis, the effort and the scorecard."""
