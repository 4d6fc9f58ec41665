"""Fractions, in digits and in words: 3/4, 1½, zwei Drittel, two and a half, 四分之三."""

import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import regex

from dragoman.text.number_words import NumberWord
from dragoman_models.languages import base_language, is_unspaced


class Amount(NamedTuple):
    start: int
    end: int
    value: Fraction


VULGAR = regex.compile("[¼-¾⅐-⅞]")
_IN_DIGITS = regex.compile(
    rf"(?<![\d/.,])(?:(?P<whole>\d{{1,4}})(?:[\s-]|(?={VULGAR.pattern})))?"
    rf"(?:(?P<above>[1-9]\d?)[/⁄∕](?P<below>[1-9]\d?)(?![/.,]?\d)|(?P<sign>{VULGAR.pattern}))"
)
# By language: the words for a half, a third, a quarter and one and a half. Smaller parts are named by ordinals.
_WORDS = {
    "ar": ("[وبل]?(?:ال)?نصف", "[وبل]?(?:ال)?ثلث", "[وبل]?(?:ال)?ربع", ""),
    "bg": ("половин", "трет", "четвърт", ""),
    "ca": (r"mig\b|mitj[aoe]|meitat", "terç", "quart", ""),
    "cs": ("půl|polovi", "třetin", "čtvrt", ""),
    "da": ("halv", "tredjedel", "kvart|fjerdedel", "halvanden"),
    "de": ("halb|hälft", "drittel", "viertel", "anderthalb"),
    "el": ("μισ[όήοάε]", "τρίτ", "τέταρτ", "ενάμισ|μιάμισ"),
    "en": ("hal[fv]", "thirds?", "quarters?", ""),
    "es": (r"medi[oa]\b|mitad", "terci|terceras? partes?", "cuart[oa]s?", ""),
    "fi": ("puol[ie]", "kolmas|kolmanne", "neljäs|neljänne|vart", "puolitoista"),
    "fr": (r"demie?s?\b|moitié|mi-", "tiers", r"quarts?\b", ""),
    "he": ("[ובכלמה]{0,2}(?:חצי|מחצית)", "[ובכלמה]{0,2}שליש", "[ובכלמה]{0,2}רבע", ""),
    "hu": ("fél|fele", "harmad", "negyed", "másfél"),
    "id": ("setengah|separuh", "sepertiga", "seperempat", ""),
    "it": ("mezz[oa'’]|metà", "terz[oi]", "quart[oi]", ""),
    "ja": ("半分?", "", "", ""),
    "ko": ("절?반", "", "", ""),
    "nb": ("halv", "tredj?e?del", "kvart|fjerdedel|firedel", "halvannen"),
    "nl": ("hal[fv]|helft", "derde", "kwart", "anderhal[fv]"),
    "pl": ("pół|połow|wpół", "trzeci", "ćwier|czwart|kwadrans", "półtor"),
    "pt": (r"mei[oa]\b|metade", "terço", "quarto", ""),
    "ro": ("jumăt", "treim", "sfert", ""),
    "ru": (r"половин|пол(?:-|(?=час|год|дн|стакан|ложк|литр|кил|метр|минут|миллион))",
           "трет[ьие]", "четверт", "полтор|полутор"),
    "sk": (r"pol\b|polovi", "tretin", "štvr[tť]", ""),
    "sv": ("halv|hälft", "tredjedel", "kvart|fjärdedel", ""),
    "th": ("ครึ่ง", "", "", ""),
    "tr": ("yarı|buçu", "", "çeyre", ""),
    "uk": ("половин|пів", "третин", "чверт", "півтор"),
    "vi": ("nửa|rưỡi", "", "", ""),
    "zh": ("一?半", "", "", ""),
}  # fmt: skip
_PARTS = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(3, 2))
_ORDINAL_PART = regex.compile(r"(?i)\w*(?:ths?|tel|ièmes?|del(?:ar|e)?|[tmv][oaie]s?|[ао]я|[ыи]х)$")
# What stands between a whole number and its fraction: "two and a half", "deux heures et demie", "zweieinhalb".
_AND = regex.compile(
    r"(?i)[\s-](?:\p{L}+\s)?(?:and|und|et|y|e|i|a|en|og|och|și|и|с|з|és|και)[\s-](?:(?:an?|eine?[nm]?|une?|e[en]n?)[\s-])?"
)
_AND_BEFORE = regex.compile(r"(?<=\p{L}\s[ye]\s)")
_PARTS_OF = regex.compile(r"\s?分[のノ之]\s?|\s?분의\s?")


def find_digit_fractions(plain: str) -> list[Amount]:
    found = []
    for match in _IN_DIGITS.finditer(plain):
        if match["sign"]:
            part = Fraction(unicodedata.numeric(match["sign"])).limit_denominator(10)
        else:
            part = Fraction(int(match["above"]), int(match["below"]))
        if part < 1:
            found.append(Amount(*match.span(), int(match["whole"] or 0) + part))
    return found


def find_word_fractions(plain: str, language: str, wholes: Sequence[NumberWord]) -> list[Amount]:
    """Find fractions in words. `wholes` are the text's whole numbers, in words and in digits, in order."""
    found = [
        Amount(below.start, above.end, Fraction(above.value, below.value))
        for below, above in pairwise(wholes)
        if below.value and _PARTS_OF.fullmatch(plain, below.end, above.start)
    ]
    for part in _parts(plain, language, wholes):
        before = [word for word in wholes if part.start - 40 < word.start < part.start]
        found.append(amount := _with_number_before(part, before, plain, language))
        # In "hora y media" the one goes unsaid.
        if amount == part and part.value < 1 and _AND_BEFORE.match(plain, part.start):
            found.append(part._replace(value=1 + part.value))
    return found


def _parts(plain: str, language: str, wholes: Sequence[NumberWord]) -> Iterator[Amount]:
    """Yield the words for one part of a whole. In "Viertelstunde" and "dreiviertel" they are pieces of a word."""
    base = {"no": "nb", "nn": "nb", "yue": "zh"}.get(base_language(language), base_language(language))
    opening = "" if is_unspaced(language) else r"(?<=\b|ein|zwei|drei|een|drie|tre)"
    taken: set[int] = set()
    for words, value in reversed(list(zip(_WORDS.get(base, ()), _PARTS, strict=False))):
        for match in regex.finditer(f"(?i){opening}(?:{words})", plain) if words else ():
            if match.start() not in taken:
                taken.add(match.start())
                yield Amount(*match.span(), value)
    for word in wholes:
        if 4 < word.value <= 16 and not word.is_sure and _ORDINAL_PART.match(plain, word.start, word.end):
            yield Amount(word.start, word.end, Fraction(1, word.value))


def _with_number_before(part: Amount, before: Sequence[NumberWord], plain: str, language: str) -> Amount:
    for word in before:
        between = plain[word.end : part.start]
        is_glued = word.end > part.start and plain[word.start : part.start].lower().endswith("ein")
        is_counted = len(between) < 3 and word.end <= part.start and is_unspaced(language)
        is_turkish = plain.startswith("buçu", part.start) and between.isspace()
        is_added = (is_glued and part.start - word.start > 3) or is_counted or is_turkish or _AND.fullmatch(between)
        if is_added and part.value < 1:
            return Amount(word.start, part.end, word.value + part.value)
    # "Three quarters" and "dreiviertel", but not "the third quarter".
    for word in (word for word in before[-1:] if word.is_sure or word.end > part.start):
        if not plain[word.end : part.start].strip("- ") and word.value * part.value < 1:
            return Amount(word.start, part.end, word.value * part.value)
    return part
