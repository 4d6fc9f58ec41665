"""Trados Studio's file-based memories: SQLite, with each segment as XML."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

from dragoman.memory.entries import read_date, row_of
from dragoman.memory.readers.codes import InlineCode, linked
from dragoman.memory.readers.reading import UNTRANSLATED, Reading, Rows, language_of
from dragoman.text.markup import parse_xml
from dragoman.text.tagged import TagKind
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_KINDS = {
    "Start": TagKind.OPEN,
    "End": TagKind.CLOSE,
    "UnmatchedStart": TagKind.ANCHOR,
    "UnmatchedEnd": TagKind.ANCHOR,
}
_UNITS = """
    SELECT u.id, source_language, target_language, source_segment, target_segment,
        u.creation_user, u.creation_date, change_user, change_date
    FROM translation_units u JOIN translation_memories m ON m.id = translation_memory_id ORDER BY u.id
"""
_FIELDS = """
    SELECT translation_unit_id, name, value FROM attributes a JOIN (
        SELECT translation_unit_id, attribute_id, value FROM string_attributes
        UNION ALL SELECT translation_unit_id, attribute_id, value FROM numeric_attributes
        UNION ALL SELECT translation_unit_id, attribute_id, value FROM date_attributes
        UNION ALL SELECT translation_unit_id, attribute_id, value
            FROM picklist_attributes JOIN picklist_values v ON v.id = picklist_value_id
    ) ON attribute_id = a.id
"""


def read(reading: Reading) -> Rows:
    # Immutable, so that nothing is written beside the client's file.
    address = f"{reading.path.absolute().as_uri()}?immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            yield from _rows(database, reading)
    except sqlite3.Error as error:
        raise DragomanError("memory.not-sdltm", cause=error) from error


def _rows(database: sqlite3.Connection, reading: Reading) -> Rows:
    (total,) = database.execute("SELECT count(*) FROM translation_units").fetchone()
    fields = defaultdict(list)
    for unit_id, name, value in database.execute(_FIELDS):
        fields[unit_id].append((f"x-{name}", str(value)))
    for done, (unit_id, *cells) in enumerate(database.execute(_UNITS)):
        if done % 500 == 0:
            reading.advance(done, total)
        # SQLite lets any column hold anything.
        row = [cell if isinstance(cell, str) else "" for cell in cells]
        source_code, target_code, source, target, created_by, created, changed_by, changed = row
        try:
            texts = linked(list(_codes(source)), list(_codes(target)))
            languages = [language for code in (source_code, target_code) if (language := language_of(code))]
            if len(languages) < 2 or any(text.is_blank for text in texts):
                raise DragomanError(UNTRANSLATED)
        except DragomanError as error:
            reading.skip(Message("memory.unit", number=unit_id), error.message)
            continue
        for _, _, pair in reading.pairs(languages, languages[0]):
            first, last = (created_by, read_date(created)), (changed_by, read_date(changed))
            yield pair, row_of(*texts, created=first, changed=last, fields=fields.get(unit_id, ()))


def _codes(segment: str) -> Iterator[str | InlineCode]:
    for element in parse_xml(segment.encode()).iterfind("{*}Elements/*"):
        parts = {child.tag: child.text or "" for child in element}
        if element.tag == "Text":
            yield parts.get("Value", "")
        else:
            kind, link = _KINDS.get(parts.get("Type", ""), TagKind.CONTENT), parts.get("AlignmentAnchor", "0")
            yield InlineCode(kind, "", parts.get("Anchor", ""), "" if link == "0" else link, parts.get("TagID", ""))
