"""Correcting a slip in a segment's source."""

from collections import Counter

from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.projects.changes import Changed, revision_of
from dragoman.projects.corrected_sources import source_in_file, wording_columns
from dragoman.projects.edits.editing import editable
from dragoman.projects.repeats import segments_with_source
from dragoman.projects.segments import Row, digest, relabelled, rows
from dragoman.projects.steps import Step, segment_step, target_columns
from dragoman.text.placeholders import find_variables
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def correct_source(library: Library, segment_id: int, source: Text | None) -> Changed:
    """Give a segment and its unlocked repeats this source or, with None, the file's again.

    The targets stay. Confirmed ones become drafts and leave the memory, as they were confirmed for other words.
    """
    with segment_step(library, segment_id, Message("correction.step")) as (edit, segment):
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
