"""Word keeps a drop cap in a paragraph of its own, apart from the rest of its word."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from dragoman.formats.ooxml.elements import attribute
from dragoman.text.markup import XML_SPACE, Element, namespace

_INITIAL = regex.compile(r"\p{P}?\X|")


class DropCap(NamedTuple):
    cap: Element  # the text element in the frame
    paragraph: Element
    letters: str

    def restore(self) -> None:
        """Move the paragraph's first letter, whichever it now is, back into the frame."""
        if (first := _first_text(self.paragraph)) is not None:
            text = first.text or ""
            size = len(self.letters) if text.startswith(self.letters) else len(_INITIAL.findall(text)[0])
            self.cap.text, first.text = text[:size], text[size:]
            first.set(XML_SPACE, "preserve")


def join_drop_caps(story: Element) -> Iterator[DropCap]:
    """Move each drop cap to the start of its paragraph, and yield it so that it can be restored."""
    w = namespace(story)
    for frame in story.iter(w + "framePr"):
        own = next(frame.iterancestors(w + "p"), None)
        if own is None or attribute(frame, "dropCap") not in ("drop", "margin"):
            continue
        caps, paragraph = own.findall(f"{w}r/{w}t"), next(own.itersiblings(w + "p"), None)
        first = None if paragraph is None else _first_text(paragraph)
        if len(caps) == 1 and caps[0].text and paragraph is not None and first is not None:
            yield DropCap(caps[0], paragraph, caps[0].text)
            first.text, caps[0].text = caps[0].text + (first.text or ""), ""


def _first_text(paragraph: Element) -> Element | None:
    """Return the paragraph's first text element outside any text box."""
    w = namespace(paragraph)
    return next((text for text in paragraph.iter(w + "t") if next(text.iterancestors(w + "p")) is paragraph), None)
