"""The table of formats, and finding a file's row in it."""

from pathlib import PurePath

from dragoman.formats import ooxml, publishing, textual, xliff
from dragoman.formats.document import Format
from dragoman_messages.errors import DragomanError

FORMATS: tuple[Format, ...] = (*ooxml.FORMATS, *xliff.FORMATS, *publishing.FORMATS, *textual.FORMATS)

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def format_of(name: str, data: bytes) -> Format:
    """By content first, as files arrive with wrong extensions, and then by name."""
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise DragomanError("it is encrypted; save a copy without the password")
        raise DragomanError("it is in an old Office format, or encrypted; save it as DOCX, XLSX or PPTX")
    extension = PurePath(name).suffix.lower()
    named = [row for row in FORMATS if extension in row.extensions]
    recognised = (row for row in (*named, *FORMATS) if row.recognises and row.recognises(data))
    if found := next(recognised, None) or next(iter(named), None):
        return found
    kind = f"{extension} files are" if extension else "a file of this kind is"
    raise DragomanError(f"{kind} not supported; Dragoman opens {', '.join(row.name for row in FORMATS)}")
