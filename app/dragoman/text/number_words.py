"""Numbers that are written in words: drei, vingt et un, 三十四, and a month for its number."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import regex

from dragoman_models.languages import base_language, is_unspaced, locale_of

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine


class NumberWord(NamedTuple):
    start: int
    end: int
    value: int
    is_sure: bool  # a cardinal as it stands, and not an ordinal, a month or only the start of a word


class _Meaning(NamedTuple):
    value: int
    is_cardinal: bool


# What CLDR's spelling rules lack. These excuse a missing number, and are never held against a translation.
_ALSO = {
    "ar": "أحد=1 إحدى=1 اثنا=2 اثنتا=2 اثنين=2 ثلاث=3 أربع=4 خمس=5 ست=6 سبع=7 ثماني=8 تسع=9 عشر=10 مئة=100 آلاف=1000",
    "de": "beide=2 doppelt=2 zwo=2 hälfte=50 dutzend=12 hundert=100 tausend=1000 mittag=12 mitternacht=12"
    " einmal=1 kein=0",
    "en": "a=1 an=1 once=1 single=1 both=2 twice=2 double=2 couple=2 decade=10 dozen=12 noon=12 midnight=12"
    " fortnight=14 half=50 no=0 none=0",
    "es": "ambos=2 ambas=2 doble=2 docena=12 mitad=50 mediodía=12 medianoche=12 centenar=100 millar=1000"
    " ningún=0 ninguna=0",
    "fr": "seul=1 double=2 second=2 moitié=50 midi=12 minuit=12 aucun=0 dizaine=10 douzaine=12 quinzaine=15"
    " centaine=100 millier=1000",
    "he": "שני=2 שתי=2 אלפים=1000 מאות=100",
    "it": "entrambi=2 entrambe=2 doppio=2 dozzina=12 metà=50 mezzogiorno=12 mezzanotte=12"
    " nessun=0 centinaio=100 migliaio=1000",
    "nl": "beide=2 dubbel=2 dozijn=12 helft=50",
    "pt": "ambos=2 ambas=2 dobro=2 dúzia=12 metade=50",
    "ro": "primul=1 prima=1 ambii=2 ambele=2 dublu=2 duzină=12 jumătate=50",
    "ru": "оба=2 обе=2 дважды=2 двое=2 трое=3 четверо=4 половин=50 полдень=12 полноч=12",
}
_TOKEN = regex.compile(r"\p{L}[\p{L}\p{M}\u00ad]*")
_BETWEEN = regex.compile(r"[\s‑-]*|[\s-](?:and|et|y|e|i|și|şi|og|och|und)[\s-]")
_UNWRITTEN = regex.compile(r"[\u00ad\u0591-\u05c7\u064b-\u0652]")
_PREFIX = regex.compile(r"^(?:[وف]?(?:لل|[بلك]?(?:ال)?)|ו?[בכלמש]?ה?)$")
_MILLION = regex.compile("mil+[hijoó]")
_HAN_DIGITS = dict(zip("〇一二三四五六七八九零两兩", [*range(10), 0, 2, 2], strict=True))
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN_NUMBER = regex.compile(rf"(?<!\d\s?\p{{Han}}?)[{''.join([*_HAN_DIGITS, *_HAN_POWERS])}]{{1,30}}")
_ROMAN = regex.compile(r"\b(?=[IVX])(X{0,3})(I[VX]|V?I{0,3})(?:e|ème|-lea)?\b")
_ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]


def find_number_words(plain: str, language: str) -> list[NumberWord]:
    """Find numbers in words: 'twenty-one' is 21, and 'Dreiklang' an unsure 3. Millions are left out."""
    found = [
        NumberWord(*roman.span(), 10 * len(roman[1]) + _ROMAN_UNITS.index(roman[2]), False)
        for roman in _ROMAN.finditer(plain)
        if roman[0] != "I" or base_language(language) != "en"
    ]
    if base_language(language) in ("ja", "yue", "zh"):
        return found + [NumberWord(*han.span(), _han_value(han[0]), False) for han in _HAN_NUMBER.finditer(plain)]
    if is_unspaced(language):
        forms = ((plain.find(form), form, meaning) for form, meaning in _lexicon(language).items())
        return found + [NumberWord(at, at + len(form), meaning.value, False) for at, form, meaning in forms if at >= 0]
    run: list[NumberWord] = []
    for word in _single_words(plain, language):
        follows = run and _BETWEEN.fullmatch(plain, run[-1].end, word.start)
        if follows and (total := _total([*run, word], units_first=base_language(language) in ("ar", "he"))):
            found[-1] = word._replace(start=run[0].start, value=total)
            run.append(word)
        else:
            found.append(word)
            run = [word]
    return found


def find_spelled(value: int, plain: str, language: str) -> tuple[int, int] | None:
    """Find a large number that is written as one word, which find_number_words cannot take apart."""
    for form in spellings(value, base_language(language), "CARDINAL") if 100 < value < 10**9 else ():
        start = regex.sub("^ein(?=hundert|tausend)", "(?:ein)?", regex.escape(form))
        if found := regex.search(rf"\b{start}\b", plain, regex.IGNORECASE):
            return found.span()
    return None


def _single_words(plain: str, language: str) -> Iterator[NumberWord]:
    for token in _TOKEN.finditer(plain):
        if meaning := _meaning(token[0], language):
            yield NumberWord(*token.span(), *meaning)


@lru_cache(maxsize=50_000)
def _meaning(word: str, language: str) -> _Meaning | None:
    lexicon, word = _lexicon(language), _folded(word)
    # Arabic and Hebrew write 'and', 'the' and prepositions as part of the word.
    readings = [word, *(word[size:] for size in range(1, 5) if len(word) > size and _PREFIX.match(word[:size]))]
    for reading in readings:
        if meaning := lexicon.get(reading):
            return meaning
    if _MILLION.match(word):
        return None  # though it begins like the Romance word for a thousand
    shortest = {"ko": 1, "ar": 3, "he": 3}.get(base_language(language), 4)
    for reading in readings:
        for size in range(min(len(reading), 30), shortest - 1, -1):
            if meaning := lexicon.get(reading[:size]) or lexicon.get(f"{reading[:size]}…"):
                return _Meaning(meaning.value, False)
    return None


@cache
def _lexicon(language: str) -> dict[str, _Meaning]:
    """Return the language's number words. A key that ends in … lacks its ending, and stands for all inflections."""
    base, lexicon = base_language(language), dict[str, _Meaning]()
    for purpose in ("CARDINAL", "ORDINAL"):
        for value in (*range(100), *range(100, 1001, 100)):
            for form in spellings(value, base, purpose):
                words = _TOKEN.findall(form)
                # In 'one hundred' and 'o sută', the last word is the hundred.
                if len(words) == 1 or (words and value in (100, 1000)):
                    lexicon.setdefault(_folded(words[-1]), _Meaning(value, purpose == "CARDINAL"))
    others = [(form, int(number)) for form, number in regex.findall(r"(\S+)=(\d+)", _ALSO.get(base, ""))]
    for names in locale_of(language).months.values():
        others += [(names[width][month], month) for width in ("wide", "abbreviated") for month in range(1, 13)]
    for form, number in others:
        lexicon.setdefault(_folded(form).rstrip("."), _Meaning(number, False))
    for form, meaning in list(lexicon.items()):
        if len(form) > 4:
            lexicon.setdefault(f"{form[:-1]}…", meaning)
        if form.endswith("ون"):
            lexicon.setdefault(f"{form[:-2]}ين", meaning)
    return lexicon


def spellings(value: int, language: str, purpose: str) -> list[str]:
    """Return the ways to write a number in words. `purpose` is CARDINAL or ORDINAL."""
    from unicode_rbnf import FormatPurpose

    if speller := _speller(language):
        with suppress(Exception):  # some languages have no rules for ordinals, or none that reach this far
            forms = speller.format_number(value, FormatPurpose[purpose]).text_by_ruleset.values()
            return sorted({form.replace("\u00ad", "") for form in forms if not regex.search(r"\d", form)})
    return []


@cache
def _speller(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    language = {"nb": "no"}.get(language, language)
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None


def _folded(word: str) -> str:
    return _UNWRITTEN.sub("", word.casefold()).replace("ё", "е").replace("أ", "ا")


def _total(run: list[NumberWord], units_first: bool) -> int | None:
    """Add up a run of number words, or return None where they are no one number, as in 'two three'."""
    thousands = group = 0
    for at, (_, _, value, _) in enumerate(run):
        if at and not value:
            return None
        if value == 1000 and not thousands:
            thousands, group = 1000 * (group or 1), 0
        elif (value == 100 and 0 < group < 20) or (value == 20 and group % 100 == 4 and run[at].is_sure):
            group += group % 100 * (value - 1)  # quatre-vingt too
        elif value < 1000 and _fits(group, value) and (not group or value < group or units_first):
            group += value
        else:
            return None
    return thousands + group


def _fits(one: int, other: int) -> bool:
    """Tell whether each fills the places that the other leaves at nought. French also says sixty-twelve."""
    is_french = one % 100 in (60, 80) and 10 <= other < 20
    return is_french or not any(one // place % 10 and other // place % 10 for place in (1, 10, 100))


def _han_value(numeral: str) -> int:
    total = group = digits = 0
    for character in numeral:
        if character in _HAN_DIGITS:
            digits = digits * 10 + _HAN_DIGITS[character]
        elif (power := _HAN_POWERS[character]) < 10**4:
            group, digits = group + (digits or 1) * power, 0
        else:
            total, group, digits = total + (group + digits or 1) * power, 0, 0
    return total + group + digits
