"""Bilingual files: XLIFF, its vendors' dialects and their packages."""

from dragoman.formats.document import Format

FORMATS: tuple[Format, ...] = ()
