"""Numbers that the other side says another way: in words, on another scale or clock, as a date, or in metric units."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import regex

from dragoman.quality.comparison import Side
from dragoman.quality.measures import in_metric, is_about, power_after
from dragoman.text.number_words import NumberWord, find_number_words, find_spelled
from dragoman.text.numbers import Number, NumberKind, find_numbers

_CLOCK = regex.compile(r"\d\s?(?:[ap]\.?\s?m\b|o['’]clock|uhr\b|uur\b|h\b|heures?\b|[点點时時시])|\d:\d\d", regex.I)
_TIME_FOLLOWS = regex.compile(r"\s?(?:[ap]\.?\s?m\b|uhr\b|uur\b)", regex.IGNORECASE)
_WORD_FOLLOWS = regex.compile(r"[\s.%-]{0,2}\p{L}")
_ON_THE_HOUR = regex.compile(r"(?<=\d\s?[:.h]\s?)00\b")
_MORNING = regex.compile(r"(?:[:.]\d\d)?\s?a\.?\s?m\b", regex.IGNORECASE)


@dataclass(frozen=True)
class UnmatchedNumbers:
    """One side's numbers that have no equal on the other."""

    side: Side
    numbers: list[Number]

    @cached_property
    def words(self) -> list[NumberWord]:
        return find_number_words(self.side.prose, self.side.language)

    def unexplained(self, other: "UnmatchedNumbers") -> tuple[list[Number], list[Number]]:
        """Return this side's numbers, and the other's, that the opposite side does not say in another way."""
        mine, theirs = self._not_in_digits(other), other._not_in_digits(self)
        # Any text has words that begin like a number, so with a stray number about, only a sure word will do.
        sure_here, sure_there = self._not_in_words(mine, other, 3), other._not_in_words(theirs, self, 3)
        if sure_here and sure_there:
            return sure_here, sure_there
        return self._not_in_words(sure_here, other, 0), other._not_in_words(sure_there, self, 0)

    def changed_word(self, other: "UnmatchedNumbers") -> tuple[NumberWord, NumberWord] | None:
        """Return a number in words that the other side lacks, and its own instead. "One" is mostly an article."""
        lost = self._only_here(other)
        gained = other._only_here(self) if lost else []
        return (lost[0], gained[0]) if lost and gained else None

    def _only_here(self, other: "UnmatchedNumbers") -> list[NumberWord]:
        if not (sure := [word for word in self.words if word.is_sure and 1 < word.value < 100]):
            return []
        known = {word.value for word in other.words} | {part for number in other.numbers for part in _parts(number)}
        return [word for word in sure if word.value not in known]

    def _not_in_digits(self, other: "UnmatchedNumbers") -> list[Number]:
        return [
            number
            for number in self.numbers
            if not self._is_rescaled(number, other)
            and not self._is_converted(number, other)
            and not _ON_THE_HOUR.match(self.side.prose, number.start)
            and self._parts_lacking(number, other)
        ]

    def _not_in_words(self, numbers: list[Number], other: "UnmatchedNumbers", least_doubtful: int) -> list[Number]:
        """Return the numbers that no word explains. An unsure word counts only from `least_doubtful` up."""
        if not numbers:
            return []
        spare = [word for word in other.words if (word.is_sure and word.value != 1) or word.value >= least_doubtful]
        for own in self.words:
            if own.value != 1 and (twin := next((w for w in spare if w.value == own.value), None)):
                spare.remove(twin)
        return [number for number in numbers if not self._is_in_words(number, other, spare)]

    def _is_in_words(self, number: Number, other: "UnmatchedNumbers", spare: list[NumberWord]) -> bool:
        there = other.side
        amounts = self._amounts(number)
        for word in spare:
            if (power := power_after(word.end, there)) and word.value * 10**power in amounts:
                return True
            if any(is_about(amount, Decimal(word.value)) for amount in in_metric(number, self.side)):
                return True
        if self._is_fraction(number):
            return False
        # The 1 of 'Article 2(1)' or '1.3' is no article.
        is_label = len(_parts(number)) == 2 or (
            number.value == 1 and not _WORD_FOLLOWS.match(self.side.prose, number.end)
        )
        if is_label and not _CLOCK.search(self.side.prose):
            spare = [word for word in spare if word.value != 1]
        power = power_after(number.end, self.side)
        if power and any(word.value in amounts for word in spare):
            return True
        for part in self._parts_lacking(number, other):
            values = self._readings(part, other)
            fitting = (word for word in spare if word.value in values and power_after(word.end, there) in (0, power))
            if taken := next(fitting, None):
                spare.remove(taken)
            elif not find_spelled(part, there.prose, there.language):
                return False
        return True

    def _parts_lacking(self, number: Number, other: "UnmatchedNumbers") -> list[int]:
        """Return the parts that the other side lacks. A date or a time may come apart: 4.3.2024 and 4 March 2024."""
        parts, power = _parts(number), power_after(number.end, self.side)
        there: set[int] = set()
        for found in other.numbers:
            powers = {power, power_after(found.end, other.side)}
            is_comparable = not self._is_fraction(number) and not other._is_fraction(found)
            is_shuffled = len(parts) == len(_parts(found)) > 1 and not self._is_same_date(number, found, other)
            is_other_time = self._is_morning_of(number, found) or other._is_morning_of(found, number)
            if is_comparable and not is_shuffled and not is_other_time and len(powers) == 1:
                there.update(_parts(found))
        return [part for part in parts if not (self._readings(part, other) & there or (len(parts) > 1 and part == 0))]

    def _readings(self, part: int, other: "UnmatchedNumbers") -> set[int]:
        """Return the values that may stand for a part: the other clock's hour, a short year, or a century."""
        readings = {part}
        if part <= 24 and (_CLOCK.search(self.side.prose) or _CLOCK.search(other.side.prose)):
            readings |= {part + 12, part - 12}
        short = {int(digits) for number in other.numbers for digits in regex.findall(r"(?<!\d)\d\d(?!\d)", number.text)}
        if 1800 <= part < 2100:
            readings |= short & {part % 100} | ({part // 100 + 1} if part % 10 == 0 else set())
        # The 1980s are the 80s, and in Chinese the 80s of the 20th century.
        years = (year for number in other.numbers for year in _parts(number) if 1800 <= year < 2100)
        return readings | {year for year in years if part == year % 100 or (not year % 10 and part == year // 100 + 1)}

    def _is_morning_of(self, number: Number, evening: Number) -> bool:
        """Tell whether the one is 5 a.m. and the other 17."""
        hour = _parts(number)[0]
        return 0 < hour < 12 and _parts(evening)[0] == hour + 12 and bool(_MORNING.match(self.side.prose, number.end))

    def _is_same_date(self, number: Number, found: Number, other: "UnmatchedNumbers") -> bool:
        """Tell whether two numbers are one date or time, reordered. A clause or a version keeps its order."""
        parts = _parts(number)
        if len(parts) == 2:
            return parts[1] == _parts(found)[1] and bool(_CLOCK.search(f"{self.side.prose} {other.side.prose}"))
        return len(parts) == 3 and min(parts) <= 12 and any(len(it.digits) >= 6 for it in (number, found))

    def _is_fraction(self, number: Number) -> bool:
        is_time = len(number.fraction) == 2 and number.value < 25 and _CLOCK.search(self.side.prose)
        return (
            number.kind is NumberKind.QUANTITY
            and bool(number.fraction)
            and not is_time
            and not _TIME_FOLLOWS.match(self.side.prose, number.end)
        )

    def _is_converted(self, number: Number, other: "UnmatchedNumbers") -> bool:
        return any(
            is_about(amount, metric.value)
            for found in other.numbers
            for imperial, side, metric in ((number, self.side, found), (found, other.side, number))
            for amount in in_metric(imperial, side)
            if not in_metric(metric, other.side if side is self.side else self.side)
        )

    def _is_rescaled(self, number: Number, other: "UnmatchedNumbers") -> bool:
        return any(self._amounts(number) & other._amounts(found) for found in other.numbers)

    def _amounts(self, number: Number) -> set[Decimal]:
        return self._all_amounts[number.start]

    @cached_property
    def _all_amounts(self) -> dict[int, set[Decimal]]:
        """Each number's possible values: alone, with the next one's scale (2 to 3 million), or in a sum (1万2500)."""
        numbers = find_numbers(self.side.prose, self.side.language)
        powers = [power_after(number.end, self.side) for number in numbers]
        sums: list[list[int]] = []
        for at, number in enumerate(numbers):
            if not (at and powers[at - 1] > powers[at] and number.start - numbers[at - 1].end <= 2):
                sums.append([])
            sums[-1].append(at)
        amounts: dict[int, set[Decimal]] = {}
        for terms in sums:
            total = sum((numbers[at].value.scaleb(powers[at]) for at in terms), Decimal())
            for at in terms:
                is_range = not powers[at] and at + 1 < len(numbers) and numbers[at + 1].start - numbers[at].end < 9
                shared = {numbers[at].value.scaleb(powers[at + 1])} if is_range else set()
                amounts[numbers[at].start] = set() if numbers[at].kind is NumberKind.CODE else {total, *shared}
        return amounts


def _parts(number: Number) -> list[int]:
    pieces = [number.whole] if number.grouped and not number.fraction else regex.findall(r"\d+", number.text)
    return [int(piece[:100]) for piece in pieces]
