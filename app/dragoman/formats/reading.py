"""Opening a client's file."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.formats.archive import Archive
from dragoman.formats.document import Format
from dragoman.formats.leaving_out import Omission, is_left_out, omissions_covering
from dragoman.formats.places import UnitPlace
from dragoman.formats.table import format_of, naming_plug_in
from dragoman.formats.units import Unit
from dragoman.text.decoding import UnclearEncodingError
from dragoman_messages.errors import DragomanError, cause_of
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice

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
    omissions: tuple[Omission, ...] = ()  # what they cover is not among the units
    other_cells: Collection[UnitPlace] = ()  # see `Document.other_cells`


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
    name: str,
    data: bytes,
    target_language: str | None = None,
    *,
    as_format: Format | None = None,
    omissions: tuple[Omission, ...] = (),
) -> Original:
    """Read a file's units. Unless `as_format` is given, its content and its name tell its format."""
    row = as_format or format_of(name, data)
    with naming_plug_in(row):
        document = row.open(data)
        document.omissions = omissions
        units = [slot.unit for slot in document.slots(target_language)]
    languages = document.source_language, document.target_language
    return Original(
        name,
        data,
        row,
        units,
        document.bilingual,
        *languages,
        list(document.skipped),
        document.holds_comments,
        omissions,
        document.other_cells,
    )


def read_stored(name: str, data: bytes, target_language: str | None = None) -> Original:
    """Read a file that the library holds. An earlier release took it in, so doubt of its encoding cannot refuse it."""
    try:
        return read_bytes(name, data, target_language)
    except UnclearEncodingError as error:
        if data.startswith(b"PK"):
            raise
        return read_bytes(name, error.likeliest.encode(), target_language)


def leaving_out(original: Original, written: Collection[str], notify: Notify = no_notice) -> Original:
    """Return a file without the units that a job leaves out, which are then named among its skipped parts.

    A style or a column that the file lacks, although it has others, may be mistyped, and gets a notice.
    """
    omissions = tuple(map(Omission.parse, written))
    if not omissions or omissions == original.omissions:
        return original
    if any(each.columns for each in omissions) and any(unit.place.sheet for unit in original.units):
        # Another cell may stand for a shared text now, and more may have to stay for the sake of formulas.
        original = read_bytes(original.name, original.data, as_format=original.format, omissions=omissions)
    places = {*(unit.place for unit in original.units), *original.other_cells}
    used = [each for each in omissions if any(map(each.covers, places))]
    choices = {each.what for place in places for each in omissions_covering(place)}
    for each in omissions:
        if each.what in ("style", "column") and each.what in choices and each not in used:
            notify(Message("places.nothing-left-out", what=each.description).about(original.name))
    units = [unit for unit in original.units if not is_left_out(unit.place, omissions)]
    skipped = [*(Message("places.left-out", what=each.description) for each in used), *original.skipped]
    return replace(original, units=units, skipped=skipped, omissions=omissions)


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
