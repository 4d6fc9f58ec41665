"""Putting a new source's numbers, dates and placeholders into a stored translation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dragoman.memory.dates import Date, find_dates, rewritten
from dragoman.memory.score import word_pattern
from dragoman.text.numbers import Number, NumberKind, find_numbers, written_in
from dragoman.text.placeholders import Placeholder, PlaceholderKind, find_codes, find_placeholders
from dragoman.text.tagged import Text
from dragoman_models.languages import base_language, locale_of

Value = Placeholder | Date | Number

_ENDING = re.compile(r"[-'’]?[a-zа-яèçıöü]|[을를이가은는과와로]|으로")
_COUNTED_NOUN = re.compile(r"\s[^\W\d]{3}")
# These fit any number, though their translations may not: a 3-year term, 3 file(s), 3 pc.
_INVARIABLE_NOUN = re.compile(r"-[^\W\d]|(?:\s\w+){1,2}\(\w+\)|\s?(?:pcs?|ea|h|hrs?|mins?|secs?|yrs?)\b")
_HALF_OF_DAY = re.compile(r"(?:[:.]\d\d)*\s?[ap]\.?m\b", re.IGNORECASE)
_WORDS_TO_CONVERSION = 4
_ELIDING = re.compile(r"(?<=\bde )|(?<=\bd['’])")


class Substituted(NamedTuple):
    source: Text
    target: Text
    agrees: bool  # no new number asks for another form of the word after it


def substitute(query: Text, source: Text, target: Text, source_language: str, target_language: str) -> Substituted:
    """Put the query's values into the stored source and target. One whose place in the target is in doubt stays."""
    new_values = _query_values(query, source_language)
    old_values = _values(source, source_language) if new_values else []
    successors = _successors(source.plain, old_values, query.plain, new_values)
    if all(new.text == old_values[at].text for at, new in successors.items()):
        return Substituted(source, target, True)
    places: defaultdict[str, list[int]] = defaultdict(list)
    for at, old in enumerate(old_values):
        places[old.text].append(at)
    target_values = _values(target, target_language)
    in_source: list[tuple[Value, str]] = []
    in_target: dict[int, tuple[Value, str]] = {}
    agrees = True
    added = _added_numbers(old_values, target_values)
    for same in places.values():
        old = old_values[same[0]]
        # In "2 of 2" for "1 of 2" nothing says which 2 of the target is to change.
        wanted = [successors.get(at, old_values[at]) for at in same]
        if (new := wanted[0]).text == old.text or any(other.text != new.text for other in wanted):
            continue
        edits = [(found, text) for found in target_values if (text := _instead(found, old, new, target_language))]
        if len(edits) != len(same) or any(found.start in in_target for found, _ in edits):
            continue
        if isinstance(old, Number) and (
            any(_is_converted(target.plain, found, added) for found, _ in edits)
            or (_is_noon(source.plain, old, new) and not _HALF_OF_DAY.match(target.plain, edits[0][0].end))
        ):
            continue
        in_source += [(old_values[at], new.text) for at in same]
        in_target |= {found.start: (found, text) for found, text in edits}
        if isinstance(old, Number) and isinstance(new, Number):
            # French 1er does not become 2er, and Russian 2 файла does not become 5 файла.
            inflected = any(_ENDING.match(target.plain, found.end) for found, _ in edits)
            counts = any(_COUNTED_NOUN.match(target.plain, found.end) for found, _ in edits)
            foreseen = _plural_changes(old, new, source_language) and not _INVARIABLE_NOUN.match(source.plain, old.end)
            unforeseen = _plural_changes(old, new, target_language) and not foreseen
            agrees &= not (inflected and not _ENDING.match(source.plain, old.end)) and not (counts and unforeseen)
        elif isinstance(old, Date) and base_language(target_language) in ("fr", "ca"):
            agrees &= not any(_elision_changes(target.plain, found, text) for found, text in edits)
    return Substituted(_replaced(source, in_source), _replaced(target, in_target.values()), agrees)


def _values(text: Text, language: str) -> list[Value]:
    values: list[Value] = []
    # A tag between two numbers keeps them apart.
    cuts = sorted({0, len(text.plain), *(tag.offset for tag in text.tags if not tag.is_paired)})
    for start, end in pairwise(cuts):
        plain = text.plain[start:end]
        found: list[Value] = [each for each in find_placeholders(plain) if each.kind is not PlaceholderKind.MARKUP]
        if re.search(r"\d", plain):
            found += *find_dates(plain, language), *find_codes(plain), *find_numbers(plain, language)
        taken = bytearray(len(plain))
        for value in found:
            if not any(taken[value.start : value.end]):
                taken[value.start : value.end] = b"\1" * (value.end - value.start)
                values.append(_moved(value, start))
    return sorted(values, key=lambda value: value.start)


_query_values = lru_cache(maxsize=1)(_values)  # a search fits several matches to one query


def _moved(value: Value, distance: int) -> Value:
    return value._replace(start=value.start + distance, end=value.end + distance) if distance else value


def _successors(source: str, old_values: list[Value], query: str, new_values: list[Value]) -> dict[int, Value]:
    """Map the index of each old value to the new one that stands between the same words."""
    if not old_values or not new_values:
        return {}
    (old_words, old_at), (new_words, new_at) = _outline(source, old_values), _outline(query, new_values)
    return {
        old_at[block.a + step]: new_values[new_at[block.b + step]]
        for block in Levenshtein.opcodes(old_words, new_words).as_matching_blocks()
        for step in range(block.size)
        if block.a + step in old_at
    }


def _outline(plain: str, values: list[Value]) -> tuple[list[str], dict[int, int]]:
    """Return the words with each value's sort in its place, and which value stands at which of these places."""
    words: list[str] = []
    places: dict[int, int] = {}
    position = 0
    for at, value in enumerate(values):
        words += word_pattern().findall(plain[position : value.start].casefold())
        places[len(words)] = at
        words.append(f"<{type(value).__name__}>")
        position = value.end
    return words + word_pattern().findall(plain[position:].casefold()), places


def _instead(found: Value, old: Value, new: Value, language: str) -> str | None:
    """Return what to write in place of a target's value, if it is the translation of the old one."""
    if isinstance(found, Date) and isinstance(old, Date) and isinstance(new, Date):
        return _date_instead(found, old, new, language)
    if isinstance(found, Number) and isinstance(old, Number) and isinstance(new, Number):
        if found.text == old.text:
            # The translator left 4.2 as it was, so it is a name and not a quantity.
            is_name = old.kind in (NumberKind.CODE, NumberKind.UNSURE) and new.kind is NumberKind.UNSURE
            return new.text if is_name else written_in(new, language)
        if (found.whole, found.fraction) == (old.whole, old.fraction) or (
            NumberKind.CODE in (old.kind, found.kind) and found.digits == old.digits and not found.text.isdecimal()
        ):
            return written_in(new, language)
    return new.text if found.text == old.text else None


def _date_instead(found: Date, old: Date, new: Date, language: str) -> str | None:
    meant = next((reading for reading in old.readings if reading in found.readings), None)
    if not meant:
        return None
    # The translation shows whether this source puts the day or the month first.
    order = [field.name for field in old.readings[meant]]
    alike = (reading for reading, fields in new.readings.items() if [field.name for field in fields] == order)
    wanted = next(alike, next(iter(new.readings)))
    return rewritten(found, meant, wanted, language) if list(map(bool, wanted)) == list(map(bool, meant)) else None


def _plural_changes(old: Number, new: Number, language: str) -> bool:
    form = locale_of(language).plural_form
    return NumberKind.CODE not in (old.kind, new.kind) and len(new.digits) < 20 and form(old.value) != form(new.value)


def _elision_changes(plain: str, old: Value, new: str) -> bool:
    """Tell whether the word before a new date would have to change, as in "de mars" and "d'avril"."""
    return bool(_ELIDING.match(plain, old.start)) and (old.text[0] in "ao") != (new[0] in "ao")


def _added_numbers(source: Sequence[Value], target: Sequence[Value]) -> list[Number]:
    """Return the numbers that only the target has, unless they may stand for some that only the source has."""
    known, numbers = ([each for each in values if isinstance(each, Number)] for values in (source, target))
    digits = {number.digits for number in known}
    return [each for each in numbers if each.digits not in digits] if digits <= {n.digits for n in numbers} else []


def _is_converted(plain: str, number: Value, added: Iterable[Number]) -> bool:
    """Tell whether a number stands beside its conversion. Half of "3 m (10 ft)" must not change alone."""
    gaps = (plain[min(number.end, other.end) : max(number.start, other.start)] for other in added)
    return any(len(gap.split()) <= _WORDS_TO_CONVERSION for gap in gaps)


def _is_noon(source: str, old: Number, new: Value) -> bool:
    """Tell whether an hour changes from or to twelve: 12 pm is 12 Uhr, but 3 pm is not 3 Uhr."""
    hours = {value.text.partition(".")[0] for value in (old, new)}
    return "12" in hours and source[old.start - 1 : old.start] != ":" and bool(_HALF_OF_DAY.match(source, old.end))


def _replaced(text: Text, edits: Iterable[tuple[Value, str]]) -> Text:
    for value, new in sorted(edits, key=lambda edit: -edit[0].start):
        text = text.replaced(value.start, value.end, new)
    return text
