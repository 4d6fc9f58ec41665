"""Copies of wording that Excel keeps beside comments and controls."""

from collections.abc import Iterator

from dragoman.formats.ooxml.excel.strings import escaped, unescaped
from dragoman.formats.runs.paragraphs import Value
from dragoman.text.markup import Element, remove

THREAD_NOTICE = "[Threaded comment]"


def follow_thread(note: Element, comments: list[Value]) -> None:
    """Put a thread's translations into the note that repeats it for programs that do not know threads."""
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
    """Move each mention to where its @name is in the translation, or drop it if the name is gone."""
    source, target = (text.encode("utf-16-le", "replace") for text in (comment.source, comment.target))
    for mentions in list(comment.element.itersiblings("{*}mentions")):
        names: dict[Element, bytes] = {}
        for mention in mentions:
            start, length = mention.get("startIndex", ""), mention.get("length", "")
            is_valid = start.isdecimal() and length.isdecimal()
            names[mention] = source[2 * int(start) :][: 2 * int(length)] if is_valid else b""
        # Each place is used once, and by the longest name first, as @Ann also begins @Anna.
        for mention, name in sorted(names.items(), key=lambda pair: -len(pair[1])):
            if name and name in target:
                mention.set("startIndex", str(target.index(name) // 2))
                target = target.replace(name, bytes(len(name)), 1)
            else:
                remove(mention)
        if not len(mentions):
            remove(mentions)


def control_captions(drawing: Element) -> Iterator[Element]:
    """Yield the elements of a VML drawing that hold the text of buttons, check boxes, labels and text boxes."""
    for shape in drawing.iter("{*}shape"):
        if shape.find("{*}ClientData[@ObjectType='Note']") is None:
            yield from (each for each in shape.iterfind("{*}textbox//*") if (each.text or "").strip())
