"""Cutting a segment into what an NMT model translates well: single sentences of moderate length, and nothing else."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from dragoman.pipeline.sentences.typed_markup import block_markup
from dragoman.text.choices import choice_syntax
from dragoman.text.measures import without_unit_symbols
from dragoman.text.placeholders import find_codes, find_placeholders, without_placeholders
from dragoman.text.sentences import sentence_starts
from dragoman.text.words import find_words, has_letters

# Models are trained on sentences, and leave out more and more of anything longer.
MAX_WORDS = 80
_MAX_CHARACTERS = 700

_EMOJI = r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\u200d\ufe0f]"
_LABEL = r"\(?(?:\d{1,3}|[a-z]|[ivx]{1,5}|[IVX]{2,5})\)|\[\d{1,3}\]|(?:\d{1,2}(?:\.\d{1,3})+\.?|\d{1,3}\.)(?=\s+\p{Lu})"
_OPENING = regex.compile(rf"(?:\s|{_EMOJI}|[•‣◦▪■□●○►▶→⇒☐☒✓✔¶†‡\p{{Co}}]|[-–—*#>=~_]+(?=\s))*(?:(?:{_LABEL})\s+)?")
_ENDING = regex.compile(rf"(?r)(?:\s|{_EMOJI}|[*†‡¶]|[._=-]{{4,}}|_{{3}})*")
_QUANTITY_OPENS = regex.compile(r"\d+\.\d+\s+(?:[VAWNKLJ]|[GMT]i?B|[GM]?Hz|[MG]W|Nm|Pa|MPa|Ah|EUR|USD|GBP|CHF)\b")
# Between the items of a menu, the forms of a plural, or columns that were lined up with the space bar.
_DIVIDER = regex.compile(r"\s?\|+\s?|(?<=\S)[ \u00a0]{4,}+(?=\P{Ll})")
_SIZE = regex.compile(r"[\d.,]+(?:x[\d.,]+)+")
# What follows a row of dots, a label's blank or a sentence's stop in brackets is no part of the sentence before it.
_APART = regex.compile(r"(?:(?<!\.)\.{4,}+|:\s?_{3,}+)\s*+(?=[\p{Lu}\d\p{Sc}])|\p{Ll}[.!?](?=\[[^\[\]]+\]\s*$)")
# Where to cut a sentence that is too long, the best place first.
_CUTS = [
    regex.compile(pattern)
    for pattern in (
        rf"{_EMOJI}\s+(?!{_EMOJI})|[;:]\s+|[；：]|\s[-–—]\s+",
        r",\s+(?=(?:and|but|or|which|while|because|so)\b)",
        r",\s+|[，、]",
        r"\s+",
    )
]


class Piece(NamedTuple):
    opening: str  # spaces, bullets, list numbers, emoji and syntax, which stay as they are
    text: str
    ending: str


def pieces_of(plain: str, language: str) -> list[Piece]:
    """Cut a text into pieces for a model. Together they are the whole text."""
    pieces: list[Piece] = []
    opening, position = "", 0
    dividers = _DIVIDER.finditer(without_placeholders(plain)) if _DIVIDER.search(plain) else ()
    boundaries = sorted([*choice_syntax(plain), *block_markup(plain), *(found.span() for found in dividers)])
    for start, end in [*boundaries, (len(plain), len(plain))]:
        if start >= position and plain[position:start].strip():
            first, *rest = _sentences(plain[position:start], language)
            pieces += first._replace(opening=opening + first.opening), *rest
            opening, position = "", start
        # Boundaries may overlap, as the bar does with what follows it in Java's {0,choice,0#none|1#one}.
        opening, position = opening + plain[position:end], max(position, end)
    last = pieces.pop() if pieces else Piece("", "", "")
    return [*pieces, last._replace(ending=last.ending + opening)]


def halves(plain: str, at_any_word: bool = False) -> list[Piece]:
    """Return the two sides of the best cut near the middle, or nothing where there is none."""
    cut = _middle_cut(plain, len(_CUTS) if at_any_word else len(_CUTS) - 1)
    return [_as_piece(plain[:cut]), _as_piece(plain[cut:])] if cut else []


def needs_translating(plain: str) -> bool:
    """Tell whether a text has more than numbers, measures, codes, addresses and lone letters."""
    prose = without_placeholders(plain)
    prose = without_unit_symbols(without_placeholders(prose, find_codes(prose)))
    words = (word.text for word in find_words(prose))
    return any((len(word) > 1 or word > "\u0e00") and has_letters(word) and not _SIZE.fullmatch(word) for word in words)


def _sentences(plain: str, language: str) -> list[Piece]:
    starts = sorted({*sentence_starts(plain, language), *(found.end() for found in _APART.finditer(plain))})
    sentences = [plain[start:end] for start, end in pairwise([0, *starts, len(plain)])]
    return [_as_piece(part) for sentence in sentences for part in _short_enough(sentence)]


def _as_piece(plain: str) -> Piece:
    opening = _OPENING.match(plain)
    start = opening.end() if opening and not _QUANTITY_OPENS.match(plain) else 0
    ending = _ENDING.match(plain, start)
    end = ending.start() if ending else len(plain)
    return Piece(plain[:start], plain[start:end], plain[end:])


def _short_enough(plain: str) -> Iterator[str]:
    too_long = len(plain) > _MAX_CHARACTERS or len(find_words(plain)) > MAX_WORDS
    cut = _middle_cut(plain, len(_CUTS)) if too_long else 0
    if too_long and not cut and needs_translating(plain):
        cut = len(plain) // 2
    if cut:
        yield from _short_enough(plain[:cut])
        yield from _short_enough(plain[cut:])
    else:
        yield plain


def _middle_cut(plain: str, kinds: int) -> int:
    kept = find_placeholders(plain)
    for pattern in _CUTS[:kinds]:
        cuts = [found.end() for found in pattern.finditer(plain) if 0.2 < found.end() / len(plain) < 0.8]
        for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(plain))):
            inside_number = plain[cut].isdigit() and plain[cut - 2 : cut - 1].isdigit()
            if not inside_number and not any(start < cut < end for start, end, _, _ in kept):
                return cut
    return 0
