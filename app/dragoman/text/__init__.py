"""Text with inline tags, and its sentences, words, numbers and placeholders."""
