"""What differs between XLIFF's versions and vendors: where the segments are, and how their state is recorded."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import ClassVar

from dragoman.formats.units import Remark, Status, Translation
from dragoman.formats.xliff.codes import Token, read_tokens
from dragoman.formats.xliff.restrictions import CHARACTERS, Limit, Rule
from dragoman.text.markup import XML_SPACE, Element, local, text_of, xml_safe
from dragoman.text.tracking import ChangeAuthor
from dragoman_messages.message import Message

AUTHOR = "Dragoman"  # signs what no person wrote
ISO_TIME = "%Y-%m-%dT%H:%M:%SZ"

_INHERITED = {
    "translate", XML_SPACE, "size-unit", "minwidth", "maxwidth", "minheight", "maxheight", "minbytes", "maxbytes",
}  # fmt: skip


@dataclass(slots=True, eq=False)
class XliffSegment:
    source: Element
    target: Element | None
    record: Element | None  # the element whose attributes hold its state
    status: Status | None = None  # None where the file does not say
    was_unstated: bool = False
    is_machine_made: bool = False  # by the file's word, its target began as a machine translation
    needs_translation: bool = False  # by the file's word, so a target that it has is outdated
    outdated: str = ""  # the wording of such a target
    objection: Message | None = None  # why the file's target may not go back as it is
    match: int | None = None
    notes: list[str] = field(default_factory=list)
    is_joined_to_next: bool = False  # no space lies between them
    written: Translation | None = None
    is_edited: bool = False  # what was written differs from the target that the file had

    @property
    def signature(self) -> str | None:
        """Who changed its target or its status. None if nobody did, as where it only got a comment."""
        if self.written and (self.is_edited or self.written.status is not self.status):
            return xml_safe(self.written.author) or AUTHOR
        return None

    @property
    def outdated_note(self) -> str:
        return self.outdated and f"Outdated translation: {self.outdated}"


@dataclass(slots=True)
class XliffParagraph:
    """A trans-unit, or XLIFF 2's unit."""

    element: Element
    settings: dict[str, str]  # its own attributes and its groups', of those that are inherited
    notes: tuple[str, ...]
    segments: list[XliffSegment] = field(default_factory=list)
    key: str = ""
    max_length: int | None = None  # in characters, of all its segments together
    restrictions: list[Limit | Rule] = field(default_factory=list)

    @property
    def is_translatable(self) -> bool:
        return self.settings.get("translate") != "no"

    def written_segments(self) -> list[tuple[XliffSegment, Translation]]:
        return [(segment, segment.written) for segment in self.segments if segment.written]

    def add_limit(self, owner: Element, measure: str, least: int | None, most: int | None) -> None:
        """Add a limit on all the text in `owner`. The paragraph's own most characters become its `max_length`."""
        if owner is self.element and measure == CHARACTERS:
            self.max_length, most = most, None
        if least or most:
            self.restrictions.append(Limit(owner, measure, least, most))


class XliffDialect(ABC):
    """Reads and writes one file element in the way of an XLIFF version or a vendor."""

    paragraph_name: ClassVar[str]
    language_attributes: ClassVar[tuple[str, str]]
    has_code_points: ClassVar[bool] = False
    may_be_indented: ClassVar[bool] = True
    has_unique_ids: ClassVar[bool] = False  # two different codes of a target cannot share an id
    comments_on_target: ClassVar[bool] = False  # a comment is a mark in the target, so it needs one

    def __init__(self, root: Element, file: Element) -> None:
        self.root = root
        self.file = file
        self.language_holder = file

    def paragraphs(self) -> Iterator[XliffParagraph]:
        for paragraph in self._walk(self.file, XliffParagraph(self.file, _settings(self.root), ())):
            self.read(paragraph)
            if paragraph.segments:
                yield paragraph

    def tokens(self, paragraph: XliffParagraph, container: Element) -> list[Token]:
        return read_tokens(container)

    def take_codes(self, paragraph: XliffParagraph, segment: XliffSegment, tokens: list[Token]) -> Message | None:
        """Prepare for a new target with these tokens. Return what is wrong with its codes, if anything."""
        return None

    @abstractmethod
    def read(self, paragraph: XliffParagraph) -> None:
        """Fill in the paragraph's segments, key and restrictions."""

    @abstractmethod
    def add_target(self, paragraph: XliffParagraph, segment: XliffSegment) -> Element:
        """Make the element that the segment's translation goes in."""

    @abstractmethod
    def record(self, paragraph: XliffParagraph) -> None:
        """Record the status, origin and comments of the segments that were written."""

    def _walk(self, element: Element, outer: XliffParagraph) -> Iterator[XliffParagraph]:
        own = XliffParagraph(element, outer.settings | _settings(element), outer.notes)
        if element is not self.file and len(element) > 1:
            own.notes += tuple(notes_in(element))
        if local(element.tag) == self.paragraph_name:
            yield own
        else:
            for child in element.iterchildren("{*}body", "{*}group", f"{{*}}{self.paragraph_name}"):
                yield from self._walk(child, own)


class TrackingDialect(ABC):
    """A dialect with its own marks for tracked changes."""

    nests_changes: ClassVar[bool]  # a deletion can stand inside another person's insertion

    @abstractmethod
    def author_and_time(self, mark: Element) -> tuple[str, float | None]:
        """Return who made the change that a mark stands for, and when, as far as the file says."""

    @abstractmethod
    def new_change(self, reviser: ChangeAuthor, *, is_deletion: bool) -> Element:
        """Make the mark for an insertion or a deletion."""

    @abstractmethod
    def finish_tracking(self, paragraph: XliffParagraph) -> None:
        """Mend what else must agree with a target that was written with tracked changes."""


def notes_in(element: Element) -> Iterator[str]:
    for child in element.iterchildren("{*}note", "{*}notes", "{*}header"):
        yield from [text_of(child).strip()] if local(child.tag) == "note" else notes_in(child)


def _settings(element: Element) -> dict[str, str]:
    return {str(name): str(value) for name, value in element.items() if name in _INHERITED}


def positive(value: str | None, scale: int = 1) -> int | None:
    """Parse a match value or a limit. Tools write 0 or -1 for none."""
    found = re.match(r"[0-9]{1,9}(\.[0-9]+)?", value or "")
    return (round(float(found[0]) * scale) or None) if found else None


def now() -> datetime:
    return datetime.now(UTC)


def time_of(comment: Remark) -> datetime:
    return now() if comment.created is None else datetime.fromtimestamp(comment.created, UTC)


def seconds_of(time: str, layout: str) -> float | None:
    """Parse a time in UTC, or return None if it is not in this layout."""
    try:
        return datetime.strptime(time, layout).replace(tzinfo=UTC).timestamp()
    except ValueError:
        return None


def iso_time(time: datetime) -> str:
    return time.strftime(ISO_TIME)


def is_true(value: str | None) -> bool:
    return (value or "").lower() in ("true", "yes", "1", "locked")
