"""A source and its translation, as the checks see them."""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Protocol

import regex

from dragoman.quality.findings import Finding
from dragoman.text.note_marks import is_raised, note_mark_offsets
from dragoman.text.placeholders import Placeholder, find_placeholders, without_placeholders
from dragoman.text.stretches import spliced
from dragoman.text.tagged import TagKind, Text
from dragoman.text.words import Word, find_words

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.quality.patterns import Pattern

# Read as characters, &lt; and &gt; would make tags of what only looks like them.
_ENTITY = regex.compile(r"&(?![lg]t;)(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_PLURAL_FORM = re.compile(r"(?:\[\d\]|[._](?:zero|one|two|few|many|other))$")  # in PO and in JSON


def is_plural_form(key: str) -> bool:
    """Tell whether a segment's key names one of a message's plural forms."""
    return _PLURAL_FORM.search(key) is not None


class FindsMisspellings(Protocol):
    def misspelt(self, plain: str, source: str = "") -> list[Word]: ...


@dataclass(frozen=True)
class Side:
    """A source or a target, with what the checks read from it.

    A check of wording reads `prose`, or `located_words` to point at a word. Both leave out variables and addresses.
    """

    text: Text
    language: str
    inserted: Sequence[int] = ()  # the offsets of characters that only stand for tags

    @cached_property
    def placeholders(self) -> list[Placeholder]:
        return find_placeholders(self.text.plain)

    @cached_property
    def prose(self) -> str:
        """The plain text with its placeholders and raised note marks blanked out, so that offsets still hold."""
        prose = without_placeholders(self.text.plain, self.placeholders)
        if any(map(is_raised, self.text.tags)) and (marks := note_mark_offsets(self.text)):
            return "".join("\ufffc" if at in marks else character for at, character in enumerate(prose))
        return prose

    @cached_property
    def located_words(self) -> list[Word]:
        return find_words(self.prose)

    @cached_property
    def words(self) -> list[str]:
        return [word.text for word in self.located_words]

    @property
    def length(self) -> int:
        return len(self.text.plain) - len(self.inserted)

    def with_tag_characters(self) -> "Side":
        """Return the side with a character for each break and content tag, so that 5<br/>10 does not read as 510."""
        plain, characters = self.text.plain, []
        tags, inserted = [], list[int]()
        for tag in self.text.tags:
            tags.append(tag.at(tag.offset + len(inserted)))
            before, after = plain[tag.offset - 1 : tag.offset], plain[tag.offset : tag.offset + 1]
            # A bookmark may lie within a word, but a footnote mark parts two spaces or two numbers.
            parts = tag.kind is TagKind.ANCHOR and not (before.isalpha() and after.islower())
            if parts or tag.kind in (TagKind.BREAK, TagKind.CONTENT):
                characters.append((tag.offset, tag.offset, "\n" if tag.kind is TagKind.BREAK else "\ufffc"))
                inserted.append(tags[-1].offset)
        if not inserted:
            return self
        return Side(Text(spliced(plain, characters), tuple(tags)), self.language, inserted)

    def original_span(self, span: tuple[int, int] | None) -> tuple[int, int] | None:
        """Return a span as it is in the text without the characters that stand for tags."""
        return span and (span[0] - bisect_left(self.inserted, span[0]), span[1] - bisect_left(self.inserted, span[1]))


@dataclass(frozen=True)
class Comparison:
    """A source and its translation, with what the job says about them. Each check is given one."""

    source: Side
    target: Side
    max_length: int | None = None
    clause_numbers: Collection[str] = ()  # the document's, where it is known
    terminology: "Terminology | None" = None
    formality: str = ""  # formal or informal, where the brief says
    patterns: Sequence["Pattern"] = ()
    speller: FindsMisspellings | None = None
    key: str = ""  # the file's name for the segment

    @classmethod
    def of_strings(cls, source: str, target: str, source_language: str, target_language: str) -> "Comparison":
        return cls(Side(Text(source), source_language), Side(Text(target), target_language))


def reading_entities(check: Callable[[Comparison], Iterable[Finding]]) -> Callable[[Comparison], Iterator[Finding]]:
    """Make a check see each entity as its character. Its findings still point into the text as it is written."""

    @wraps(check)
    def run(comparison: Comparison) -> Iterator[Finding]:
        if "&" not in comparison.source.text.plain and "&" not in comparison.target.text.plain:
            yield from check(comparison)
            return
        source, target = _DecodedSide(comparison.source), _DecodedSide(comparison.target)
        for found in check(replace(comparison, source=source.side, target=target.side)):
            spans = source.as_written(found.source_span), target.as_written(found.target_span)
            # A suggestion has an entity's character, which must not take the entity's place in the file.
            has_entity = spans[1] and _ENTITY.search(comparison.target.text.plain, *spans[1])
            suggestion = "" if has_entity else found.suggestion
            yield replace(found, source_span=spans[0], target_span=spans[1], suggestion=suggestion)

    return run


class _DecodedSide:
    """One side with its entities read, and the way back to its offsets."""

    def __init__(self, side: Side) -> None:
        self._places: list[int] = []  # of the characters that were entities
        self._saved = [0]  # by how much the text has shrunk after so many of them
        edits = []
        for entity in _ENTITY.finditer(side.text.plain):
            if len(character := html.unescape(entity[0])) == 1:
                edits.append((*entity.span(), character))
                self._places.append(entity.start() - self._saved[-1])
                self._saved.append(self._saved[-1] + len(entity[0]) - 1)
        starts = [start for start, _, _ in edits]
        tags = (tag.at(max(tag.offset - self._saved[bisect_left(starts, tag.offset)], 0)) for tag in side.text.tags)
        self.side = Side(Text(spliced(side.text.plain, edits), tuple(tags)), side.language) if starts else side

    def as_written(self, span: tuple[int, int] | None) -> tuple[int, int] | None:
        if span is None:
            return None
        start, end = (at + self._saved[bisect_left(self._places, at)] for at in span)
        return start, end
