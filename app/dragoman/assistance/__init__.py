"""Help with the segment in hand: completions, alternatives, fixes and rewrites."""
