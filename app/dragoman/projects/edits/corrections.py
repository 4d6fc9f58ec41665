"""Applying the wording that a finding suggests."""

from difflib import SequenceMatcher

import regex

from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.edits.editing import editable
from dragoman.projects.steps import segment_step
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_PIECE = regex.compile(r"\w+|\W")


def apply_correction(library: Library, segment_id: int, finding: Finding) -> Changed:
    """Put a finding's suggestion in place of its span, as one step. It is refused if the target has changed since."""
    with segment_step(library, segment_id, Message("projects.step.apply-correction")) as (edit, segment):
        # A row has findings only while it has the very target that was checked.
        if finding not in editable(segment).findings:
            raise DragomanError("projects.finding-outdated")
        if not (finding.suggestion and finding.target_span):
            raise DragomanError("projects.no-correction")
        edit.write(segment, _replaced(segment.target, *finding.target_span, finding.suggestion), match=segment.match)
    return edit.changed


def _replaced(target: Text, start: int, end: int, new: str) -> Text:
    """Replace a stretch. If it has tags within, only the words that differ change, so that each tag keeps its own."""
    if not any(start < tag.offset < end for tag in target.tags):
        return target.replaced(start, end, new)
    before, after = _PIECE.findall(target.plain[start:end]), _PIECE.findall(new)
    for change, first, last, new_first, new_last in reversed(SequenceMatcher(None, before, after, False).get_opcodes()):
        if change != "equal":
            low, high = (start + sum(map(len, before[:at])) for at in (first, last))
            target = target.replaced(low, high, "".join(after[new_first:new_last]))
    return target
