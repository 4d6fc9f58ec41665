"""Where the layout, and not a stop, separates segments: columns, lists, headings and addresses."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from dragoman.text.abbreviations import Abbreviations
from dragoman.text.sentence_stops import LIST_LABEL, is_lower_case

_LONGEST_ITEM = 50  # a longer line may well have been wrapped
_SHORTEST_THAI = 30

_THAI_SPACE = regex.compile(r"(?<=[ก-ฮะ-ๅ็-์]) ++(?=[ก-ฮเ-ไ])")
_GAP = regex.compile(r"(?<!\s)\s*?[\t\n\r\v\f\u2028\u2029]\s*+")
_NEW_LINE = regex.compile(r"\r\n|[\n\r\v\f\u2028\u2029]")
_ITEM = regex.compile(rf"(?:{LIST_LABEL}|[•◦▪‣⁃*–—-])\s")
_FIRST_ITEM = regex.compile(r"\s*(?P<bullet>[•◦▪‣⁃]? ?\(?)(?P<count>[0-9]{1,3}|[a-z])(?P<mark>\.\)|[.)]) ")
_FIRST_WORD = regex.compile(r"\W{0,3}(\w{0,40})")
_FINISHED = regex.compile(r"(?r)\p{Sentence_Terminal}[\p{Pe}\p{Pf}\p{Pi}\"'\s]*+")
_UNFINISHED = regex.compile(r"(?r)[,&/\p{Pd}、，،]|\s\p{Ll}{1,3}")


def starts_after_gaps(sentence: str, known: Abbreviations) -> Iterator[int]:
    """Yield the offsets of the segments that tabs and line breaks set apart, in a text that no stop divides."""
    gaps = [gap for gap in _GAP.finditer(sentence) if gap.start() and gap.end() < len(sentence)]
    if not gaps:
        return
    is_prose = _FINISHED.match(sentence) is not None
    opening = _first_word(sentence.lstrip())
    for (start, _), (end, gap) in pairwise([(0, gaps[0]), *((gap.end(), gap) for gap in gaps)]):
        line, word = sentence[start : gap.start()], _first_word(sentence, end)
        new_lines = len(_NEW_LINE.findall(gap[0]))
        if not new_lines:
            separates = not (is_prose and is_lower_case(word) and " " in line and line[-1].isalpha())
        elif new_lines > 1 or (_ITEM.match(sentence, end) and (len(line) <= _LONGEST_ITEM or not line[-1].isalpha())):
            separates = True
        elif is_prose:
            separates = (
                not is_lower_case(word) if line.endswith((":", "：")) else len(word) > 1 and word in known.openers
            )
        else:
            is_item = len(line) <= _LONGEST_ITEM and not _UNFINISHED.match(line)
            separates = is_item and (is_lower_case(opening) or not is_lower_case(word))
        if separates:
            yield end


def list_item_starts(plain: str) -> Iterator[int]:
    """Yield the offsets of the later items of a list typed on one line: 1) Flour 2) Sugar."""
    # In prose, the next number is more often a reference: 1. This is subject to paragraph 2. The rest is not.
    if not (first := _FIRST_ITEM.match(plain)) or _FINISHED.match(plain):
        return
    count, position = first["count"], first.end()
    while True:
        count = str(int(count) + 1) if count.isdigit() else chr(ord(count) + 1)
        position = plain.find(f" {first['bullet']}{count}{first['mark']} ", position) + 1
        if not position:
            return
        yield position


def thai_sentence_starts(plain: str) -> Iterator[int]:
    """Yield the starts of Thai sentences. A space ends a sentence or a clause; only length tells them apart."""
    start = 0
    for space in _THAI_SPACE.finditer(plain):
        if space.start() - start >= _SHORTEST_THAI <= len(plain) - space.end():
            start = space.end()
            yield start


def _first_word(text: str, start: int = 0) -> str:
    found = _FIRST_WORD.match(text, start)
    return found[1] if found else ""
