"""Tables with a column for each language."""

from dragoman.formats.reading import read_table_file
from dragoman.memory.entries import row_of
from dragoman.memory.readers.reading import UNTRANSLATED, Reading, Rows
from dragoman.text.table_languages import language_columns
from dragoman.text.tables import Table
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def read(reading: Reading) -> Rows:
    usable: list[tuple[Table, dict[int, str]]] = []
    refused: list[tuple[Table, DragomanError]] = []
    languages = reading.source_language, reading.target_language
    for table in read_table_file(reading.path):
        try:
            usable.append((table, language_columns(table, *languages, reading.tell)))
        except DragomanError as error:
            refused.append((table, error))
    if not usable:
        _, first = refused[0]
        # The usual advice names an option that only a glossary's import has.
        raise DragomanError("memory.unclear-columns") if first.code == "text.unclear-columns" else first
    for table, cause in refused:
        reading.skip(Message("memory.sheet", sheet=table.sheet), cause.message)
    for table, columns in usable:
        yield from _rows(table, columns, reading)


def _rows(table: Table, columns: dict[int, str], reading: Reading) -> Rows:
    def place(number: int) -> Message:
        return Message("memory.row-of-sheet" if table.sheet else "memory.row", number=number, sheet=table.sheet)

    for number in table.overlong:
        reading.skip(place(number), Message("memory.overlong-row"))
    for done, row in enumerate(table.rows):
        if done % 2000 == 0:
            reading.advance(done, len(table.rows))
        filled = [at for at in columns if row.cells[at]]
        if len({columns[at] for at in filled}) < 2:
            reading.skip(place(row.number), UNTRANSLATED)
        named = enumerate(zip(table.header, row.cells, strict=False))
        fields = [(f"x-{name}", cell) for at, (name, cell) in named if name and cell and at not in columns]
        # The order of the columns does not say which language was translated from.
        for source, target, pair in reading.pairs([columns[at] for at in filled], None):
            yield pair, row_of(Text(row.cells[filled[source]]), Text(row.cells[filled[target]]), fields=fields)
