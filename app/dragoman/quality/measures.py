"""What stands beside a number: its sign, its scale word, and its unit or currency."""

from decimal import Decimal

import regex

from dragoman.quality.comparison import Side
from dragoman.text.numbers import Number
from dragoman_models.languages import base_language

# Powers of ten, by how the word for them begins. The first that fits counts.
_SCALES = {
    12: r"tril+[ihjy]|tri?n\b|兆|조|万亿|萬億|трлн|три?лл?[иь]|تريل|טריליון",
    9: r"bill?i|bill[oó]n|bilh|bilj|mil+[ijy]*[aá]r|mil\smil+[ho]|mrd|mds?\b|mld|mia\b|bn\b|b\b"
    r"|млрд|м[иі]лл?[иь]?[ая]рд|مليار|بليون|ملايير|מיליארד|十[亿億憶]",
    8: r"[亿億憶억]",
    7: r"千[万萬]|천만|crore",
    6: r"mil+[ih]?[jy]?[oóõãu]|mill?\.\s?(?=\p{Ll}|\p{Sc}|Kč|\p{Lu}{3})|mio|mln|mn\b|m\b"
    r"|млн|м[иі]лл?[иь]?й?он|مليون|ملاي|מיליון|百[万萬]|백만",
    5: r"lakh",
    4: r"[万萬만]",
    3: r"thousand|tausend|tsd\b|mil(?:le|a)?\b|mii\b|k\b|тыс|тис|[أآا]لا?ف|אלף|אלפי|[千천]",
}
_SCALE = regex.compile(
    rf"\s?-?(?:de\s|[多余餘])?(?:{'|'.join(f'(?P<e{power}>{words})' for power, words in _SCALES.items())})",
    regex.IGNORECASE,
)
# Where a billion is a million millions.
_LONG_SCALE = {"cs", "da", "de", "es", "fi", "fr", "hu", "it", "nb", "nl", "no", "pl", "sk", "sv"}
# Languages whose words for a million and more are all above.
_SCALES_KNOWN = _LONG_SCALE | {"ar", "en", "he", "ja", "ko", "pt", "ro", "ru", "tr", "uk", "zh"}
_ANY_SCALE = regex.compile(
    rf"(?<![a-z])(?:{'|'.join(words for power, words in _SCALES.items() if power > 3)})|\d\s?m", regex.I
)

_RANGE = r"(?:\s?(?:[-–]|to|and|or|bis|à)\s?[\d.,]+)?"
# What one of each comes to in the metric units that a translator may choose.
_IMPERIAL = {
    r"f(?:ee|oo)?t\b|['′](?!\p{L})": (0.3048, 30.48),
    r"inch|in\.|[\"″](?!\p{L})": (2.54, 25.4),
    r"y(?:ar)?ds?\b": (0.9144,),
    r"mi(?:les?)?\b|mph": (1.609, 1609),
    r"acres?\b": (0.4047, 4047),
    r"square|sq\b": (0.0929, 2.59),
    r"pounds?\b|lbs?\b": (0.4536, 453.6),
    r"stone\b": (6.35,),
    r"ounces?\b|(?:fl\.?\s?)?oz\b": (28.35,),
    r"gal(?:lons?)?\b": (3.785, 4.546),
    r"psi\b": (0.06895, 6.895),
}
_IMPERIAL_UNIT = regex.compile(rf"{_RANGE}[\s-]?(?:{'|'.join(f'({unit})' for unit in _IMPERIAL)})")
_DEGREES = regex.compile(rf"{_RANGE}[\s-]?(?:degree|[°º]\s?F|F\b|Fahrenheit)")
_UNIT = regex.compile(
    r"[\s-]?(?P<unit>[%‰]|[°º]\s?[CF]|[kmµμcn]?[gm]|[mcdµμ]?[lL]|[kmMG]?(?:V|W|Wh|Ah|Hz|Pa)|m[As]|[kKMGT]B|m?bar"
    r"|mph|miles|feet|ft|lbs?|oz|psi)(?![\w'’-]|\s?\p{Sc})"
)
_SAME_UNIT = {"KB": "kB", "feet": "ft", "lbs": "lb"}
_CURRENCY_BEFORE = regex.compile(r"(?<=(?P<sign>[$€£¥₹])\s?)")
_CURRENCY_AFTER = regex.compile(r"(?:\s?\p{L}{1,10}\.?)??\s?(?P<sign>[$€£¥₹])(?!\s?\d)")
_MINUS = regex.compile(r"(?<=(?:[^\d\s%\p{Sc}]\s|[(:=\p{Han}\p{Hiragana}])[-−–]\p{Sc}?|^−)")
_BELOW_NOUGHT = regex.compile(
    r"minus|moins|menos|meno\b|negati|négati|below|unter|sous|bajo|sotto|onder|минус|мінус|ниже|零下|氷点下|マイナス|[负負▲△]"
    r"|영하|تحت|سالب|מינוס",
    regex.IGNORECASE,
)
_DASH_BEFORE = regex.compile(r"(?<=[-−–‑－]\s?\p{Sc}?\u200e?)")


def power_after(end: int, side: Side) -> int:
    """Return the power of ten of the word after a number: 6 for million, 4 for 万."""
    if not (scale := _SCALE.match(side.prose, end)):
        return 0
    word = scale[0].lower()
    is_long = base_language(side.language) in _LONG_SCALE or (base_language(side.language) == "pt" and "bili" in word)
    return 12 if is_long and "bil" in word else int((scale.lastgroup or "")[1:])


def lacks_scale(number: Number, side: Side, other: Side) -> bool:
    """Tell whether a word puts the number in millions or more, and the other side has no such word at all."""
    scale = _SCALE.match(side.prose, number.end)
    is_large = scale is not None and len(scale[0].strip()) > 2 and power_after(number.end, side) >= 6
    return is_large and base_language(other.language) in _SCALES_KNOWN and not _ANY_SCALE.search(other.prose)


def unit_of(number: Number, side: Side) -> str:
    """Return a number's currency sign or unit symbol, which are the same in every language that uses them."""
    if currency := _CURRENCY_BEFORE.match(side.prose, number.start) or _CURRENCY_AFTER.match(side.prose, number.end):
        return currency["sign"]
    if not (found := _UNIT.match(side.prose, number.end)):
        return ""
    unit = found["unit"].translate(str.maketrans("ºμL", "°µl", " \u00a0\u202f"))
    return _SAME_UNIT.get(unit, unit)


def has_lost_its_minus(number: Number, side: Side, found: Number, other: Side) -> bool:
    if not _MINUS.match(side.prose, number.start) or _DASH_BEFORE.match(other.prose, found.start):
        return False
    # Right-to-left text may have the sign after the digits, and accounts put a loss in brackets.
    is_marked = other.prose[found.end : found.end + 1] == "-" or other.prose[found.start - 1 : found.start] == "("
    return not is_marked and not _BELOW_NOUGHT.search(other.prose)


def in_metric(number: Number, side: Side) -> list[float]:
    """Return what a measure in feet, pounds or Fahrenheit may come to, or nothing for any other number."""
    value = float(number.value)
    if _DEGREES.match(side.prose, number.end) and base_language(side.language) == "en":
        return [abs(value - 32) / 1.8, value / 1.8]
    unit = _IMPERIAL_UNIT.match(side.prose, number.end)
    if not (unit and unit.lastindex):
        return []
    return [value * factor for factor in list(_IMPERIAL.values())[unit.lastindex - 1]]


def is_about(exact: float, rounded: Decimal) -> bool:
    """Tell whether a translator might write this rounded figure for a converted measure."""
    last_place = 10.0 ** min(int(rounded.normalize().as_tuple().exponent), 9)
    return abs(exact - float(rounded)) <= max(0.04 * exact, min(0.6 * last_place, 0.15 * exact))
