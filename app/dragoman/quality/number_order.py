"""Numbers that are all in the translation, but have changed places."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations

import regex

from dragoman.quality.comparison import Side
from dragoman.quality.expressions import duration_after
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.measures import unit_of
from dragoman.text.numbers import Number
from dragoman_messages.message import Message

_Partners = tuple[Number, Number]  # a number of the source, and the same in the target

_MOST_NUMBERS = 30  # each is tried against each; a text with more is a table
# What leads from a range's first number to its last. With "from", or a slash, languages differ in the order.
_RANGE = regex.compile(
    r"(?i)\s?\S{0,4}?\s?(?:[-–—~〜～x×至到]|から|에서|\b(?:to|through|and|bis|auf|und|à|au|et|al?|hasta|y|até|e|tot|en"
    r"|till?|och|og|do|až|la|și|до|по|и|إلى|עד)\b)\s?\p{Sc}?"
)
_IN_DATE = regex.compile(
    r"(?:19|20)\d\d(?![\d.,]?\d)|\d+[年月日년월일]|\d+([/-])\d+\1\d|(?<=\d[/-])\d+[/-]\d|(?<=\d[/-]\d+[/-])"
)


def changed_places(pairs: Sequence[_Partners], source: Side, target: Side) -> Iterator[Finding]:
    """Warn of two numbers if one has taken the other's unit, or if they are a range that now runs the other way.

    Any other change of order is a note, as a translation may well turn the sentence round.
    """
    digits = [number.digits for number, _ in pairs]
    # Of two equal numbers, it is not known which is which.
    pairs = sorted(pair for pair in pairs if digits.count(pair[0].digits) == 1) if len(pairs) <= _MOST_NUMBERS else []
    if len(pairs) < 2:
        return
    units = {pair: (_unit(pair[0], source), _unit(pair[1], target)) for pair in pairs}
    swapped = [
        (one, other)
        for one, other in permutations(pairs, 2)
        if (unit := units[one][0]) and units[other][1] == unit and unit not in (units[one][1], units[other][0])
    ]
    swapped += [
        (one, other)
        for one, other in pairwise(pairs)
        if _is_range(one[0], other[0], source) and _is_range(other[1], one[1], target)
        if not units[one][0] or units[one][0] == units[other][0] or units[one][0] != units[one][1]
    ]
    for first, second in dict.fromkeys(tuple(sorted(each)) for each in swapped):
        yield _finding("numbers.swapped", Severity.WARNING, first, second)
    loose = [pair for pair in pairs if not _is_settled(pair, units[pair], source, target)]
    turned = next((both for both in combinations(loose, 2) if both[0][1].start > both[1][1].start), None)
    if turned and not swapped:
        yield _finding("numbers.order", Severity.NOTE, *turned)


def _finding(code: str, severity: Severity, first: _Partners, second: _Partners) -> Finding:
    about = f"{first[0].text} and {second[0].text}"
    span = min(first[1].start, second[1].start), max(first[1].end, second[1].end)
    message = Message(code, first=first[0].text, second=second[0].text)
    return Finding.of(message, severity, span, (first[0].start, second[0].end), about)


def _is_settled(pair: _Partners, units: tuple[str, str], source: Side, target: Side) -> bool:
    """Tell whether a number may stand anywhere: it has kept its unit, or is a year or part of a date."""
    in_date = (_IN_DATE.match(side.prose, number.start) for number, side in zip(pair, (source, target), strict=True))
    return units[0] == units[1] != "" or any(in_date)


def _unit(number: Number, side: Side) -> str:
    return unit_of(number, side) or duration_after(number.end, side)


def _is_range(first: Number, last: Number, side: Side) -> bool:
    return first.end < last.start and _RANGE.fullmatch(side.prose[first.end : last.start]) is not None
