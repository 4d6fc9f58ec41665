"""How much a reading of a file looks like something that people write.

A short file has too few accents for chardet's statistics, but "sûreté" is made of French and "sžretŽ" of nothing.
"""

from collections import defaultdict
from itertools import islice, takewhile
from statistics import fmean

import regex

from dragoman.text.frequencies import words_beyond_ascii

_LANGUAGES = {
    "cp1252 mac-roman cp850": "de fr es pt it nl sv da nb fi is ca",
    "cp1250 iso8859-2 cp852": "de pl cs sk hu sl sh ro",
    "cp1251 koi8-r koi8-u cp866 mac-cyrillic": "ru uk bg mk",
    "cp1253": "el", "cp1254": "tr", "cp1255": "he", "cp1256": "ar fa", "cp1257": "lt lv fi", "cp1258": "vi",
    "cp874": "", "cp932 euc_jis_2004": "ja", "gb18030": "zh", "big5hkscs": "zh ja", "cp949": "ko",
}  # fmt: skip
# The code pages that people's programs save, with the languages that have a list of words.
CODE_PAGES = {name: languages for names, languages in _LANGUAGES.items() for name in names.split()}

_BEYOND_ASCII = regex.compile(r"[^\0-\x7f]")
_MOST_CHARACTERS, _MOST_KINDS = 5000, 80
# Signs where people type them.
_SIGN_IN_PLACE = regex.compile(
    r"(?<!\w)(?:[“‘„‚«»](?=\S)|[¿¡]\p{L}{2}|[£€¥§±≤≥] ?\d|©|µ[a-zFA]\b)|(?<=\S)[”’“»«…™®](?!\w)"
    r"|(?<=\d ?)[°€¢½¼¾×–\xa0]|(?<=\d|\b(?:[MNn]|Dr|Sr)\.?)[ºª]|(?<=\b[ck]?m)[²³]|(?<!\S)[–—•…€](?!\S)"
    r"|«(?=.{0,200}»)|(?<=«.{0,200})»"
    r"|(?<=\p{L}{2}|\b\p{L}(?=\xa0))[—–\xa0]\p{L}{2}|\xa0[:;!?»\d]|(?<=«)\xa0"
    r"|(?<=\p{L})’(?:[stdm]|ll|re|ve)\b|(?<=\b(?i:[cdjlmnst]|qu|un|[a-z]*ll))’\p{L}"
    r"|(?<=\p{Lo})[،؟、。，：（）「」]"
)
# A letter with up to three more of its word on each side. Chinese and Japanese set Latin words close to their own.
_LETTERS_AROUND = regex.compile(
    r"(?<=(?P<before>[\p{Han}\p{Hangul}ぁ-ー]?))[\p{Han}\p{Hangul}ぁ-ー](?P<after>[\p{Han}\p{Hangul}ぁ-ー]?)"
    r"|(?<=(?P<before>\p{L}{0,3}))\p{L}(?P<after>\p{L}{0,3})"
)
# A capital inside a word, two alphabets in one, or a ligature, which nobody types.
_MISSHAPEN = regex.compile(r"\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}|\p{Latin}\P{Latin}|\P{Latin}\p{Latin}|[ﬁﬂ]")
_THAI = regex.compile(r"(?<![A-Za-z])\p{Thai}(?![A-Za-z])")
_SIGN, _LONE_LETTER, _WITHOUT_LIST, _UNKNOWN_WORD = 1.0, 0.7, 0.6, 0.3


def character_fits(text: str, code_page: str) -> dict[str, float]:
    """Return how well each character beyond ASCII fits its first few places, from 0 to 1."""
    places = defaultdict(list)
    for found in islice(_BEYOND_ASCII.finditer(text), _MOST_CHARACTERS):
        places[found[0]].append(found.start())
    first = islice(places.items(), _MOST_KINDS)
    return {each: fmean(_fit(text, at, CODE_PAGES[code_page]) for at in ats[:3]) for each, ats in first}


def _fit(text: str, at: int, languages: str) -> float:
    """Score a character from 0 to 1: a sign by its place, and a letter by how much of a known word surrounds it."""
    if _SIGN_IN_PLACE.match(text, at):
        return _SIGN
    if _THAI.match(text, at):
        return _WITHOUT_LIST
    if not (around := _LETTERS_AROUND.match(text, at)) or _MISSHAPEN.search(around["before"] + around[0]):
        return 0
    before, letter, after = around["before"], text[at], around["after"]
    if not before + after:
        return _LONE_LETTER if letter.lower() in "àåéèíóő" else _UNKNOWN_WORD
    if letter >= "ぁ":  # Chinese, Japanese and Korean have short words, and few spaces
        pieces = [letter, letter + after if after else before + letter]
    else:
        spans = [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3)]
        pieces = [f" {before}"[-left:] + letter + f"{after} "[:right] for left, right in spans]
    words = words_beyond_ascii(languages)
    known = takewhile(lambda piece: piece.replace("İ", "i").casefold() in words, pieces)
    return _UNKNOWN_WORD + (1 - _UNKNOWN_WORD) * len(list(known)) / len(pieces)
