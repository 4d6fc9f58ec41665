"""Copies of wording that Excel keeps beside comments and controls."""

from collections.abc import Iterator

from dragoman.formats.ooxml.excel.strings import escaped, unescaped
from dragoman.formats.runs.paragraphs import Value
from dragoman.text.markup import Element, remove

THREAD_NOTICE = "[Threaded comment]"


def follow_thread(note: Element, comments: list[Value]) -> None:
    """Beside a thread of comments lies a note that repeats it, for programs that do not know threads."""
    for run in note.iter("{*}t"):
        notice, colon, rest = unescaped(run.text or "").partition(":\n")
        parts = [notice, colon]
        for comment in comments:
            before, found, after = rest.partition(comment.source)
            if found:
                parts += before, comment.target
                rest = after
        run.text = escaped("".join(parts) + rest)


def move_mentions(comment: Value) -> None:
    """A mention knows its @name by position. One whose name is gone from the translation is dropped."""
    source, target = (text.encode("utf-16-le", "replace") for text in (comment.source, comment.target))
    for mentions in list(comment.element.itersiblings("{*}mentions")):
        for mention in list(mentions):
            start, length = (mention.get(name, "") for name in ("startIndex", "length"))
            name = source[2 * int(start) :][: 2 * int(length)] if start.isdecimal() and length.isdecimal() else b""
            if name and name in target:
                mention.set("startIndex", str(target.index(name) // 2))
            else:
                remove(mention)
        if not len(mentions):
            remove(mentions)


def control_captions(drawing: Element) -> Iterator[Element]:
    """In a VML drawing, the elements with the text of buttons, check boxes, labels and text boxes."""
    for shape in drawing.iter("{*}shape"):
        if shape.find("{*}ClientData[@ObjectType='Note']") is None:
            yield from (each for each in shape.iterfind("{*}textbox//*") if (each.text or "").strip())
