"""Numbers in a sentence: which are quantities, what they are worth, and how another language writes them."""

import unicodedata
from collections.abc import Collection
from decimal import Decimal
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import regex
from babel.numbers import get_decimal_symbol, get_group_symbol

from dragoman_models.languages import locale_of


class NumberKind(StrEnum):
    WHOLE = "whole"  # digits alone, written the same everywhere
    QUANTITY = "quantity"  # takes the target's separators
    CODE = "code"  # a clause, version or part number, a date or a time, which stays as it is
    UNSURE = "unsure"  # 4.2 with nothing to say which it is; either spelling is right


class Number(NamedTuple):
    start: int
    end: int
    text: str
    kind: NumberKind
    whole: str  # ASCII digits before the decimal mark, or all of a code's digits
    fraction: str = ""
    grouped: bool = False
    foreign: bool = False  # written as other languages do, beyond doubt: 1.234,5 in English

    @property
    def digits(self) -> str:
        return self.whole + self.fraction

    @property
    def value(self) -> Decimal:
        return Decimal(f"{self.whole}.{self.fraction}")


_SPACES = " \u00a0\u202f\u2009"
_NUMBER = regex.compile(
    rf"""
    (?<![\d.,])[1-9]\d{{0,2}}(?:[{_SPACES}'’]\d{{3}})+(?:[.,]\d+)?(?![\d.,]?\d)
  | [０-９]{{1,3}}(?:，[０-９]{{3}})+(?![０-９])
  | \d+(?:[.,٫٬]\d+)*
  | (?<=^|[\s(<>=≤≥±\p{{Sc}}])\.\d+(?![.,]?\d)
    """,
    regex.VERBOSE,
)
_LABELS = (
    "§+|¶|v|ver|versions?|versi[oó]n|versione|versão|versie|release|build|rev|revision|firmware|edition|model|type"
    "|sections?|sec|subsections?|clauses?|articles?|art|paragraphs?|para|chapters?|ch|annex|appendix|schedule|exhibit"
    "|figures?|figs?|tables?|steps?|items?|rules?|parts?|point|equation|eq|nos?|nr|n[°º]|ref|see|cf|iso|din|ieee|rfc"
    "|abschnitte?s?|kapitel|ziffer|ziff|absatz|abs|artikel|abbildung|abb|tabelle|anhang|anlage|punkt|klausel|siehe"
    "|chapitre|paragraphe|tableau|annexe|étape|voir|artículo|capítulo|sección|apartado|cláusula|figura|tabla|véase"
    "|articolo|capitolo|sezione|tabella|artigo|seção|secção|hoofdstuk|пункт\\w*|раздел\\w*|стать\\w+|верси\\w+|рис"
)
_LIST = r"(?:[\d.]+(?:\(\w+\))?(?:,?\s(?:and|or|to|through|und|oder|bis|et|ou|à|y|e)\s|,\s|\s?[-–]\s?)){0,20}"
_AFTER_LABEL = regex.compile(rf"(?<=(?:^|\W)(?:{_LABELS})[.:]?\s?{_LIST}|[第\#])", regex.IGNORECASE)
_AFTER_NAME = regex.compile(r"(?<=[\w,]\s\p{L}*\p{Lu}[\w+]*\s|\p{L}\p{Lu}\w*\s)")
_INSIDE_CODE = regex.compile(r"(?<=[A-Za-z][-_/]?)")
_AFTER_CURRENCY = regex.compile(r"(?<=(?:\p{Sc}|[±≈≤≥<>=+−]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|SEK|PLN|pH))\s?)")
_UNIT = regex.compile(
    r"""[\s-]?(?:[%‰°″\p{Sc}]|(?:[kMGTmµμcn]?(?:[gmlLsVAWJN]|Hz|Pa|Wh|Ah|i?B|bps|bar)|[Kht]|ft|lbs?|oz|mph|psi|rpm|dB
        |min|bn|USD|EUR|GBP|CHF|(?i:per\s?cent|prozent|[mb]illion\w*|milliard\w*|mio|mrd|times|inch\w*|met(?:er|re)s?
        |lit(?:er|re)s?|miles?|tonnes?|hours?|minutes?|seconds?|days?|years?|degrees?))(?![\w/-]*\d)[²³]?\b)""",
    regex.VERBOSE,
)
_CLOCK = regex.compile(r"\s?(?:[ap]\.?m\b|o['’]clock|Uhr\b|uur\b|GMT|UTC|BST|CES?T)", regex.IGNORECASE)
_HEADING_FOLLOWS = regex.compile(r"[.)]?\s+\p{Lu}|\(\w+\)|[.)]\s*$")
_LETTER_NEAR = regex.compile(r"(?<=\p{L}.{0,40})|.{0,50}\p{L}", regex.DOTALL)
_NOUN_FOLLOWS = regex.compile(r"\s(?!(?:and|or|of|to|is|for|in|above|below|und|oder|et|ou)\b)\p{Ll}")


def find_numbers(plain: str, language: str, codes: Collection[str] = ()) -> list[Number]:
    """Find numbers as the language writes them. `codes` are known to be clause numbers, as those of headings are."""
    return [_read(found, language, codes) for found in _NUMBER.finditer(plain)]


def written_in(number: Number, language: str) -> str:
    """Return the number as a text in that language shows it."""
    if number.kind in (NumberKind.WHOLE, NumberKind.CODE) or (number.kind is NumberKind.UNSURE and number.grouped):
        return number.text
    decimal, group = separators(language)
    whole = regex.sub(r"(?<=\d)(?=(?:\d{3})+$)", group, number.whole) if number.grouped else number.whole
    return f"{whole}{decimal}{number.fraction}" if number.fraction else whole


@cache
def separators(language: str) -> tuple[str, str]:
    """Return the decimal mark and the thousands separator."""
    locale = locale_of(language)
    # Many fonts lack the narrow no-break space.
    return get_decimal_symbol(locale), get_group_symbol(locale).replace("\u202f", "\u00a0")


def _read(found: regex.Match[str], language: str, codes: Collection[str]) -> Number:
    written = found[0] if found[0].isascii() else "".join(str(unicodedata.decimal(it, it)) for it in found[0])
    written = written.replace("，", ",")
    if written.isdecimal():
        return Number(*found.span(), found[0], NumberKind.WHOLE, written)
    decimal = separators(language)[0]
    if written.startswith("."):
        return Number(*found.span(), found[0], NumberKind.QUANTITY, "0", written[1:], foreign=decimal != ".")
    quantity = _grammar(decimal).fullmatch(written)
    foreign = not quantity and "." in written and "," in written
    if foreign:
        quantity = _grammar("." if decimal == "," else ",").fullmatch(written)
    if quantity:
        whole, fraction = regex.sub(r"\D", "", quantity[1]), quantity[2] or ""
        grouped = whole != quantity[1]
        # In English this may be a telephone number, and spaces are right in any language.
        if not fraction and any(map(str.isspace, written)) and not separators(language)[1].isspace():
            return Number(*found.span(), found[0], NumberKind.UNSURE, whole, grouped=True)
        if (kind := _kind(found, whole, fraction, grouped, codes)) is not NumberKind.CODE:
            return Number(*found.span(), found[0], kind, whole, fraction, grouped, foreign)
    return Number(*found.span(), found[0], NumberKind.CODE, regex.sub(r"\D", "", written))


@cache
def _grammar(decimal: str) -> regex.Pattern[str]:
    group = f"[{'.' if decimal == ',' else ','}٬'’{_SPACES}]"
    # Groups of two are India's.
    return regex.compile(rf"(\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{decimal}٫](\d+))?")


def _kind(found: regex.Match[str], whole: str, fraction: str, grouped: bool, codes: Collection[str]) -> NumberKind:
    plain, (start, end) = found.string, found.span()
    if _AFTER_CURRENCY.match(plain, start):
        return NumberKind.QUANTITY
    if _INSIDE_CODE.match(plain, start) or _CLOCK.match(plain, end):
        return NumberKind.CODE
    if _UNIT.match(plain, end):
        return NumberKind.QUANTITY
    if grouped and "." not in found[0].removesuffix(f".{fraction}"):
        return NumberKind.QUANTITY
    if _AFTER_LABEL.match(plain, start) or found[0] in codes:
        return NumberKind.CODE
    if grouped or whole == "0" or "." not in found[0]:
        return NumberKind.QUANTITY
    if _AFTER_NAME.match(plain, start) or (start == 0 and _HEADING_FOLLOWS.match(plain, end)):
        return NumberKind.CODE
    # Left as it is, 1.500 would read as fifteen hundred in half of Europe.
    if len(fraction) > 2 or len(whole) > 2 or _NOUN_FOLLOWS.match(plain, end) or not _LETTER_NEAR.match(plain, start):
        return NumberKind.QUANTITY
    return NumberKind.UNSURE
