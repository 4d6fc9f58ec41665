"""Telling a memory's file from a document, for the commands that take either."""

from contextlib import suppress
from pathlib import Path

from dragoman.formats.archive import Archive
from dragoman.formats.reading import file_data
from dragoman_messages.errors import DragomanError

_MEMORIES = (".tmx", ".sdltm", ".csv", ".tsv", ".tab", ".xls")
_WORKBOOKS = (".xlsx", ".xlsm", ".ods")


def is_memory_file(path: Path) -> bool:
    """Tell whether a file is a memory. A workbook is one if it has a filled column for each language."""
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        # What cannot be read as a table is left to the reader of documents, which says why.
        with suppress(DragomanError, OSError):
            return _has_two_languages(path.name, file_data(path))
    return suffix in _MEMORIES and not path.is_dir()


def _has_two_languages(name: str, workbook: bytes) -> bool:
    from dragoman.text.table_languages import language_columns
    from dragoman.text.tables import read_tables

    Archive(workbook)  # refuses one that unpacks to too much
    for table in read_tables(name, workbook):
        with suppress(DragomanError):
            named = {each.language: at for at, each in enumerate(table.headings()) if each.language and not each.label}
            columns = list(named.values() if len(named) > 1 else language_columns(table))
            # A sheet that is yet to be translated has gaps there.
            if 2 * sum(sum(bool(row.cells[at]) for at in columns) > 1 for row in table.rows) > len(table.rows):
                return True
    return False
