"""The match score: the share of words that need no editing, less a point for each small difference."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate, compress
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from dragoman.memory.dates import month_numbers
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman.text.words import UNSPACED

CONTEXT_SCORE = 101
UNSUBSTITUTED_PENALTY = 5
DOUBTFUL_PENALTY = 20
CODES = 0xD7FF  # as many as one UTF-16 unit can tell apart
VALUE_CODE = 0x1FFF  # the codes below it are those of values, which all score as this one

# No word or value holds a plain space, which WordCoder relies on.
_VALUE = r"""
    \d+(?:[.,:/-]\d+|[\u00a0\u202f]\d{3}(?!\d))*
  | %(?:\d+\$|\(\w+\))?[-+\#.*\d]*(?:hh?|ll?|z)?[sdiufFgGeExXocpm@r] | %\d
  | \$?\{\{?[\w.:!,\#-]{0,60}\}\}? | \$[A-Za-z_]\w+
  | https?://[!\#-;=?-~]*[A-Za-z0-9/]
"""
_is_value = re.compile(_VALUE, re.VERBOSE).fullmatch
_SIGNS_OF_A_VARIABLE = frozenset("{%$[")
_ANY_VALUE = "0"


class Label(StrEnum):
    CONTEXT = "context"
    CASE = "case"
    PUNCTUATION = "punctuation"
    TAGS = "tags"
    SUBSTITUTED = "substituted"
    VALUES = "values differ"
    VARIANT = "variant"
    REVERSE = "reverse"
    CONFLICT = "conflict"
    PENALTY = "penalty"
    DOUBTFUL = "doubtful alignment"


@cache
def word_pattern() -> re.Pattern[str]:
    """Return the pattern of a value, a word, or a character of an unspaced script.

    The standard library finds them three times as fast as `regex`, which therefore only spells out the classes.
    """
    characters = "".join(map(chr, range(0x3400))) + "".join(map(chr, [*range(0xA000, 0xD800), *range(0xFB00, 0xFFFE)]))

    def ranges(members: str) -> str:
        return "".join(f"{run[0]}-{run[-1]}" for run in regex.findall(f"{members}+", characters, regex.VERSION1))

    letters, marks = ranges(rf"[[\p{{L}}\p{{M}}\d_\u00ad\u200c\u200d]--[{UNSPACED}]]"), ranges(r"\p{M}")
    return re.compile(rf"({_VALUE}|[{letters}]+|\w[{marks}]*)", re.VERBOSE)


def comparable(text: Text) -> str:
    """Return a text's words as the score compares them, with a space where a tag separates two."""
    return unicodedata.normalize("NFC", text.spaced() if text.tags else text.plain)


def checksum(plain: str) -> int:
    return zlib.crc32(plain.encode("utf-8", "replace"))


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """Return what counts of a word: not its case, nor which value it is."""
    return _ANY_VALUE if _is_value(word) else word.casefold().replace("\u0307", "").replace("\u00ad", "")


class WordCoder(dict[str, str]):
    """Gives each word a character, and remembers those of each stretch between two spaces.

    Words that score as equal share a code, and by chance so do some others. Two strings of codes are therefore never
    further apart than their texts.
    """

    def __init__(self, language: str) -> None:
        self._months = set(map(fold, month_numbers(language)))
        self._find_words = word_pattern().findall

    def __missing__(self, stretch: str) -> str:
        if len(self) > 400_000:
            self.clear()
        words = self._find_words(stretch)
        codes = self._code(stretch) if words == [stretch] else "".join(map(self.__getitem__, words))
        if len(stretch) < 60:
            self[stretch] = codes
        return codes

    def codes(self, plain: str) -> str:
        return "".join(map(self.__getitem__, plain.split(" "))) or self._code(plain.strip())

    def _code(self, word: str) -> str:
        folded = fold.__wrapped__(word)
        if folded == _ANY_VALUE or folded in self._months:
            return chr(checksum(word.casefold()) % VALUE_CODE)
        return chr(VALUE_CODE + 1 + checksum(folded) % (CODES - VALUE_CODE - 1))


class ComparableSource:
    """A source, taken apart to be compared."""

    __slots__ = ("folded", "gaps", "plain", "text", "words")

    def __init__(self, text: Text, language: str) -> None:
        self.text = text
        self.plain = comparable(text)
        pieces = word_pattern().split(self.plain)
        self.gaps = pieces[::2]
        self.words = pieces[1::2] or [self.plain.strip()]
        self.folded = list(map(fold, self.words))
        if not (months := month_numbers(language)).keys().isdisjoint(self.words):
            for at, word in enumerate(self.words):
                if word in months and any(near[0].isdecimal() for near in self.words[max(0, at - 2) : at + 3]):
                    self.folded[at] = _ANY_VALUE

    def cased(self) -> list[str]:
        return [folded if folded == _ANY_VALUE else word for word, folded in zip(self.words, self.folded, strict=True)]

    def values(self) -> list[str]:
        return list(compress(self.words, map(_ANY_VALUE.__eq__, self.folded)))

    def shape(self) -> object:
        """All that the score sees, but for the values."""
        tags = (*_tag_pattern(self.text), *_words_and_tags(self.text)) if self.text.tags else ()
        return *self.cased(), *self.gaps, tags

    def marks(self) -> str:
        return "".join("".join(self.gaps).split())


def compare(query: ComparableSource, stored: ComparableSource) -> tuple[int, list[Label]]:
    """Return the word score, and the small differences, each of which costs a point."""
    labels = []
    score = 100
    if query.plain != stored.plain:
        distance = Levenshtein.distance(query.folded, stored.folded)
        length = max(len(query.folded), len(stored.folded))
        score = 100 * (length - distance) // length
        if Levenshtein.distance(query.cased(), stored.cased()) > distance:
            labels.append(Label.CASE)
        same_punctuation = query.marks() == stored.marks() if distance else query.gaps == stored.gaps
        if not same_punctuation:
            labels.append(Label.PUNCTUATION)
        if not distance and query.values() != stored.values():
            labels.append(Label.SUBSTITUTED)
    if (query.text.tags or stored.text.tags) and (
        not tags_correspond(query.text, stored.text) or _variables_differ(query.text, stored.text)
    ):
        labels.append(Label.TAGS)
    return score, labels


def score_of(one: ComparableSource, other: ComparableSource) -> int:
    score, labels = compare(one, other)
    return max(0, score - len(labels))


def similarity(one: Text, other: Text, language: str) -> int:
    """Return the score between two sources, apart from any memory."""
    return score_of(ComparableSource(one, language), ComparableSource(other, language))


def tags_correspond(one: Text, other: Text) -> bool:
    """Tell whether the same sorts of tag stand at the same words.

    What they stand for is not compared: each tool has its own names, and the new document's tags are written.
    """
    if _tag_pattern(one) != _tag_pattern(other):
        return False
    if one.plain == other.plain:
        return [tag.offset for tag in one.tags] == [tag.offset for tag in other.tags]
    # With each tag as a word of its own, the best alignment must pair them all.
    first, second = (list(_words_and_tags(text)) for text in (one, other))
    plain_distance = Levenshtein.distance(*([word for word in words if word] for words in (first, second)))
    return Levenshtein.distance(first, second) <= plain_distance


def variable_of(tag: Tag) -> str:
    """Return what the tag stands for, where its label is the variable itself, such as {total} or %s."""
    return tag.label if tag.kind is TagKind.CONTENT and not _SIGNS_OF_A_VARIABLE.isdisjoint(tag.label) else ""


def _variables_differ(one: Text, other: Text) -> bool:
    """Tell whether two tags are different variables, which may need other words around them."""
    pairs = zip(map(variable_of, one.tags), map(variable_of, other.tags), strict=True)
    return any(first and second and first != second for first, second in pairs)


def _tag_pattern(text: Text) -> list[tuple[str, int]]:
    order: dict[int, int] = {}
    return [(tag.kind if tag.is_paired else "", order.setdefault(tag.number, len(order))) for tag in text.tags]


def _words_and_tags(text: Text) -> Iterator[str]:
    for part in text.parts():
        yield from map(fold, word_pattern().findall(part)) if isinstance(part, str) else [""]


class Difference(NamedTuple):
    """A stretch of the stored source, and what the query has instead. Either may be empty."""

    stored_start: int
    stored_end: int
    query_start: int
    query_end: int


def differences(stored: str, query: str) -> list[Difference]:
    """Compare two plain texts by words and punctuation, and return the stretches that differ."""
    one, other = (
        [piece for at, part in enumerate(word_pattern().split(plain)) for piece in ([part] if at % 2 else part)]
        for plain in (stored, query)
    )
    stored_at, query_at = ([0, *accumulate(map(len, pieces))] for pieces in (one, other))
    found: list[Difference] = []
    for edit in Levenshtein.opcodes(one, other):
        if edit.tag != "equal":
            new = Difference(
                stored_at[edit.src_start], stored_at[edit.src_end], query_at[edit.dest_start], query_at[edit.dest_end]
            )
            # Changed words with only a space between them read better as one change.
            if found and not stored[found[-1].stored_end : new.stored_start].strip():
                last = found.pop()
                new = new._replace(stored_start=last.stored_start, query_start=last.query_start)
            found.append(new)
    return found
