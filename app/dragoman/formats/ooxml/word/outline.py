"""A document's fields and bookmarks, with the text that each has at one moment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dragoman.formats.elements import attribute
from dragoman.formats.ooxml.word.fields import NESTED, argument, ends_in_wording, name_of
from dragoman.text.markup import XML_SPACE, Element, local, text_of

MAX_FIELD_DEPTH = 256

_CHARACTERS = {"p": "\n", "br": "\n", "tab": "\t", "noBreakHyphen": "\u2011"}
_MARKS = ("fldChar", "instrText", "fldSimple", "bookmarkStart", "bookmarkEnd")
_PROPERTY_FIELDS = ("TITLE", "SUBJECT", "KEYWORDS", "COMMENTS")
_SOURCE_KINDS = {"REF": "bookmark", "DOCPROPERTY": "property", "INFO": "property", "DOCVARIABLE": "variable"}

Source = tuple[str, str]  # what a field takes its text from: a kind, and a name in lower case


def shown_text(elements: Iterable[Element]) -> str:
    """Return what these elements show, without their children. A tab that has a position is a tab stop."""
    return "".join(
        text_of(each) if local(each.tag) == "t" else _CHARACTERS.get(local(each.tag), "")
        for each in elements
        if not attribute(each, "pos")
    )


def replace_text(placed: Sequence[tuple[int, Element]], start: int, end: int, new: str) -> None:
    """Replace a stretch of a text that is spread over elements, each given with the offset at which it begins."""
    for offset, element in placed:
        text = text_of(element)
        if offset < end and start < offset + len(text):
            element.text = text[: max(start - offset, 0)] + new + text[end - offset :]
            element.set(XML_SPACE, "preserve")
            new = ""


@dataclass(eq=False)
class StorySpan:
    """A field's result or a bookmark."""

    element: Element  # the one that begins it
    story: list[Element]  # all of the story's elements that show a character
    start: int = 0
    end: int = 0

    @property
    def elements(self) -> list[Element]:
        return self.story[self.start : self.end]

    @property
    def text(self) -> str:
        return shown_text(self.elements)


@dataclass(eq=False)
class FieldSpan(StorySpan):
    instruction: str = ""
    is_shown: bool = True  # what it gives reaches the reader, and is not only used by a field around it
    has_result: bool = False
    codes: list[tuple[int, Element]] = field(default_factory=list)  # by where each begins in the instruction
    nested: dict[int, "FieldSpan"] = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        return name_of(self.instruction)

    @property
    def source(self) -> Source:
        """What it takes its text from. Word takes a name that no kind of field has for that of a bookmark."""
        if self.name in _SOURCE_KINDS:
            return _SOURCE_KINDS[self.name], argument(self.instruction, "1").casefold()
        return "property" if self.name in _PROPERTY_FIELDS else "bookmark", self.name.casefold()


class Outline:
    def __init__(self, stories: Iterable[Element], w: str) -> None:
        self.fields: dict[Element, FieldSpan] = {}
        self.bookmarks: dict[str, StorySpan] = {}  # by name in lower case
        self.form_bookmarks: dict[str, FieldSpan] = {}  # those that name a form field, and begin inside it
        self._w = w
        for story in stories:
            self._read(story)

    def _read(self, story: Element) -> None:
        characters: list[Element] = []
        opened: list[FieldSpan] = []
        bookmarks: dict[str, StorySpan] = {}
        marks = {self._w + name: name for name in _MARKS}
        for element in story.iter(*marks, *(self._w + name for name in ("t", *_CHARACTERS))):
            name = marks.get(element.tag)
            if name is None:
                characters.append(element)
                continue
            outer = opened[-1] if opened and not opened[-1].has_result else None
            role = attribute(element, "fldCharType") if name == "fldChar" else name
            if role == "instrText" and outer:
                outer.codes.append((len(outer.instruction), element))
                outer.instruction += text_of(element)
            elif role == "fldSimple":
                own = list(element.iter(*(self._w + name for name in ("t", *_CHARACTERS))))
                self._add(FieldSpan(element, own, 0, len(own), attribute(element, "instr")), outer)
            elif role == "begin" and len(opened) < MAX_FIELD_DEPTH:
                opened.append(self._add(FieldSpan(element, characters), outer))
            elif role == "separate" and opened:
                opened[-1].has_result, opened[-1].start = True, len(characters)
            elif role == "end" and opened:
                ended = opened.pop()
                ended.end = len(characters) if ended.has_result else 0
            elif role == "bookmarkStart":
                key = attribute(element, "name").casefold()
                bookmark = bookmarks[attribute(element, "id")] = StorySpan(element, characters, len(characters))
                self.bookmarks.setdefault(key, bookmark)
                if outer and outer.element.find(self._w + "ffData") is not None:
                    self.form_bookmarks[key] = outer
            elif role == "bookmarkEnd" and (ending := bookmarks.pop(attribute(element, "id"), None)):
                ending.end = len(characters)

    def _add(self, span: FieldSpan, outer: FieldSpan | None) -> FieldSpan:
        self.fields[span.element] = span
        if outer:
            span.is_shown = outer.is_shown and ends_in_wording(outer.instruction)
            outer.nested[len(outer.instruction)] = span
            outer.instruction += NESTED
        return span
