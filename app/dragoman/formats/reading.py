"""Opening a client's file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.formats.archive import Archive
from dragoman.formats.document import Format
from dragoman.formats.table import format_of, naming_plug_in
from dragoman.formats.units import Unit
from dragoman.text.decoding import UnclearEncodingError
from dragoman_messages.errors import DragomanError, cause_of
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.text.tables import Table

MAX_FILE_BYTES = 500 << 20


@dataclass(frozen=True)
class Original:
    """A client's file, and what there is to translate in it."""

    name: str
    data: bytes
    format: Format
    units: list[Unit]
    bilingual: bool
    source_language: str | None
    target_language: str | None
    skipped: list[Message]
    holds_comments: bool = False


def read_file(path: Path, target_language: str | None = None) -> Original:
    with naming(path):
        return read_bytes(path.name, file_data(path), target_language)


def file_data(path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Read a user's file whole, or refuse it if it is too large."""
    if path.stat().st_size > most_bytes:
        raise DragomanError("formats.too-large", megabytes=most_bytes >> 20)
    return path.read_bytes()


def read_table_file(path: Path, *, header: bool | None = None) -> "list[Table]":
    """Read a workbook's sheets, or a text file's rows. `header` says whether there is one, if that is known."""
    from dragoman.text.tables import read_tables

    data = file_data(path)
    if data.startswith(b"PK\3\4"):
        Archive(data)  # This refuses a workbook that unpacks to too much.
    return read_tables(path.name, data, header=header)


def read_bytes(
    name: str, data: bytes, target_language: str | None = None, *, as_format: Format | None = None
) -> Original:
    """Read a file's units. Unless `as_format` is given, its content and its name tell its format."""
    row = as_format or format_of(name, data)
    with naming_plug_in(row):
        document = row.open(data)
        units = [slot.unit for slot in document.slots(target_language)]
    languages = document.source_language, document.target_language
    return Original(
        name, data, row, units, document.bilingual, *languages, list(document.skipped), document.holds_comments
    )


def read_stored(name: str, data: bytes, target_language: str | None = None) -> Original:
    """Read a file that the library holds. An earlier release took it in, so doubt of its encoding cannot refuse it."""
    try:
        return read_bytes(name, data, target_language)
    except UnclearEncodingError as error:
        if data.startswith(b"PK"):
            raise
        return read_bytes(name, error.likeliest.encode(), target_language)


@contextmanager
def naming(file: Path | str) -> Iterator[None]:
    """Turn a failure into one line that names the file and the cause."""
    try:
        yield
    except DragomanError as error:
        error.args = (error.message.about(file),)
        raise
    except OSError as error:
        raise DragomanError(cause_of(error).about(file)) from error
    except RecursionError as error:
        raise DragomanError(Message("formats.nested-too-deeply").about(file)) from error
