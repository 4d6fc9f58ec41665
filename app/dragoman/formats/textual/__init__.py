"""Plain text, Markdown, subtitles and software strings."""
