"""Which columns of a table hold which language."""

import re
from collections.abc import Mapping, Sequence
from operator import eq

from dragoman.text.detection import language_of
from dragoman.text.headings import SOURCE, TARGET, Heading
from dragoman.text.tables import Table
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.languages import base_language, find_language, language_name, same_language

_ENOUGH_TO_RECOGNISE = 4


def language_columns(
    table: Table, source: str | None = None, target: str | None = None, notify: Notify = no_notice
) -> dict[int, str]:
    """Return the language of each column that holds text in one. The two given settle what the table leaves open."""
    named = {}
    for side, at in code_columns(table).items():
        if len(codes := {row.cells[at] for row in table.rows} - {""}) > 1:
            raise DragomanError("text.column-of-several-languages", column=table.header[at])
        named[side] = find_language(codes.pop())
    columns = {at: named.get(language) or language for at, language in text_columns(table).items()}
    sides = side_languages(table, columns, source, target, notify)
    return {at: sides.get(language, language) for at, language in columns.items()}


def side_languages(
    table: Table, columns: Mapping[int, str], source: str | None, target: str | None, notify: Notify
) -> dict[str, str]:
    """Return the languages of the columns that are only known as SOURCE or TARGET: as given, or else detected."""
    places = {side: at for at, side in reversed(list(columns.items())) if side in (SOURCE, TARGET)}
    named = set(columns.values()) - set(places)
    fits = eq if source and target and same_language(source, target) else same_language
    unnamed = [each for each in (source, target) if each and not any(fits(each, tag) for tag in named)]
    given = {side: language for side, language in ((SOURCE, source), (TARGET, target)) if side in places}
    if len(given) == 1 and not set(given.values()) <= {*unnamed, None}:
        # "German, Translation" in a job from English into German.
        given = dict.fromkeys(given, next(iter(unnamed), None))
    if len(given) == 2 and source and target:
        # A client's list from English into German also serves a job in the other direction.
        pairs = (places[SOURCE], target), (places[TARGET], source)
        if same_language(source, target) or any(_recognised(table, at) != base_language(tag) for at, tag in pairs):
            return {SOURCE: source, TARGET: target}
        given = {SOURCE: target, TARGET: source}
    elif all(given.values()):
        return {side: language for side, language in given.items() if language}
    found = {side: tag for side in given if (tag := given[side] or _recognised(table, places[side]))}
    if len(set(map(base_language, found.values())) - set(map(base_language, named))) < len(places):
        raise DragomanError("text.unknown-column-languages")
    in_order = (language_name(found.get(columns[at], columns[at])) for at in sorted(columns))
    names = list(dict.fromkeys(in_order))
    notify(Message("text.columns-differ-from-given" if source and target else "text.columns-guessed", languages=names))
    return found


def text_columns(table: Table) -> dict[int, str]:
    """Return the columns that hold the text itself, each with its language, or else SOURCE or TARGET."""
    headings = table.headings()
    columns = {at: each.language for at, each in enumerate(headings) if each.language and not each.label}
    return columns if len(set(columns.values())) > 1 else _two_columns(table, headings, columns)


def code_columns(table: Table) -> dict[str, int]:
    """Return the columns that name, row by row, the language of the SOURCE or the TARGET."""
    return {
        heading.language or SOURCE: at
        for at, heading in enumerate(table.headings())
        if heading.language in (None, SOURCE, TARGET)
        and re.fullmatch(r"(?i)(?:lang(?:uage)?|locale)[ _]?(?:code)?", heading.label)
        and any(map(find_language, table.sample(at)[:5]))
    }


def _recognised(table: Table, column: int) -> str | None:
    """Detect a column's language. A few terms are weak evidence, so both halves of them must agree."""
    cells = table.sample(column)
    if len(cells) < _ENOUGH_TO_RECOGNISE:
        return None
    language = language_of(cells[::2])
    return language if language == language_of(cells[1::2]) else None


def _two_columns(table: Table, headings: Sequence[Heading], named: dict[int, str]) -> dict[int, str]:
    others = [at for at, each in enumerate(headings) if at not in named and not each.is_field and table.sample(at)]
    if len(others) + len(named) > 2:
        others = [at for at in others if table.holds_words(at)]
    if len(others) == 3 and not table.header:
        is_sparse = 2 * sum(bool(row.cells[others[2]]) for row in table.rows) <= len(table.rows)
        others = others[:2] if table.has_comments or is_sparse else others
    columns = sorted([*named, *others])
    if len(columns) < 2:
        raise DragomanError("text.one-column")
    if len(columns) > 2:
        raise DragomanError("text.unclear-columns")
    sides = (TARGET, SOURCE) if named.get(columns[0]) == TARGET or named.get(columns[1]) == SOURCE else (SOURCE, TARGET)
    # Two columns that are both headed "Term" are the source and the target.
    return dict(zip(columns, sides, strict=True)) | (named if len(named) == 1 or SOURCE not in named.values() else {})
