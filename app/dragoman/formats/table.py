"""The table of formats, built in and added by other packages, and finding a file's row in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from dragoman.formats import ooxml, publishing, textual, xliff
from dragoman.formats.document import Format
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

FORMATS: tuple[Format, ...] = (*ooxml.FORMATS, *xliff.FORMATS, *publishing.FORMATS, *textual.FORMATS)
ENTRY_POINT_GROUP = "dragoman.formats"

_BUILT_IN_EXTENSIONS = frozenset(extension for row in FORMATS for extension in row.extensions)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


class FormatPlugIns(NamedTuple):
    formats: list[Format]
    failures: list[Message]  # one for each plug-in that could not be loaded


@cache
def format_plug_ins() -> FormatPlugIns:
    """Load the formats that other packages add. It looks through every installed package, so call it late."""
    from importlib.metadata import entry_points

    found = FormatPlugIns([], [])
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            found.formats.append(_checked(point.load(), taken=[*FORMATS, *found.formats]))
        except Exception as error:
            found.failures.append(Message("formats.plug-in-broken", name=point.name, place=point.value, error=error))
    return found


def all_formats() -> Iterator[Format]:
    """Yield the built-in formats, and only then load and yield those of other packages."""
    yield from FORMATS
    yield from format_plug_ins().formats


def is_document_name(name: str) -> bool:
    """Tell whether some format has this file name's extension."""
    extension = PurePath(name).suffix.lower()
    return any(extension in row.extensions for row in all_formats())


def format_of(name: str, data: bytes) -> Format:
    """Return a file's format: by its content first, as files arrive with wrong extensions, and then by its name.

    A file with the extension of a built-in format never goes to a plug-in.
    """
    extension = PurePath(name).suffix.lower()
    is_built_in = extension in _BUILT_IN_EXTENSIONS
    rows = FORMATS if is_built_in else tuple(all_formats())
    named = [row for row in rows if extension in row.extensions]
    if data.startswith(_COMPOUND_FILE) and (is_built_in or not named):
        is_encrypted = "EncryptedPackage".encode("utf-16-le") in data
        raise DragomanError("formats.encrypted" if is_encrypted else "formats.old-office")
    for row in (*named, *rows):
        with naming_plug_in(row):
            if row.recognises and row.recognises(data):
                return row
    if named:
        return named[0]
    refusal = Message(
        "formats.unsupported-extension" if extension else "formats.unsupported",
        extension=extension,
        formats=[row.name for row in rows],
    )
    if failures := format_plug_ins().failures:
        raise DragomanError("formats.unsupported-with-broken-plug-ins", refusal=refusal, failures=failures)
    raise DragomanError(refusal)


@contextmanager
def naming_plug_in(row: Format) -> Iterator[None]:
    """Turn a bug in another package's format into a failure that names the format."""
    try:
        yield
    except (DragomanError, MemoryError):
        raise
    except Exception as error:
        if row in FORMATS:
            raise
        raise DragomanError("formats.plug-in-failed", name=row.name, error=repr(error)) from error


def _checked(row: object, taken: list[Format]) -> Format:
    if not isinstance(row, Format):
        raise DragomanError("formats.plug-in-not-a-format")
    if any(row.name == other.name for other in taken):
        raise DragomanError("formats.plug-in-name-taken", name=row.name)
    if not row.extensions or not all(each.startswith(".") and each == each.lower() for each in row.extensions):
        raise DragomanError("formats.plug-in-bad-extensions")
    return row
