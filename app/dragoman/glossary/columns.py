"""What each column of a glossary table holds, and which language it is about."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from dragoman.glossary.concepts import Field, TermStatus, field_key
from dragoman.glossary.inflection import inflection_of
from dragoman.glossary.statuses import (
    StatusMap,
    answer_in,
    is_about_translating,
    is_status_field,
    status_named,
    statuses_in,
)
from dragoman.text.headings import SOURCE, TARGET, Heading
from dragoman.text.table_languages import code_columns, side_languages, text_columns
from dragoman.text.tables import Table
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models.languages import base_language, language_name, same_language

_MORE_TERMS = ("synonym", "synonyms", "synonyme", "abb", "abbr", "abbreviation", "acronym", "variant", "alternative")

_LESSER = {TermStatus.FORBIDDEN, TermStatus.ADMITTED, TermStatus.UNAPPROVED, TermStatus.REPLACED}


class ColumnRole(StrEnum):
    TERM = "term"
    FIELD = "field"
    LANGUAGE = "language"  # names, row by row, the language of the source or target column
    ENTRY = "entry"  # rows with the same value here are one concept
    SKIP = "skip"


@dataclass(frozen=True)
class GlossaryColumn:
    role: ColumnRole
    # A tag, SOURCE or TARGET. A field with one belongs to the nearest terms in it, and any other to the concept.
    language: str = ""
    name: str = ""  # of a field
    status: TermStatus | None = None  # of all the terms in the column
    # Of a field with statuses and no language of its own: its statuses are about the terms in every language but this.
    source_language: str = ""
    is_guess: bool = False  # nothing but the order of the columns showed that language


def guess_columns(table: Table, target: str | None = None) -> list[GlossaryColumn]:
    """Return the role of each column. Raise DragomanError if it is not clear which of them hold the terms."""
    headings = table.headings()
    columns = [_column(heading, table.sample(at)) for at, heading in enumerate(headings)]
    sides = code_columns(table)
    for side, at in sides.items():
        columns[at] = GlossaryColumn(ColumnRole.LANGUAGE, side)
    for at, column in enumerate(columns):
        if column.role == ColumnRole.TERM and not column.language:
            columns[at] = replace(column, language=_language_of_more_terms(table, columns, at, target))
    terms = [each for each in columns if each.role == ColumnRole.TERM]
    if list(sides) == [SOURCE] and {each.language for each in terms} == {SOURCE}:
        return [_for_one_term_a_row(each) for each in columns]
    if len({each.language for each in terms}) < 2 and not (terms and _is_monolingual(columns, headings)):
        for at, language in text_columns(table).items():
            columns[at] = GlossaryColumn(ColumnRole.TERM, language)
    return _with_repeats_shared_out(table, columns)


def with_languages(
    table: Table, columns: Sequence[GlossaryColumn], source: str | None, target: str | None, notify: Notify
) -> list[GlossaryColumn]:
    """Return the columns with languages for the source and the target, where the table does not name them."""
    by_row = {each.language for each in columns if each.role == ColumnRole.LANGUAGE}
    terms = {at: each.language for at, each in enumerate(columns) if each.role == ColumnRole.TERM}
    sides = side_languages(table, {at: tag for at, tag in terms.items() if tag not in by_row}, source, target, notify)
    return [replace(each, language=sides.get(each.language, each.language)) for each in columns]


def with_status_sides(
    table: Table,
    columns: Sequence[GlossaryColumn],
    job: tuple[str | None, str | None],
    mapping: StatusMap,
    notify: Notify,
) -> list[GlossaryColumn]:
    """Settle which language each status field is about that names none, and so rates a row's translation.

    The rows show which side is the translation, or else the job's direction does, or else the order of the columns.
    """
    terms = _main_columns(columns)
    by_job = SOURCE if SOURCE in terms else _source_by_job(list(terms), *job)
    settled = list(columns)
    for at, column in enumerate(columns):
        if column.role != ColumnRole.FIELD or column.language not in ("", SOURCE, TARGET) or column.language in terms:
            continue
        cells = {row.cells[at] for row in table.rows}
        said = {status for cell in cells for status in statuses_in(Field(column.name, cell), mapping)}
        if not terms or not (said or column.language):
            continue
        by_rows = None if column.language == SOURCE else _source_by_rows(table, terms, at, column.name, mapping)
        source = by_rows or by_job or _source_by_order(terms, at if column.language != SOURCE else 0)
        is_guess = not (by_rows or by_job) and len(terms) > 1
        if column.language == SOURCE:
            settled[at] = replace(column, language=source)
            continue
        settled[at] = replace(column, source_language=source, is_guess=is_guess)
        if is_guess and TermStatus.FORBIDDEN in said:
            notify(Message("glossary.forbidden-either-way", column=column.name, languages=[*map(language_name, terms)]))
    return settled


def _main_columns(columns: Sequence[GlossaryColumn]) -> dict[str, int]:
    """Return each language's first column of terms that are not all forbidden."""
    main: dict[str, int] = {}
    for at, column in enumerate(columns):
        if column.role == ColumnRole.TERM and column.language and column.status != TermStatus.FORBIDDEN:
            main.setdefault(column.language, at)
    return main


def _source_by_order(terms: dict[str, int], status: int) -> str:
    """Return the first language, unless the status stands between two, and so follows the term that it rates."""
    (first, start), (last, end) = next(iter(terms.items())), [*terms.items()][-1]
    return last if len(terms) == 2 and start < status < end else first


def _column(heading: Heading, sample: Sequence[str]) -> GlossaryColumn:
    language, label, key = heading.language or "", heading.label, field_key(heading.label)
    if label == "-":
        return GlossaryColumn(ColumnRole.SKIP)
    if language and not label:
        return GlossaryColumn(ColumnRole.TERM, language)
    # Under "Forbidden" may stand the terms themselves, or a yes or no.
    holds_terms = any(answer_in(cell) is None and not _are_statuses(cell) for cell in sample)
    if holds_terms and (may_head_terms(label) or (language and key == "approved")):
        return GlossaryColumn(ColumnRole.TERM, language, status=status_named(label))
    # In "Translation needed", the first word names no side.
    if language == TARGET and is_about_translating(f"translation{key}"):
        return GlossaryColumn(ColumnRole.FIELD, name=f"Translation {label}")
    return GlossaryColumn(ColumnRole.FIELD, language, label or "note")


def may_head_terms(label: str) -> bool:
    """Tell whether a column under this heading may hold more terms, such as synonyms or forbidden ones."""
    return bool(status_named(label)) or field_key(label) in _MORE_TERMS


def _language_of_more_terms(table: Table, columns: Sequence[GlossaryColumn], at: int, target: str | None) -> str:
    """Return the language of a column of synonyms or the like: that to its left, or else that of its words."""
    terms = _main_columns(columns)
    left = next((each.language for each in reversed(columns[:at]) if each.role == ColumnRole.TERM), "")
    is_between = left and any(other > at for other in terms.values())
    is_repeated = table.header.count(table.header[at]) > 1
    if len(terms) < 2 or is_between or is_repeated or {SOURCE, TARGET} & set(terms):
        return left or next(iter(terms), SOURCE)
    by_job = target and columns[at].status == TermStatus.FORBIDDEN and _nearest(list(terms), target)
    return _language_by_words(table.sample(at), list(terms)) or by_job or left or [*terms][-1]


def _with_repeats_shared_out(table: Table, columns: Sequence[GlossaryColumn]) -> list[GlossaryColumn]:
    """Give a field whose heading stands once for each language to the terms beside each of its columns."""
    terms = {at: each.language for at, each in enumerate(columns) if each.role == ColumnRole.TERM}
    repeats: dict[str, list[int]] = {}
    for at, column in enumerate(columns):
        if column.role == ColumnRole.FIELD and not column.language and table.header and table.header[at]:
            # Spreadsheets number a repeated heading: Status, Status2.
            key = field_key(column.name)
            repeats.setdefault(re.sub(r"\d+$", "", key) if "status" in key else column.name, []).append(at)
    shared, languages = list(columns), list(dict.fromkeys(terms.values()))
    for places in (places for places in repeats.values() if len(places) > 1 and terms):
        is_apart = min(places) > max(terms) or max(places) < min(terms)
        is_before_terms = min(places) < min(terms) and max(places) < max(terms)
        for number, at in enumerate(places):
            before, after = [terms[each] for each in terms if each < at], [terms[each] for each in terms if each > at]
            if is_apart:
                language = languages[number] if len(places) == len(languages) else ""
            elif is_before_terms:
                language = after[0]
            else:
                language = before[-1] if before else ""
            shared[at] = replace(columns[at], language=language)
    return shared


def _are_statuses(cell: str) -> bool:
    return all(is_status_field(field_key(word)) for word in cell.split("|"))


def _is_monolingual(columns: Sequence[GlossaryColumn], headings: Sequence[Heading]) -> bool:
    """Tell whether the table has one language. A column with an unknown heading could be a second one."""
    pairs = zip(columns, headings, strict=True)
    return all(
        column.role != ColumnRole.FIELD
        or column.language
        or heading.is_field
        or is_status_field(field_key(column.name))
        for column, heading in pairs
    )


def _for_one_term_a_row(column: GlossaryColumn) -> GlossaryColumn:
    if column.role != ColumnRole.FIELD or field_key(column.name) == "subject":
        return column
    is_entry = field_key(column.name) in ("id", "concept", "conceptid", "entry", "entryid", "cid")
    return GlossaryColumn(ColumnRole.ENTRY) if is_entry else replace(column, language=SOURCE)


def _source_by_rows(table: Table, terms: dict[str, int], status: int, name: str, mapping: StatusMap) -> str | None:
    """Return the language whose terms have both a good and a lesser translation in the rows, if one stands out.

    Where one row forbids Schirm for screen and another prefers Bildschirm, it is not screen that is forbidden.
    `terms` has a column for each language, and `status` is the column of the field called `name`.
    """
    cells = {row.cells[status] for row in table.rows}
    lesser = {cell for cell in cells if statuses_in(Field(name, cell), mapping) & _LESSER}
    recurring = Counter[str]()
    for language, at in terms.items() if lesser else ():
        good = {row.cells[at].casefold() for row in table.rows if row.cells[status] not in lesser} - {""}
        recurring[language] = sum(row.cells[at].casefold() in good for row in table.rows if row.cells[status] in lesser)
    return _winner(recurring)


def _source_by_job(languages: Sequence[str], source: str | None, target: str | None) -> str | None:
    """Return the one of a table's languages that the job translates from, or else does not translate into."""
    if source and (found := _nearest(languages, source)):
        return found
    into = target and _nearest(languages, target)
    return next((each for each in languages if each != into), None) if into else None


def _nearest(languages: Sequence[str], wanted: str) -> str | None:
    """Return the language itself, or else a regional variant of it."""
    return wanted if wanted in languages else next((each for each in languages if same_language(each, wanted)), None)


def _language_by_words(cells: Sequence[str], languages: Sequence[str]) -> str | None:
    """Return the language whose dictionary has most of the words, which may be too few for a language detector."""
    words = [word for cell in cells for word in cell.replace("|", " ").split()]
    inflections = {language: inflection_of(base_language(language)) for language in languages}
    if not all(each.has_dictionary for each in inflections.values()):
        return None
    return _winner(Counter({tag: sum(map(bool, map(each.entry, words))) for tag, each in inflections.items()}))


def _winner(scores: Counter[str]) -> str | None:
    leaders = [name for name, score in scores.items() if score and score == max(scores.values())]
    return leaders[0] if len(leaders) == 1 else None
