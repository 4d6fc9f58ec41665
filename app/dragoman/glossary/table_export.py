"""Concepts as rows of CSV or XLSX, under headings that an import reads back."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from dragoman.glossary.columns import may_head_terms
from dragoman.glossary.concepts import Case, Concept, Field, TermStatus, flattened
from dragoman.glossary.statuses import (
    OWN_FIELD,
    case_of,
    is_case_field,
    is_status_field,
    only_forbids,
    states_status,
    statuses_in,
    unknown_words,
)
from dragoman.text.headings import parse_heading
from dragoman.text.markup import xml_safe
from dragoman.text.tables import as_text
from dragoman_messages.errors import DragomanError

TABLE_SUFFIXES = (".xlsx", ".csv", ".tsv")
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1 << 20, 1 << 14, 32_767

# A language and which of its terms (no language: the concept), then a heading and which field of that name.
_Key = tuple[str, int, str, int]


def table_rows(concepts: Sequence[Concept]) -> list[list[str]]:
    """Return a row for each concept, after the header. Each term has a column, followed by those of its fields."""
    rows = [dict(_cells(concept)) for concept in concepts]
    keys = list({key: None for row in rows for key in row})
    order = {language: at for at, language in enumerate(dict.fromkeys([*(key[0] for key in keys if key[0]), ""]))}
    keys.sort(key=lambda key: (order[key[0]], key[1]))
    return [[key[2] for key in keys], *([row.get(key, "") for key in keys] for row in rows)]


def write_table(file: BinaryIO, suffix: str, rows: Sequence[Sequence[str]]) -> None:
    if suffix == ".xlsx":
        write_xlsx(file, rows)
    else:
        write_csv(file, rows, "," if suffix == ".csv" else "\t")


def write_csv(file: BinaryIO, rows: Iterable[Sequence[str]], separator: str) -> None:
    # Excel takes a file without a byte-order mark for a legacy encoding.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    csv.writer(text, delimiter=separator).writerows(map(as_text, row) for row in rows)
    text.detach()


def write_xlsx(file: BinaryIO, rows: Sequence[Sequence[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    longest = max((len(cell) for row in rows for cell in row), default=0)
    if len(rows) > _XLSX_ROWS or len(rows[0]) > _XLSX_COLUMNS or longest > _XLSX_CHARACTERS:
        raise DragomanError("glossary.too-large-for-worksheet")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Glossary")
    sheet.freeze_panes = "A2"
    for at, column in enumerate(zip(*rows[:200], strict=True), 1):
        sheet.column_dimensions[get_column_letter(at)].width = min(max(map(len, column)) + 3, 50)
    for row in rows:
        cells = [WriteOnlyCell(sheet, xml_safe(text)) if text else None for text in row]
        for cell in filter(None, cells):
            cell.data_type = "s"  # never a formula
            if row is rows[0]:
                cell.font = Font(bold=True)
        sheet.append(cells)
    workbook.save(file)


def _cells(concept: Concept) -> Iterator[tuple[_Key, str]]:
    # A note such as "Do not use" is written too, and must not overrule the status that a term has now.
    remarks = [each for each in concept.all_fields() if not is_status_field(each.key) and not is_case_field(each.key)]
    has_rival = any(statuses_in(each, {}) for each in remarks)
    # In an entry that only forbids, a status on the other term would turn it into one to enforce.
    is_ban = any(only_forbids(concept, language) for language in concept.languages)
    for language in concept.languages:
        terms = [term for term in concept.terms if term.language == language]
        for at, term in enumerate(terms):
            yield (language, at, language, 0), term.text.replace("|", "\\|")
            is_needed = states_status(concept, term) if is_ban else len(terms) > 1 or has_rival
            # A table with one column would not show that it has a header.
            if is_needed or term.status != TermStatus.PREFERRED or at or len(concept.terms) == 1:
                status = "|".join(sorted(unknown_words(concept, term))) or term.status
                yield (language, at, f"{language}: {OWN_FIELD if has_rival else 'status'}", 0), status
            if term.case != Case.AUTO or case_of(remarks) != Case.AUTO:
                yield (language, at, f"{language}: case", 0), term.case
            shared = () if at else concept.language_fields.get(language, ())
            yield from _field_cells(language, at, (*term.fields, *shared))
    yield from _field_cells("", 0, concept.fields)


def _field_cells(language: str, term: int, fields: Iterable[Field]) -> Iterator[tuple[_Key, str]]:
    seen = Counter[str]()
    for field in flattened(fields):
        if field.value and not is_status_field(field.key) and not is_case_field(field.key):
            seen[field.name] += 1
            yield (language, term, _heading(language, field.name), seen[field.name]), field.value


def _heading(language: str, name: str) -> str:
    name = f"{name} field" if may_head_terms(name) else name
    if language:
        return f"{language}: {name}"
    # A concept's "Source" or "German note" must not read as a column of that language.
    return f"entry: {name}" if parse_heading(name).language else name
