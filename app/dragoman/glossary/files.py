"""Reading the concepts of a termbase or a glossary table, and a look at a file before it is imported."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from dragoman.formats.reading import file_data, naming, read_table_file
from dragoman.glossary import multiterm, tbx
from dragoman.glossary.columns import ColumnRole, GlossaryColumn, guess_columns, with_languages, with_status_sides
from dragoman.glossary.concepts import Concept
from dragoman.glossary.statuses import StatusMap, read_statuses, unknown_words
from dragoman.glossary.store import check_concept
from dragoman.glossary.table_import import TableReader
from dragoman.glossary.termbase_xml import name_of, stream
from dragoman.text.decoding import as_utf8
from dragoman.text.markup import Element
from dragoman.text.tables import Table
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress

_PREVIEW_SIZE = 50
_DATABASES = {".sdltb": "MultiTerm", ".ttb": "Trados", ".mdb": "MultiTerm", ".mtb": "memoQ"}


# A function that words an entry's place in the file, which is needed only if it is skipped, and one that reads it.
_UnreadEntry = tuple[Callable[[], Message], Callable[[], Concept]]


@dataclass(frozen=True)
class ImportChoices:
    """What the user settles where a file leaves it open."""

    source: str | None = None  # the languages of a table that does not name them
    target: str | None = None
    statuses: StatusMap = field(default_factory=dict)
    sheet: str | None = None
    header: bool | None = None  # whether a table has one
    columns: Sequence[GlossaryColumn] = ()
    headings: Sequence[str] = ()  # in place of the table's own, from which the columns are then read


@dataclass
class Preview:
    # The first rows of each sheet, with the roles of its columns. A termbase has none.
    sheets: list[tuple[Table, list[GlossaryColumn]]]
    problem: Message | None = None  # what has to be settled before an import
    concepts: list[Concept] = field(default_factory=list)  # the first ones
    count: int = 0
    unknown_statuses: Counter[str] = field(default_factory=Counter)
    skipped: list[Message] = field(default_factory=list)


class GlossaryFile:
    """A termbase or a table, opened for reading. It collects what was skipped or guessed on the way."""

    def __init__(self, path: Path, choices: ImportChoices, progress: Progress = no_progress) -> None:
        self.path, self.choices = path, choices
        self._progress = partial(progress, Message("glossary.reading", name=path.name))
        self.skipped: list[Message] = []  # each with its place and the reason
        self.notices: list[Message] = []  # about what had to be guessed
        self.unknown_statuses = Counter[str]()
        self.tbx_root: Element | None = None  # without its entries, once they are read
        self.tables = self._tables()

    def concepts(self) -> Iterator[Concept]:
        count = 0
        for locate, read in self._table_entries() if self.tables else self._termbase_entries():
            try:
                concept = read_statuses(read(), self.choices.statuses)
                check_concept(concept)
            except DragomanError as error:
                self.skipped.append(error.message.about(locate()))
                continue
            count += 1
            self.unknown_statuses.update([word for term in concept.terms for word in unknown_words(concept, term)])
            yield concept
        if not count and self.skipped:
            raise DragomanError("glossary.no-usable-entries", cause=self.skipped[0])

    def columns(self, table: Table) -> list[GlossaryColumn]:
        given = self.choices.columns or self.choices.headings
        if given and len(given) != table.width:
            raise DragomanError("glossary.column-count", count=table.width, given=len(given))
        headed = replace(table, header=[*self.choices.headings] or table.header)
        return list(self.choices.columns) or guess_columns(headed, self.choices.target)

    def _tables(self) -> list[Table]:
        if tool := _DATABASES.get(self.path.suffix.lower()):
            raise DragomanError("glossary.own-database", tool=tool)
        with self.path.open("rb") as file:
            start = file.read(1000).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if start.startswith(b"<?xml") or (start[:1] == b"<" and self.path.suffix.lower() not in (".csv", ".tsv")):
            return []
        if self.path.suffix.lower() in (".tbx", ".xml"):
            raise DragomanError("glossary.not-xml" if start else "glossary.empty-file")
        tables = read_table_file(self.path, header=self.choices.header)
        chosen = [table for table in tables if self.choices.sheet in (None, table.sheet)]
        if not chosen:
            raise DragomanError("glossary.no-such-sheet", sheet=self.choices.sheet)
        return chosen

    def _table_entries(self) -> Iterator[_UnreadEntry]:
        readers, failures = [], []
        languages = self.choices.source, self.choices.target
        for table in self.tables:
            try:
                if not table.header and any(each.header for each in self.tables):
                    raise DragomanError("glossary.sheet-without-header")
                columns = with_languages(table, self.columns(table), *languages, self.notices.append)
                columns = with_status_sides(table, columns, languages, self.choices.statuses, self.notices.append)
                readers.append((table, TableReader(columns, self.choices.statuses)))
            except DragomanError as error:
                sheet = Message("glossary.sheet", sheet=table.sheet)
                failures.append(error.message.about(sheet) if len(self.tables) > 1 else error.message)
        if not readers:
            raise DragomanError("glossary.no-usable-sheets", causes=failures)
        self.skipped += failures
        for table, reader in readers:
            self.skipped += [Message("glossary.overlong-row").about(_place(table.sheet, at)) for at in table.overlong]
            for done, rows in enumerate(reader.entries(table)):
                if done % 500 == 0:
                    self._progress(done, len(table.rows))
                yield partial(_place, table.sheet, rows[0].number), partial(reader.read_entry, rows)

    def _termbase_entries(self) -> Iterator[_UnreadEntry]:
        data = as_utf8(file_data(self.path))
        with io.BytesIO(data) as file:
            for done, element in enumerate(stream(file, (*tbx.ENTRIES, *multiterm.ENTRIES))):
                root = name_of(element.getroottree().getroot())
                if root not in (*tbx.ROOTS, *multiterm.ROOTS):
                    raise DragomanError("glossary.other-xml", root=root)
                if done % 100 == 0:
                    self._progress(file.tell(), len(data))
                if element.getparent() is not None:
                    read_entry = tbx.read_entry if root in tbx.ROOTS else multiterm.read_entry
                    yield partial(_place, "", element.sourceline), partial(read_entry, element)
                elif root in tbx.ROOTS:
                    self.tbx_root = element


def _place(sheet: str, number: object) -> Message:
    return Message("glossary.row", sheet=sheet, number=number) if sheet else Message("glossary.line", number=number)


def preview_glossary(path: Path, choices: ImportChoices, progress: Progress = no_progress) -> Preview:
    """Return what an import with these choices would bring in. Nothing is stored."""
    with naming(path):
        file = GlossaryFile(path, choices, progress)
    preview = Preview([], unknown_statuses=file.unknown_statuses, skipped=file.skipped)
    for table in file.tables:
        try:
            columns = file.columns(table)
        except DragomanError:
            columns = [GlossaryColumn(ColumnRole.FIELD, name=heading.label or "note") for heading in table.headings()]
        preview.sheets.append((replace(table, rows=table.rows[:_PREVIEW_SIZE]), columns))
    try:
        for concept in file.concepts():
            preview.count += 1
            if preview.count <= _PREVIEW_SIZE:
                preview.concepts.append(concept)
    except DragomanError as error:
        preview.problem = error.message
    return preview
