"""Whether a translation has its source's numbers, however it writes them."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, pairwise, permutations

import regex

from dragoman.quality.comparison import Comparison, Side, reading_entities
from dragoman.quality.expressions import duration_after, without_equivalents, without_idioms
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.measures import has_lost_its_minus, in_metric, lacks_scale, power_after, unit_of
from dragoman.quality.reworded_numbers import UnmatchedNumbers
from dragoman.text.fractions import VULGAR, find_digit_fractions
from dragoman.text.numbers import Number, NumberKind, find_numbers, written_in
from dragoman_messages.message import Message

_Partners = tuple[Number, Number]  # a number of the source, and the same in the target

_MOST_ORDERED = 30  # each is tried against each; a text with more is a table
# What leads from a range's first number to its last. With "from", or a slash, languages differ in the order.
_RANGE = regex.compile(
    r"(?i)\s?\S{0,4}?\s?(?:[-–—~〜～x×至到]|から|에서|\b(?:to|through|and|bis|auf|und|à|au|et|al?|hasta|y|até|e|tot|en"
    r"|till?|och|og|do|až|la|și|до|по|и|إلى|עד)\b)\s?\p{Sc}?"
)
_IN_DATE = regex.compile(
    r"(?:19|20)\d\d(?![\d.,]?\d)|\d+[年月日년월일]|\d+([/-])\d+\1\d|(?<=\d[/-])\d+[/-]\d|(?<=\d[/-]\d+[/-])"
)
_OTHER_DIGIT = regex.compile(r"[^\D0-9]")
_MOST_TRIED = 50
_MOST_REWORDED = 30  # each is tried against each; with more than this astray, the segment is wrong anyway


@dataclass
class NumberMatching:
    pairs: list[tuple[Number, Number]]  # the same digits, whether or not the separators are right
    missing: list[Number]
    added: list[Number]


def match_numbers(comparison: Comparison) -> NumberMatching:
    """Pair the source's numbers with the target's, the surest pairs first."""
    source, target = comparison.source, comparison.target
    wanted = find_numbers(source.prose, source.language, comparison.clause_numbers)
    matching = NumberMatching([], wanted, find_numbers(target.prose, target.language))

    def is_right(number: Number, found: Number) -> bool:
        return is_kept(number, found, target.language)

    # Equal numbers with different units, as in 5 mg in 5 ml, may change places.
    rounds: list[tuple[Callable[[Number, Side], Hashable], Callable[[Number, Number], bool]]] = [
        (lambda number, side: (number.digits.strip("0"), unit_of(number, side)), is_right),
        (lambda number, _: number.digits.strip("0"), is_right),
        (lambda number, _: number.digits, lambda *_: True),
    ]
    for key, test in rounds:
        if not matching.missing or not matching.added:
            break
        alike: dict[Hashable, deque[Number]] = defaultdict(deque)
        for found in matching.added:
            alike[key(found, target)].append(found)
        for number in matching.missing:
            others = alike[key(number, source)]
            fitting = (
                other
                for other in islice(others, _MOST_TRIED)
                if test(number, other) and _same_scale(number, source, other, target)
            )
            if partner := next(fitting, None):
                others.remove(partner)
                matching.pairs.append((number, partner))
        taken_here, taken_there = ({pair[side] for pair in matching.pairs} for side in (0, 1))
        matching.missing = [number for number in matching.missing if number not in taken_here]
        matching.added = [found for found in matching.added if found not in taken_there]
    return matching


def is_kept(source: Number, target: Number, target_language: str) -> bool:
    """Tell whether a reader of the target language reads the source's number."""
    if source.kind is NumberKind.CODE:
        return source.text == target.text
    if source.kind is NumberKind.UNSURE and source.text == target.text:
        return True
    if target.kind is NumberKind.CODE:
        return written_in(source, target_language) == target.text
    return source.value == target.value and not target.foreign


@reading_entities
def check_numbers(comparison: Comparison) -> Iterator[Finding]:
    matching = match_numbers(comparison)
    if matching.missing or matching.added or VULGAR.search(comparison.source.prose):
        comparison = without_equivalents(comparison)
        matching = match_numbers(comparison)
        # An idiom is a loose excuse, which does not hold where the translation has a stray number.
        plainer = without_idioms(comparison)
        if not (without := match_numbers(plainer)).added:
            comparison, matching = plainer, without
    source, target = comparison.source, comparison.target
    for sign in {each[0]: each for each in VULGAR.finditer(source.prose)}.values():
        if sign[0] not in target.prose:
            # Without another fraction in its place, it may be there in words that we do not know.
            severity = Severity.ERROR if find_digit_fractions(target.prose) else Severity.WARNING
            yield Finding.of(Message("numbers.missing", number=sign[0]), severity, None, sign.span(), sign[0])
    sound = []
    for number, found in matching.pairs:
        if fault := _fault_of_pair(number, source, found, target):
            yield replace(fault, target_span=found[:2], source_span=number[:2])
        else:
            sound.append((number, found))
    yield from _changed_places(sound, source, target)
    here, there = UnmatchedNumbers(source, matching.missing), UnmatchedNumbers(target, matching.added)
    missing, added = matching.missing, matching.added
    if 0 < len(missing) + len(added) <= _MOST_REWORDED:
        missing, added = here.unexplained(there)
    kept = {number.digits for number, _ in matching.pairs}
    for number in missing:
        # A translator may well say once what the source says twice, or drop the miles given beside the kilometres.
        is_excused = not added and (number.digits in kept or (bool(kept) and bool(in_metric(number, source))))
        severity = Severity.WARNING if is_excused else Severity.ERROR
        instead = added[0][:2] if len(missing) == len(added) == 1 else None
        is_slip = instead and _measure_the_same(number, source, added[0], target)
        right = _in_place_of(added[0], number, target.language) if is_slip else ""
        message = Message("numbers.missing", number=number.text)
        yield Finding.of(message, severity, instead, number[:2], number.text, right)
    for number in added:
        yield Finding.of(Message("numbers.added", number=number.text), Severity.WARNING, number[:2], about=number.text)
    if not missing and not added and (changed := here.changed_word(there)):
        said, written = (
            side.prose[word.start : word.end] for side, word in zip((source, target), changed, strict=True)
        )
        message, about = Message("numbers.word", said=said, written=written), f"{said} {written}"
        yield Finding.of(message, Severity.WARNING, changed[1][:2], changed[0][:2], about)


def _fault_of_pair(number: Number, source: Side, found: Number, target: Side) -> Finding | None:
    """Return what is wrong with a number that the translation has with the same digits, if anything is."""
    text = number.text
    if not is_kept(number, found, target.language):
        right, suggestion = written_in(number, target.language), _in_place_of(found, number, target.language)
        if number.kind is NumberKind.CODE:
            return Finding.of(Message("numbers.code", number=text), Severity.WARNING, about=text, suggestion=suggestion)
        if found.kind is NumberKind.CODE or found.foreign:
            message = Message("numbers.format", number=text, right=right)
            return Finding.of(message, Severity.WARNING, about=text, suggestion=suggestion)
        message = Message("numbers.value", number=text, right=right, found=found.text)
        return Finding.of(message, Severity.ERROR, about=f"{text} {found.text}", suggestion=suggestion)
    if lacks_scale(number, source, target):
        return Finding.of(Message("numbers.scale-lost", number=text), Severity.ERROR, about=text)
    if lacks_scale(found, target, source):
        return Finding.of(Message("numbers.scale-added", number=found.text), Severity.ERROR, about=found.text)
    if has_lost_its_minus(number, source, found, target):
        return Finding.of(Message("numbers.minus", number=text), Severity.ERROR, about=text)
    if (unit := unit_of(number, source)) and (other := unit_of(found, target)) and unit != other:
        # An m may be millions.
        severity = Severity.WARNING if "m" in (unit, other) else Severity.ERROR
        message = Message("numbers.unit", number=text, unit=unit, other=other)
        return Finding.of(message, severity, about=f"{text} {unit} {other}")
    return None


def _in_place_of(found: Number, number: Number, language: str) -> str:
    """Return what to write for the source's number, unless it can be read in two ways or the digits are not 0 to 9."""
    right = written_in(number, language)
    is_sure = number.kind is not NumberKind.UNSURE and not _OTHER_DIGIT.search(found.text + right)
    return right if is_sure and right != found.text else ""


def _measure_the_same(number: Number, source: Side, found: Number, target: Side) -> bool:
    """Tell whether two numbers have one unit and scale. Otherwise one may be the other converted, or a time of day."""
    is_on_scale = power_after(number.end, source) == power_after(found.end, target)
    return is_on_scale and _unit(number, source) == _unit(found, target) != ""


def _same_scale(number: Number, side: Side, found: Number, other: Side) -> bool:
    """Tell whether two numbers may be on one scale. An unknown scale word, or an m for metres, raises no alarm."""
    powers = {power_after(number.end, side), power_after(found.end, other)}
    return len(powers) == 1 or (0 in powers and not powers & {4, 8})


def _changed_places(pairs: Sequence[_Partners], source: Side, target: Side) -> Iterator[Finding]:
    """Warn of two numbers if one has taken the other's unit, or if they are a range that now runs the other way.

    Any other change of order is a note, as a translation may well turn the sentence round.
    """
    digits = [number.digits for number, _ in pairs]
    # Of two equal numbers, it is not known which is which.
    pairs = sorted(pair for pair in pairs if digits.count(pair[0].digits) == 1) if len(pairs) <= _MOST_ORDERED else []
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
        yield _order_finding("numbers.swapped", Severity.WARNING, first, second)
    loose = [pair for pair in pairs if not _is_settled(pair, units[pair], source, target)]
    turned = next((both for both in combinations(loose, 2) if both[0][1].start > both[1][1].start), None)
    if turned and not swapped:
        yield _order_finding("numbers.order", Severity.NOTE, *turned)


def _order_finding(code: str, severity: Severity, first: _Partners, second: _Partners) -> Finding:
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
