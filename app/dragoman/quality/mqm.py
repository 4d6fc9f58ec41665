"""A reviewer's marks, by the error types and severities of MQM Core (themqm.org)."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from dragoman_messages.errors import DragomanError

_TYPES = {
    "Accuracy": (
        "Mistranslation", "Omission", "Addition", "Untranslated", "Overtranslation", "Undertranslation",
        "Do not translate",
    ),
    "Terminology": ("Wrong term", "Inconsistent with terminology resource", "Inconsistent use of terminology"),
    "Linguistic conventions": (
        "Grammar", "Spelling", "Punctuation", "Unintelligible", "Character encoding", "Textual conventions",
    ),
    "Style": (
        "Awkward style", "Unidiomatic style", "Language register", "Inconsistent style", "Organization style",
        "Third-party style", "Inconsistent with external reference",
    ),
    "Locale conventions": (
        "Number format", "Currency format", "Measurement format", "Time format", "Date format", "Address format",
        "Telephone format", "Shortcut key",
    ),
    "Audience appropriateness": ("Culture-specific reference", "Offensive"),
    "Design and markup": ("Layout", "Markup tag", "Truncation/text expansion", "Missing text", "Link/cross-reference"),
}  # fmt: skip


class MqmSeverity(StrEnum):
    """MQM's severity levels, as against those of a check's findings."""

    NEUTRAL = "neutral"
    MINOR = "minor"
    MAJOR = "major"
    CRITICAL = "critical"

    @property
    def penalty(self) -> int:
        return {"neutral": 0, "minor": 1, "major": 5, "critical": 25}[self]


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    dimension: str

    @property
    def key(self) -> str:
        """The name as it is stored, and typed on the command line."""
        return "-".join(_words(self.name))

    def __str__(self) -> str:
        return self.name if self.name == self.dimension else f"{self.dimension}: {self.name}"


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.lower())


# A dimension is a category too, for an error that none of its types fits.
CATEGORIES = {
    category.key: category
    for dimension, names in _TYPES.items()
    for category in (Category(name, dimension) for name in (*names, dimension))
}


def categories_like(typed: str, translate: Callable[[str], str] = str) -> list[Category]:
    """Return the categories with a word that begins with each typed one. Own names go before dimensions'."""
    wanted = _words(typed)

    def fits(name: str) -> bool:
        return all(any(word.startswith(start) for word in _words(translate(name))) for start in wanted)

    found = [category for category in CATEGORIES.values() if fits(str(category))]
    return sorted(found, key=lambda each: (not each.key.startswith("-".join(wanted)), not fits(each.name)))


def find_category(typed: str) -> Category:
    """Return the category with this name, or with as much of it as tells it from the others."""
    if exact := CATEGORIES.get("-".join(_words(typed))):
        return exact
    found = categories_like(typed)
    if len(found) == 1:
        return found[0]
    keys = [category.key for category in found or CATEGORIES.values()]
    raise DragomanError("quality.mqm-ambiguous" if found else "quality.mqm-unknown", typed=typed, keys=keys)


@dataclass(frozen=True, slots=True)
class ErrorMark:
    """A reviewer's mark. It holds both plain texts as they were when it was made, so it outlasts their correction."""

    id: int
    category: Category
    severity: MqmSeverity
    note: str
    source: str
    target: str
    in_source: bool
    start: int
    end: int
    author: str
    created: float

    @property
    def text(self) -> str:
        return self.source if self.in_source else self.target

    @property
    def wording(self) -> str:
        return self.text[self.start : self.end]

    def span_in(self, plain: str) -> tuple[int, int] | None:
        """Return where the marked words stand in their side's text as it is now, or None if they have changed."""
        shift = _shift(self.text, plain, self.start, self.end)
        if shift is None or self.start + shift < 0 or plain[self.start + shift : self.end + shift] != self.wording:
            return None
        return self.start + shift, self.end + shift

    def is_changed_in(self, target: str) -> bool:
        """Tell whether somebody has dealt with the mark, as far as the text shows."""
        return self.target != target if self.in_source else self.span_in(target) is None


def _shift(then: str, now: str, start: int, end: int) -> int | None:
    """Return how far an edit has moved a stretch of text, or None if it has changed the stretch."""
    if then == now:
        return 0
    # After a merge or a split, one text holds the other whole.
    for part, whole, way in ((then, now, 1), (now, then, -1)):
        if part and part in whole and (found := re.search(rf"(?<!\w){re.escape(part)}(?!\w)", whole)):
            return found.start() * way
    from dragoman.memory.score import differences  # it is slow to load, and the window reads marks as it starts

    shift = 0
    for change in differences(then, now):
        if change.stored_end <= start:
            shift = change.query_end - change.stored_end
        elif change.stored_start < end:
            return None
    return shift
