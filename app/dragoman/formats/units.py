"""What passes between a format and the rest of Dragoman."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dragoman.formats.places import NOWHERE, UnitPlace
from dragoman.text.tagged import Text


class Status(StrEnum):
    NEW = "new"
    DRAFT = "draft"
    CONFIRMED = "confirmed"
    REVIEWED = "reviewed"
    LOCKED = "locked"


class Origin(StrEnum):
    """Where a target's text came from."""

    NONE = ""
    FILE = "file"  # it came with a bilingual file
    PERSON = "person"
    MEMORY = "memory"
    REPEAT = "repeat"  # propagated from another segment with the same source
    REPAIR = "repair"  # a fuzzy match, adapted by a model
    NMT = "nmt"
    LLM = "llm"
    COPY = "copy"
    PSEUDO = "pseudo"

    @property
    def is_machine(self) -> bool:
        return self in (Origin.REPAIR, Origin.NMT, Origin.LLM, Origin.PSEUDO)


@dataclass(frozen=True, slots=True)
class Unit:
    """A paragraph, a cell, a string or a bilingual file's segment. Its tags are well nested and numbered from 1."""

    address: str  # unique in the document, and the same once it is translated
    source: Text
    key: str = ""  # the name that the file gives it, if any; context for memory matches
    divisible: frozenset[int] = frozenset()  # pairs that may be left out or repeated: bold, but not a link
    fixed: bool = False  # one segment, as it is
    target: Text | None = None  # only in a fixed unit; it may hold tags that the source lacks
    status: Status = Status.NEW
    unstated: bool = False  # the file does not say how finished the target is, so it counts as a draft
    origin: Origin = Origin.NONE
    match: int | None = None
    notes: tuple[str, ...] = ()
    max_length: int | None = None  # in characters
    outdated: str = ""  # the wording of a target that the file says is still to be translated
    place: UnitPlace = field(default=NOWHERE, compare=False)


class Remark(NamedTuple):
    """A comment that is meant for the client."""

    text: str
    author: str = ""
    created: float | None = None  # seconds since 1970


class SegmentText(NamedTuple):
    """A segment's two sides, without their tags."""

    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Translation:
    """A unit's target. The rest matters only to formats that can record it."""

    text: Text
    status: Status = Status.DRAFT
    origin: Origin = Origin.NONE
    match: int | None = None
    comments: tuple[Remark, ...] = ()
    author: str = ""  # who last changed or confirmed it; empty where no person has
    segments: tuple[SegmentText, ...] = ()  # what the text was joined from, if from several
