"""Expressions that say the same with other digits, or with none: idioms, fractions, lengths of time and clock times."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import regex
from babel.units import format_unit

from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.measures import in_metric, is_about, power_after, unit_of
from dragoman.text.fractions import Amount, find_digit_fractions, find_word_fractions
from dragoman.text.number_words import NumberWord, find_number_words
from dragoman.text.numbers import Number, NumberKind, find_numbers
from dragoman.text.tagged import Text
from dragoman_models.languages import base_language, locale_of

_MOST_NUMBERS = 60  # each expression is tried against each; a text with more is a table, which keeps its digits
_HOURS, _DAYS = r"(?:h|hours?|hrs?|heures|horas|ore|uur|Stunden|Std\.?)", r"(?:[jdg]|days|jours|d[ií]as|giorni|Tage)"
_OUT_OF = r"\s?(?:[/x×]|sur|su|op)\s?"
# Each idiom in the forms with digits, and then in the words of several languages.
_IDIOMS = (
    (
        rf"24\s?{_HOURS}?(?:{_OUT_OF}|-)(?:7|24)(?:{_OUT_OF}365)?|7\s?{_DAYS}?{_OUT_OF}(?:7|24)"
        rf"|24[\s-]?(?:{_HOURS}\b|時間|小时|小時|시간)|7\s{_DAYS}\s(?:a|per|die|pro|par|por|alla)\b",
        r"rund[\s-]um[\s-]die[\s-]uhr|tag und nacht|jederzeit|durchgehend|round[\s-]the[\s-]clock|day and night"
        r"|at all times|any ?time|non-?stop|jour et nuit|à tout(?:e heure| moment)|en (?:permanence|continu)"
        r"|día y noche|a (?:todas horas|cualquier hora)|en (?:todo|cualquier) momento|ininterr[uo]|giorno e notte"
        r"|in (?:qualsiasi|ogni) momento|dia e noite|a qualquer (?:hora|momento)|dag en nacht|de klok rond|dygnet runt"
        r"|døgnet rundt|ympäri vuorokau|ympärivuorokau|całodob|całą dobę|nepřetržit|éjjel-nappal|круглосуточ"
        r"|круглые сутки|цілодобов|günün her saati"
        r"|全天候|全天|年中無休|연중무휴"
        r"|على مدار الساعة|מסביב לשעון",
    ),
    (
        r"50\s?[-/:–]\s?50",
        r"fifty[\s-]fifty|half[\s-]and[\s-]half|equally|evenly|halbe[\s-]halbe|hälft|zu gleichen teilen|moitié"
        r"|à parts égales|mitad|a medias|partes igua[il]|metà|parti uguali|meio a meio|пополам|поровну"
        r"|一半|对半|折半|半々",
    ),
    (
        r"1\s?:\s?1|1[\s-](?:on|to)[\s-]1",
        r"one[\s-](?:on|to)[\s-]one|einzel|persönlich|individu|tête-à-tête|particuli|индивидуальн|一对一|マンツーマン|個別",
    ),
    (
        r"100\s?(?:%|per\s?cent|prozent)",
        r"\b(?:completely|entirely|fully|totally|absolutely|völlig|vollständig|vollkommen|komplett|absolut|entièrement"
        r"|totale?mente?|complètement|absolument|completamente|volledig|полностью|абсолютно"
        r"|pure?s?|pur[oa]s?|rein(?:e[mnrs]?)?|zuivere?|чист\w{2,3})\b|完全|绝对|絶対|纯|純",
    ),
    (
        r"365\s(?:days|Tage|jours|d[ií]as|giorni|dagen)",
        r"all year|year[\s-]round|ganzjährig|ganze jahr|toute l['’]année|todo el año|tutto l['’]anno|todo o ano"
        r"|hele jaar|кругл\w+ год|全年|年中",
    ),
    (
        r"12(?::00)?\s(?:noon|midday|Uhr mittags)",
        r"\b(?:noon|midday|mittags?|midi|mediodía|mezzogiorno|meio-dia|полдень)\b|中午|正午",
    ),
    (
        r"12(?::00)?\s(?:midnight|Uhr nachts)",
        r"midnight|mitternacht|minuit|medianoche|mezzanotte|meia-noite|middernacht|полночь|午夜|真夜中",
    ),
    (
        r"(?:no\.|nr\.|number|nummer|\#|n[°º])\s?1",
        r"\b(?:leading|leader|führend|marktführer|líder|toonaangevend|ведущ|лидер)",
    ),
    (
        r"B2[BC]",
        r"(?:geschäfts|firmen|privat|end)kund|entreprises|professionnels|particuliers|empresas|aziend|zakelijk",
    ),
    (r"360(?:\s?°|[\s-]degree)", r"all[\s-]a?round|rundum|panoram|всесторон|全方位"),
    (r"3rd[\s-]part(?:y|ies)", r"dritt|fremd|tier[sc]|tercer|terz|terceir|derde|сторонн|サードパーティ|第三"),
    (r"4\s?[x×]\s?4|4WD", r"allrad|geländewag|tout-terrain|todoterreno|fuoristrada|полн\w+ привод|полноприв|внедорожн"),
    (r"covid[\s-]?19", r"covid(?!\p{Pd})|[ck]orona|ковид|коронавирус|新冠|コロナ|코로나|كورونا|קורונה"),
)
_IDIOM_FORMS = [
    regex.compile(rf"(?<![\d/:.,])(?:{digits})(?![/:.,]?\d)|{words}", regex.IGNORECASE) for digits, words in _IDIOMS
]
# Only what converts exactly. A month is not 30 days.
_DURATIONS = {
    "second": ("seconds", 1), "minute": ("seconds", 60), "hour": ("seconds", 3600), "day": ("seconds", 86_400),
    "week": ("seconds", 604_800), "month": ("months", 1), "year": ("months", 12),
}  # fmt: skip
_BEFORE_UNIT = r"\p{L}{0,2}?[\s'’-]?(?:(?:of\s)?an?\s|d['’]|de\s|[个個])?"
_AFTER_PART = regex.compile(r"\p{L}{1,2}\b|(?:\sof)?\san?\b")  # in "halbe Million" and "half a million"
_TIME = regex.compile(r"(?<![\d:.])([01]?\d|2[0-4])\s?[:.h]\s?(15|30|45)(?![:.]?\d)")
# Where "half six" is half an hour before six.
_HALF_BEFORE = set("af bg cs da de et fi hu id is lv nb nl nn no pl ru sk sl sv uk".split())
_BEFORE_THE_HOUR = regex.compile(r"(?i)\b(?:to|vor|voor|moins|menos|meno|para|i|på|vaille|za|без|fără)\b")


class _Expression(NamedTuple):
    start: int
    end: int
    meaning: Hashable
    digits: str  # as written; empty where it is in words
    unit: str = ""
    is_plain: bool = False  # a number or a time in digits; two of these are for the number check to judge
    number: Number | None = None
    in_metric: Sequence[float] = ()  # what a fraction of an inch or a pound may come to


def without_equivalents(comparison: Comparison) -> Comparison:
    """Blank out the expressions that mean the same on both sides and differ in their digits."""
    sides = comparison.source, comparison.target
    here, there = (list(_expressions(side)) for side in sides)
    blanks: list[tuple[_Expression, _Expression]] = []
    # What is said alike on both sides explains nothing else.
    for is_alike in (True, False):
        for one in list(here):
            for other in there:
                if _is_equivalent(one, other) and (one.digits == other.digits) == is_alike:
                    here.remove(one)
                    there.remove(other)
                    if not is_alike:
                        blanks.append((one, other))
                    break
    return _without(comparison, [one for one, _ in blanks], [other for _, other in blanks])


def without_idioms(comparison: Comparison) -> Comparison:
    """Blank out the idioms that both sides have, in whatever form."""
    sides = comparison.source, comparison.target
    in_source: list[_Expression] = []
    in_target: list[_Expression] = []
    for forms in _IDIOM_FORMS:
        here, there = ([_expression(side, *one.span(), forms) for one in forms.finditer(side.prose)] for side in sides)
        if here and there:
            in_source += here
            in_target += there
    return _without(comparison, in_source, in_target)


def duration_after(end: int, side: Side) -> str:
    """Return the English name of the unit of time that follows a number, if one does."""
    unit = _duration_words(side.language).match(side.prose, end)
    return (unit and unit.lastgroup) or ""


def _is_equivalent(one: _Expression, other: _Expression) -> bool:
    if one.is_plain and other.is_plain:
        return False
    for fraction, plain in ((one, other), (other, one)):
        if plain.number and any(is_about(each, plain.number.value) for each in fraction.in_metric):
            return True
    return one.meaning == other.meaning and (one.unit == other.unit or not (one.unit and other.unit))


def _expressions(side: Side) -> Iterator[_Expression]:
    prose = side.prose
    numbers = [each for each in find_numbers(prose, side.language) if each.kind is not NumberKind.CODE]
    words = find_number_words(prose, side.language)
    if len(numbers) + len(words) > _MOST_NUMBERS:
        return
    in_digits = [
        NumberWord(n.start, n.end, int(n.whole), True) for n in numbers if len(n.digits) < 5 and not n.fraction
    ]
    wholes = sorted([*words, *in_digits])
    in_words = find_word_fractions(prose, side.language, wholes)
    fractions = [*find_digit_fractions(prose), *in_words]
    if len(fractions) > _MOST_NUMBERS:
        return
    covered = {at for part in fractions for at in range(part.start, part.end)}
    numbers, words = [n for n in numbers if n.start not in covered], [w for w in words if w.start not in covered]
    for start, end, value in fractions:
        whole, decimals = f"{float(value):.4f}".split(".")
        number = Number(start, end, prose[start:end], NumberKind.QUANTITY, whole, decimals)
        ending = _AFTER_PART.match(prose, end)
        scale = 10 ** power_after(ending.end() if ending else end, side)
        fraction = _expression(
            side, start, end, round(value * scale, 2), is_in_words=Amount(start, end, value) in in_words
        )
        yield fraction._replace(unit=unit_of(number, side), in_metric=in_metric(number, side))
    for number in numbers:
        value, unit = Fraction(number.value) * 10 ** power_after(number.end, side), unit_of(number, side)
        plain = _expression(side, number.start, number.end, round(value / 100, 2) if unit == "%" else value)
        yield plain._replace(unit=unit, is_plain=True, number=number)
    amounts = fractions + [Amount(each.start, each.end, Fraction(each.value)) for each in numbers]
    amounts += [Amount(each.start, each.end, Fraction(each.value)) for each in words]
    for start, end, value in amounts:
        if duration := duration_after(end, side):
            kind, size = _DURATIONS[duration]
            yield _expression(side, start, end, (kind, value * size))
    for time in _TIME.finditer(prose):
        yield _expression(side, *time.span(), (int(time[1]) % 12, int(time[2])))._replace(is_plain=True)
    yield from _times_in_words(side, in_words, wholes)


def _times_in_words(side: Side, fractions: list[Amount], wholes: list[NumberWord]) -> Iterator[_Expression]:
    """Yield times such as half past five, halb sechs, cinq heures et demie and Viertel vor sechs."""
    for start, end, value in fractions:
        hour, part = divmod(value, 1)
        near = [each for each in wholes if 0 <= each.start - end < 9 or 0 <= start - each.end < 18]
        if (minutes := part * 60) not in (15, 30, 45):
            continue
        if hour:
            yield _expression(side, start, end, (hour % 12, minutes), is_in_words=True)
            continue
        for word in near:
            first, last = min(start, word.start), max(end, word.end)
            if minutes == 15 and _BEFORE_THE_HOUR.search(side.prose[first:last]):
                time = (word.value - 1) % 12, 45
            else:
                is_bare = word.start > end and (minutes == 30 or side.prose[end : word.start].isspace())
                names_next_hour = is_bare and base_language(side.language) in _HALF_BEFORE
                time = (word.value - 1 if names_next_hour else word.value) % 12, int(minutes)
            yield _expression(side, first, last, time, is_in_words=True)


@cache
def _duration_words(language: str) -> regex.Pattern[str]:
    """Return a pattern for the units of time after a number, each in a group with its English name."""
    groups = []
    for unit in _DURATIONS:
        written = (format_unit(n, f"duration-{unit}", "long", locale=locale_of(language)) for n in (1, 2, 5))
        forms = {regex.sub(r"^[\d\s个個]+|[\d\s]+$", "", each) for each in written}
        if unit == "minute":
            forms.add("min")
        groups.append(f"(?P<{unit}>{'|'.join(map(regex.escape, sorted(forms)))})")
    return regex.compile(f"{_BEFORE_UNIT}(?:{'|'.join(groups)})", regex.IGNORECASE)


def _expression(side: Side, start: int, end: int, meaning: Hashable, *, is_in_words: bool = False) -> _Expression:
    digits = "" if is_in_words else " ".join(regex.findall(r"\p{N}+", side.prose[start:end]))
    return _Expression(start, end, meaning, digits)


def _without(comparison: Comparison, in_source: list[_Expression], in_target: list[_Expression]) -> Comparison:
    source, target = _blanked(comparison.source, in_source), _blanked(comparison.target, in_target)
    return replace(comparison, source=source, target=target)


def _blanked(side: Side, expressions: list[_Expression]) -> Side:
    characters = list(side.prose)
    for start, end, *_ in expressions:
        characters[start:end] = "\ufffc" * (end - start)
    return Side(Text("".join(characters)), side.language) if expressions else side
