"""Word, PowerPoint and Excel files."""

from dragoman.formats.document import Format

FORMATS: tuple[Format, ...] = ()
