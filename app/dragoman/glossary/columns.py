"""What each column of a glossary table holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from dragoman.glossary.concepts import Field, Status, field_key
from dragoman.glossary.statuses import answer_in, forbids, is_status_field, status_named
from dragoman.text.headings import SOURCE, TARGET, Heading
from dragoman.text.table_languages import code_columns, side_languages, text_columns
from dragoman.text.tables import Table
from dragoman_models.progress import Notify

_MORE_TERMS = ("synonym", "synonyms", "synonyme", "abb", "abbr", "abbreviation", "acronym", "variant", "alternative")


class Role(StrEnum):
    TERM = "term"
    FIELD = "field"
    LANGUAGE = "language"  # names, row by row, the language of the source or target column
    ENTRY = "entry"  # rows with the same value here are one concept
    SKIP = "skip"


@dataclass(frozen=True)
class Column:
    role: Role
    # A tag, SOURCE or TARGET. A field with one belongs to the nearest terms in it, and any other to the concept.
    language: str = ""
    name: str = ""  # of a field
    status: Status | None = None  # of all the terms in the column


def guess_columns(table: Table) -> list[Column]:
    """Raises DragomanError where the table leaves it open which columns hold the terms."""
    headings = table.headings()
    repeats = Counter(table.header)
    columns: list[Column] = []
    for at, heading in enumerate(headings):
        left = next((each.language for each in reversed(columns) if each.role == Role.TERM), "")
        is_repeated = bool(table.header and table.header[at]) and repeats[table.header[at]] > 1
        columns.append(_column(heading, table.sample(at), left, is_repeated=is_repeated))
    sides = code_columns(table)
    for side, at in sides.items():
        columns[at] = Column(Role.LANGUAGE, side)
    terms = [each for each in columns if each.role == Role.TERM]
    if list(sides) == [SOURCE] and {each.language for each in terms} == {SOURCE}:
        return [_for_one_term_a_row(each) for each in columns]
    if len({each.language for each in terms}) < 2 and not (terms and _is_monolingual(columns, headings)):
        for at, language in text_columns(table).items():
            columns[at] = Column(Role.TERM, language)
    return [_for_the_side_that_varies(table, columns, at) for at in range(len(columns))]


def with_languages(
    table: Table, columns: Sequence[Column], source: str | None, target: str | None, notify: Notify
) -> list[Column]:
    """With languages for the source and target columns, where the table itself does not name them."""
    by_row = {each.language for each in columns if each.role == Role.LANGUAGE}
    terms = {at: each.language for at, each in enumerate(columns) if each.role == Role.TERM}
    sides = side_languages(table, {at: tag for at, tag in terms.items() if tag not in by_row}, source, target, notify)
    return [replace(each, language=sides.get(each.language, each.language)) for each in columns]


def _column(heading: Heading, sample: Sequence[str], left: str, *, is_repeated: bool) -> Column:
    language, label, key = heading.language or "", heading.label, field_key(heading.label)
    if label == "-":
        return Column(Role.SKIP)
    if language and not label:
        return Column(Role.TERM, language)
    # Under "Forbidden" may stand the terms themselves, or a yes or no.
    holds_terms = any(answer_in(cell) is None and not _are_statuses(cell) for cell in sample)
    status = status_named(label)
    if holds_terms and (status or key in _MORE_TERMS or (language and key == "approved")):
        return Column(Role.TERM, language or left or SOURCE, status=status)
    if not language and is_repeated:
        language = left
    elif not language and is_status_field(key) and status != Status.DO_NOT_TRANSLATE:
        language = TARGET
    return Column(Role.FIELD, language, label or "note")


def _for_the_side_that_varies(table: Table, columns: Sequence[Column], at: int) -> Column:
    """A row's one status is about its later terms, unless the rows show otherwise.

    Where one row forbids Schirm for screen and another allows Bildschirm, it is not screen that is forbidden.
    """
    column, terms = columns[at], [each for each, other in enumerate(columns) if other.role == Role.TERM]
    if column.role != Role.FIELD or column.language != TARGET or len(terms) != 2:
        return column
    forbidding = {cell for cell in {row.cells[at] for row in table.rows} if forbids(Field(column.name, cell))}

    def recurring(term: int) -> int:
        allowed = {row.cells[term] for row in table.rows if row.cells[at] not in forbidding} - {""}
        return sum(row.cells[term] in allowed for row in table.rows if row.cells[at] in forbidding)

    is_reversed = forbidding and recurring(terms[1]) > recurring(terms[0])
    return replace(column, language=columns[terms[0]].language) if is_reversed else column


def _are_statuses(cell: str) -> bool:
    return all(is_status_field(field_key(word)) for word in cell.split("|"))


def _is_monolingual(columns: Sequence[Column], headings: Sequence[Heading]) -> bool:
    """As a list of forbidden terms is. A column with an unknown heading could be the other language."""
    pairs = zip(columns, headings, strict=True)
    return all(column.role != Role.FIELD or column.language or heading.is_field for column, heading in pairs)


def _for_one_term_a_row(column: Column) -> Column:
    if column.role != Role.FIELD or field_key(column.name) == "subject":
        return column
    is_entry = field_key(column.name) in ("id", "concept", "conceptid", "entry", "entryid", "cid")
    return Column(Role.ENTRY) if is_entry else replace(column, language=SOURCE)
