"""OpenDocument, InDesign, EPUB, PDF and web pages."""

from dragoman.formats.document import Format

FORMATS: tuple[Format, ...] = ()
