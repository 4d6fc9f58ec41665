"""The two Word files that a project stores as one. Given any other stored file, each function returns what it has."""

from typing import NamedTuple

from dragoman.formats.archive import Archive
from dragoman.formats.table import WORD_PAIR, is_word_pair

SOURCE, SOURCE_NAME, TRANSLATION = "source.docx", "source-name.txt", "translation.docx"


class NamedFile(NamedTuple):
    name: str
    data: bytes


def source_file(name: str, data: bytes) -> NamedFile:
    """Return the file that has the source text, with the name that its document had."""
    if not is_word_pair(data):
        return NamedFile(name, data)
    archive = Archive(data)
    return NamedFile(archive.read(SOURCE_NAME).decode(), archive.read(SOURCE))


def target_file(data: bytes) -> bytes:
    """Return the file that targets are written into."""
    return Archive(data).read(TRANSLATION) if is_word_pair(data) else data


def delivered_format(name: str) -> str:
    """Return the name of the format that the client knows a document's files by."""
    return "DOCX" if name == WORD_PAIR.name else name
