"""A second pair of eyes: marks, and files that go out and come back."""
