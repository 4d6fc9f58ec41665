"""Correcting a slip in a segment's source."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.projects.changes import Changed, revision_of
from dragoman.projects.corrected_sources import offset_in, reworded, source_in_file, wording_columns
from dragoman.projects.documents import stored_units
from dragoman.projects.edits.editing import editable
from dragoman.projects.project import all_languages
from dragoman.projects.repeats import segments_with_source
from dragoman.projects.segments import Row, digest, relabelled, rows
from dragoman.projects.steps import Step, segment_step, step, target_columns
from dragoman.text.placeholders import find_variables
from dragoman.text.stretches import Stretch
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

CORRECTION_STEP = "correction.step"
_IN_PARAGRAPHS = """
    SELECT s.id FROM documents AS d CROSS JOIN units AS u ON u.document_id = d.id
    CROSS JOIN segments AS s ON s.document_id = d.id AND s.unit = u.number
    WHERE d.project_id = ? AND d.shown AND u.source IN (SELECT value FROM json_each(?))
"""


def correct_source(library: Library, segment_id: int, source: Text | None) -> Changed:
    """Give a segment and its unlocked repeats this source or, with None, the file's again, in every target language.

    The targets stay. Confirmed ones become drafts and leave the memory, as they were confirmed for other words.
    """
    with library.transaction():
        changed = _correct(library, segment_id, source)
        pass_on_wording(library, changed.segments)
    return changed


def _correct(library: Library, segment_id: int, source: Text | None) -> Changed:
    with segment_step(library, segment_id, Message(CORRECTION_STEP)) as (edit, segment):
        in_file = source_in_file(library, editable(segment))
        source = in_file if source is None or source.plain == in_file.plain else _checked(source, in_file)
        if digest(source) != digest(segment.source):
            others = [each for each in segments_with_source(library, segment.repeat) if each != segment_id]
            for each in [segment, *rows(library, others)]:
                # A repeat whose file is right must not be given this one's slip.
                if each.status is not Status.LOCKED and source_in_file(library, each).plain == in_file.plain:
                    _reword(edit, each, source)
            edit.layout = True
    return edit.changed


def pass_on_wording(library: Library, ids: Iterable[int]) -> None:
    """Give the other languages the wording of these segments, as a step of each. They may be cut otherwise there."""
    segments = list(rows(library, list(ids)))
    languages = all_languages(library, segments[0].project_id) if segments else []
    if len(languages) < 2:
        return
    wordings: dict[tuple[str, str], dict[Stretch, Text]] = {}
    for segment, paragraph, stretch in _in_paragraphs(library, segments):
        wordings.setdefault((paragraph, segment.key), {})[stretch] = segment.source
    paragraphs = json.dumps([paragraph for paragraph, _ in wordings])
    for language in (each for each in languages if each.id != segments[0].project_id):
        found = [each for (each,) in library.connection.execute(_IN_PARAGRAPHS, (language.id, paragraphs))]
        with step(library, language.id, Message(CORRECTION_STEP)) as edit:
            for segment, paragraph, stretch in _in_paragraphs(library, list(rows(library, found))):
                source = segment.source
                for other, wording in wordings.get((paragraph, segment.key), {}).items():
                    source = _with_wording(source, stretch, wording, other, paragraph)
                if source.plain != segment.source.plain and segment.status is not Status.LOCKED:
                    _reword(edit, segment, source)
                    edit.layout = True


def _in_paragraphs(library: Library, segments: Iterable[Row]) -> Iterator[tuple[Row, str, Stretch]]:
    """Yield each segment with the file's wording of its paragraph, and its own stretch of that."""
    for segment in segments:
        source = stored_units(library, segment.document_id, segment.unit)[segment.unit].source
        start, end = (at - sum(tag.offset + index < at for index, tag in enumerate(source.tags)) for at in segment.span)
        yield segment, source.plain, (start, end)


def _with_wording(source: Text, own: Stretch, wording: Text, other: Stretch, paragraph: str) -> Text:
    """Return a source with another's wording for as much as their stretches of the paragraph have in common."""
    shared = max(own[0], other[0]), min(own[1], other[1])
    if shared[0] >= shared[1]:
        return source
    if own == other and list(map(str, source.tags)) == list(map(str, wording.tags)):
        return wording
    (start, end), (first, last) = (
        [offset_in(text.plain, paragraph[slice(*stretch)], at - stretch[0]) for at in shared]
        for text, stretch in ((source, own), (wording, other))
    )
    return reworded(source, source.plain[:start] + wording.plain[first:last] + source.plain[end:])


def _checked(source: Text, in_file: Text) -> Text:
    """Refuse a change to what the translation must carry over, as the checks would no longer miss it there."""

    def carried(text: Text) -> object:
        variables = Counter(each.text for each in find_variables(text.plain))
        return list(map(str, text.tags)), variables, text.plain.strip().count("\n")

    if not source.plain.strip():
        raise DragomanError("correction.empty")
    if carried(source) != carried(in_file):
        raise DragomanError("correction.only-words")
    # The spaces at a source's ends are the file's, and the checks hold the target to them.
    plain, old = source.plain, in_file.plain
    source = source.replaced(len(plain.rstrip()), len(plain), old[len(old.rstrip()) :])
    return source.replaced(0, len(plain) - len(plain.lstrip()), old[: len(old) - len(old.lstrip())])


def _reword(edit: Step, segment: Row, source: Text) -> None:
    columns = wording_columns(segment.project_id, relabelled(source, segment.source), segment.key) | {"checked": None}
    if segment.is_finished:
        edit.set(segment, status=Status.DRAFT, **columns)
    elif segment.touched:
        edit.update("segments", segment.id, **columns)
    else:
        # It keeps what it showed as a repeat. The new revision turns away a draft of the old words that is under way.
        shown = {name: getattr(segment, name) for name in ("status", "origin", "match")} | target_columns(
            segment.target
        )
        revision = revision_of(edit.library, segment.project_id) + 1
        edit.update("segments", segment.id, **shown, **columns, revision=revision)
    # The machine's stored draft is of the old words, so the Matches panel is to ask for a new one.
    edit.delete("drafts", segment.id)
