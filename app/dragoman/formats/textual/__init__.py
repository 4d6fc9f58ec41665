"""Plain text, Markdown, subtitles and software strings."""

from dragoman.formats.document import Format

FORMATS: tuple[Format, ...] = (Format("TXT", (".txt", ".text"), f"{__name__}.plain:PlainText"),)
