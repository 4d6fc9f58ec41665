"""Dates in a sentence, and writing another date in the same manner."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from typing import NamedTuple

from dragoman_models.languages import base_language, locale_of

_NUMERIC = re.compile(
    r"(?<![\d.,/-])(?:(\d{4}|\d\d?)(\. ?|[/-])(\d\d?)\2(\d{4}|\d\d?)|(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?))"
    r"(?![.,/-]?\d)"
)
_DAY = r"(?P<day>[0-3]?\d)(?P<ordinal>st|nd|rd|th|er)?"
_YEAR = r"(?:,?\s(?:del?\s)?(?P<year>\d{4}))"
_ANY_YEAR = 2000  # a leap year


class DatePart(NamedTuple):
    name: str  # year, month, day or ordinal
    start: int  # within the date
    end: int


class Date(NamedTuple):
    start: int
    end: int
    text: str
    # Each way of reading it, the language's usual one first: year, month and day (0 if not given), and where they are.
    readings: dict[tuple[int, int, int], list[DatePart]]


@cache
def _month_names(language: str) -> list[dict[int, str]]:
    months = locale_of(language).months
    return [
        {number: name.rstrip(".") for number, name in months[use][width].items()}
        for width in ("wide", "abbreviated")
        for use in ("format", "stand-alone")
    ]


@cache
def month_numbers(language: str) -> dict[str, int]:
    """Return the number of each month's names, as spelt or capitalised: in English, May is one and may is not."""
    return {
        spelling: number
        for names in _month_names(language)
        for number, name in names.items()
        if name.isalpha()
        for spelling in (name, name.title(), name.upper())
    }


def find_dates(plain: str, language: str) -> list[Date]:
    dates = [Date(*found.span(), found[0], dict(_readings(found, language))) for found in _NUMERIC.finditer(plain)]
    months = month_numbers(language)
    if not months.keys().isdisjoint(re.findall(r"[^\s\d.,()]+", plain)):
        for found in (found for pattern in _spelt_patterns(language) for found in pattern.finditer(plain)):
            parts = {name: text for name, text in found.groupdict().items() if text}
            value = int(parts.get("year", 0)), months[parts["month"]], int(parts.get("day", 0))
            if _exists(*value) and all(found.end() <= other.start or other.end <= found.start() for other in dates):
                dates.append(Date(*found.span(), found[0], {value: [_field(name, found, name) for name in parts]}))
    return sorted((found for found in dates if found.readings), key=lambda found: found.start)


def rewritten(model: Date, old: tuple[int, int, int], new: tuple[int, int, int], language: str) -> str:
    """Return the new date, written as `model` writes the old one."""
    values = dict(zip(("year", "month", "day"), new, strict=True))
    shown = {field: model.text[field.start : field.end] for field in model.readings[old]}
    numbers = [text for field, text in shown.items() if field.name in ("month", "day") and text.isdecimal()]
    all_wide = len(numbers) == 2 and all(len(text) == 2 for text in numbers) and model.text.isascii()
    width = 2 if all_wide or any(text.startswith("0") for text in numbers) else 1
    result = model.text
    for field, was in sorted(shown.items(), key=lambda item: -item[0].start):
        if field.name == "ordinal":
            now = "" if was == "er" else _ordinal(values["day"])
        elif field.name == "year":
            now = str(values["year"])[-len(was) :]
        elif was.isdecimal():
            now = f"{values[field.name]:0{width}}"
            if now == "1" and len(numbers) == 1 and base_language(language) == "fr":
                now = "1er"
        else:
            names = next(names for names in _month_names(language) if names[old[1]].lower() == was.lower())
            now = names[values["month"]]
            if was.isupper() or was.istitle():
                now = now.upper() if was.isupper() else now.title()
        result = result[: field.start] + now + result[field.end :]
    return result


@cache
def _spelt_patterns(language: str) -> list[re.Pattern[str]]:
    month = f"(?P<month>{'|'.join(month_numbers(language))})"
    forms = rf"{_DAY}\.?\s(?:(?:of|de)\s)?{month}(?:\.?{_YEAR})?", rf"{month}\.?\s{_DAY}{_YEAR}?", rf"{month}\.?{_YEAR}"
    return [re.compile(rf"(?<!\w){form}(?![.,:]\d|\w)") for form in forms]


def _readings(found: re.Match[str], language: str) -> Iterator[tuple[tuple[int, int, int], list[DatePart]]]:
    groups = (5, 6, 7) if found[5] else (1, 3, 4)
    first, last = found[groups[0]], found[groups[2]]
    if len(first) == 4:
        orders = [("year", "month", "day")]
    # With dots and a short year it is as likely a version or a clause.
    elif len(last) == 4 or (len(last) == 2 and (found[2] == "/" or len(found[0]) == 8)):
        orders = [("day", "month", "year"), ("month", "day", "year")]
        if "." in found[2]:
            orders.pop()
        elif locale_of(language).date_formats["short"].pattern.startswith("M"):
            orders.reverse()
    else:
        return
    seen = set()
    for order in orders:
        parts = {name: int(found[group]) for name, group in zip(order, groups, strict=True)}
        value = parts["year"] + (_ANY_YEAR if parts["year"] < 100 else 0), parts["month"], parts["day"]
        if all(value) and _exists(*value) and value not in seen:
            seen.add(value)
            yield value, [_field(name, found, group) for name, group in zip(order, groups, strict=True)]


def _field(name: str, found: re.Match[str], group: str | int) -> DatePart:
    return DatePart(name, found.start(group) - found.start(), found.end(group) - found.start())


def _exists(year: int, month: int, day: int) -> bool:
    with suppress(ValueError):
        return bool(date(year or _ANY_YEAR, month, day or 1))
    return False


def _ordinal(day: int) -> str:
    return "th" if day // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
