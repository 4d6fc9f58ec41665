"""A text with tracked changes, as a line that the window can draw."""

from dragoman.operations.editor.highlights import Highlight, Line, Look
from dragoman.text.tagged import Part, Text
from dragoman.text.tracking import TrackedText

_THIN_SPACE = "\u2009"  # without it, 40 and 35 would read as 4035


def tracked_line(text: TrackedText, line: Line, *, with_deletions: bool = True) -> Line:
    """Return the line, which shows the text as accepted, with the insertions marked and the deletions struck out."""
    parts: list[Part] = []
    marks: list[Highlight] = []
    additions: list[tuple[int, int]] = []  # where in the line's own text so many characters were put in
    own = length = 0
    for at, each in enumerate(text):
        if not each.is_deleted:
            size = len(each.part) if isinstance(each.part, str) else 0
            parts.append(each.part)
            marks += [Highlight(length, length + size, Look.ADDED)] if each.changes and size else []
            own, length = own + size, length + size
        elif with_deletions:
            struck = str(each.part)  # a tag is spelt out, as its picture cannot be struck through
            is_replaced = at + 1 < len(text) and text[at + 1].changes and not text[at + 1].is_deleted
            shown = struck + (_THIN_SPACE if is_replaced else "")
            parts.append(shown)
            marks.append(Highlight(length, length + len(struck), Look.REMOVED))
            additions.append((own, len(shown)))
            length += len(shown)
    moved = (
        Highlight(
            start + sum(size for place, size in additions if place <= start),
            end + sum(size for place, size in additions if place < end or place <= start),
            look,
        )
        for start, end, look in line.highlights
    )
    return line._replace(text=Text.of(parts) if additions else line.text, highlights=(*marks, *moved))
