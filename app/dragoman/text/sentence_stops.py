"""Which full stops, question marks and their kin end a sentence.

In doubt they do not: two sentences in one segment still translate well, and half a sentence does not.
"""

from collections.abc import Iterator
from functools import cache

import regex

from dragoman.text.abbreviations import Abbreviations, is_listed
from dragoman.text.measures import UNIT_SYMBOL
from dragoman.text.words import HAN_AND_KANA

CONTENT = "\ufffc"  # stands in the plain text for a field, a variable or a picture
LIST_LABEL = r"(?:[•◦▪‣⁃*–—-]\s?)?\(?(?:\d{1,3}(?:\.\d{1,3}){0,5}|[\p{Lu}\p{Ll}]|[IVX]{2,5}|[ivx]{2,5})(?:\.\)|[.)])"

_OWN_STOPS = {"el": ";\u037e", "hy": ":"}
_CONSONANT = "[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]"
_LONGEST_ASIDE = 150
_LONGEST_SPEECH = 50  # in Chinese or Japanese characters
_LONGEST_WORD = 40

_ASIDE = regex.compile(
    rf"(?<=[\p{{L}}\p{{N}},] ?)[(\[][^()\[\]\n]{{1,{_LONGEST_ASIDE}}}+[)\]]"
    rf"|[「『（《【][^「『（《【」』）》】\n]{{1,{_LONGEST_SPEECH}}}+[」』）》】]"
)
_LABEL = regex.compile(rf"\s{{0,20}}{LIST_LABEL}")
_WORD_PART = regex.compile(rf"(?r)[\w{CONTENT}]")
_WORD_BEFORE = regex.compile(r"(?r)(?P<word>(?:[\w°]+\.-?)*[\w°]+(?:['’]\w)?)\p{Cf}*")
_WORD_AFTER = regex.compile(
    r"(?:[\p{Ps}\p{Pi}\p{Pd}\p{Cf}\p{Sc}\"'¿¡•◦▪‣⁃*_#§]\s?|[»›”](?=\w)|(?:\.\s?){3}|…){0,6}+"
    rf"(?P<word>[\p{{L}}\p{{M}}]{{1,{_LONGEST_WORD}}}+|[\p{{N}}{CONTENT}]|(?<=\{{)|[%<@](?=[\w(]))(?P<stop>\.)?"
)
_INITIALS = regex.compile(r"(?:\p{L}{1,3}\.-?)+\p{L}{1,2}|[\p{Lu}\p{Ll}\p{Arabic}\p{Hebrew}]")
_CONTRACTION = regex.compile(rf"(?i:{_CONSONANT}){_CONSONANT}+|\p{{L}}+str")
_REFERENCE = regex.compile(r"\p{N}|[IVX]+|\p{Lu}|" + CONTENT)
_YEAR = regex.compile(r"\W*(?:19|20)\d\d")
_UNSPACED = regex.compile(f"[{HAN_AND_KANA}]")
_PARTICLE = regex.compile(r"\p{Hiragana}")
_SMALL = regex.compile(r"[\p{Ll}--\p{Georgian}]\P{Lu}*", regex.VERSION1)  # iPhone may begin a sentence


def starts_after_stops(plain: str, language: str, known: Abbreviations) -> Iterator[int]:
    """Yield the offsets of the sentences that follow a stop."""
    start = 0
    asides: set[int] | None = None
    counted = quotes = 0
    for found in _ending(_OWN_STOPS.get(language, "")).finditer(plain):
        position = found.end()
        if position == len(plain):
            return
        if not found["space"] and found["closers"].endswith('"'):
            # With no space to show which sentence a straight quotation mark belongs to, count them.
            quotes += plain.count('"', counted, position)
            counted = position
            position -= quotes % 2
        following = _WORD_AFTER.match(plain, position)
        if following and _ends_sentence(found, following, start, known):
            if asides is None:
                asides = {at for aside in _ASIDE.finditer(plain) for at in range(aside.start() + 1, aside.end())}
            if position not in asides:
                yield position
                start = position


def is_lower_case(word: str) -> bool:
    """Tell whether a word begins in lower case in a way that no sentence does."""
    return _SMALL.fullmatch(word) is not None


@cache
def _ending(own_stops: str) -> regex.Pattern[str]:
    return regex.compile(
        rf"(?P<stop>\.(?<=\s\.)(?: \.){{2,}}+|[\p{{Sentence_Terminal}}…།{own_stops}]++)"
        r"(?P<closers>(?:[\p{Pe}\p{Pf}\p{Cf}\"'*_¹²³⁰⁴-⁹]|[“‘«‹](?=\s|$)|\s[»›](?!\w)|\[\d{1,3}\]"
        rf"|{CONTENT}(?=\s)|(?<=\p{{Ll}}{{4}}\.)\d{{1,3}}(?=\s)| ?\p{{Emoji_Presentation}}\ufe0f?)*+)"
        r"(?P<space>\s*+)"
    )


def _ends_sentence(found: regex.Match[str], following: regex.Match[str], start: int, known: Abbreviations) -> bool:
    plain, stop, word = found.string, found["stop"], following["word"]
    if not _WORD_PART.search(plain, max(start, found.start() - _LONGEST_WORD), found.start()):
        return False
    if not found["space"] and found["closers"] and _PARTICLE.match(word):
        return False  # 「行きます。」と言った
    if stop[-1] == "．":
        return not plain[found.start() - 1].isdigit() and bool(found["space"] or _UNSPACED.match(word))
    if not stop[-1].isascii() and stop[-1] not in "…؟\u037e":
        return True
    if not found["space"]:
        return _runs_on(found, following, known)
    if is_lower_case(word) and not following[0].startswith(("...", "…", "{")):
        return False
    if _LABEL.fullmatch(plain, start, found.start("space")) or plain[found.start() - 1] in "([":
        return False  # a list's number, or an editor's [...] or (?)
    if stop == ".":
        return bool(found["closers"].strip("\u200e\u200f\u202c")) or _is_full_stop(found, following, start, known)
    if stop.strip(". …"):
        return True
    # Three dots that stand apart mark an omission, and those before "I" most often a pause.
    is_omission = plain[found.start() - 1].isspace() and stop.count(".") <= 3
    return bool(found["closers"]) or not (is_omission or word == "I" or not word[:1].isupper())


def _runs_on(found: regex.Match[str], following: regex.Match[str], known: Abbreviations) -> bool:
    """Tell whether a sentence follows with no space, as is usual in Chinese and a slip of the typist elsewhere."""
    plain, word = found.string, following["word"]
    if found["stop"][-1] in "!?" and _UNSPACED.match(word):
        return True
    before = plain[max(0, found.start() - 3) : found.start()]
    return (
        word in known.openers
        and len(word) > 1
        and len(found["stop"]) == 1
        and (before.isdigit() or (before.isalpha() and before.islower()))
        and plain.startswith(" ", following.end())
    )


def _is_full_stop(found: regex.Match[str], following: regex.Match[str], start: int, known: Abbreviations) -> bool:
    plain, word = found.string, following["word"]
    earliest = max(start, found.start() - _LONGEST_WORD)
    if not (before := _WORD_BEFORE.match(plain, earliest, found.start())):
        return True
    last = before["word"]
    earlier = plain[earliest : before.start()].split()
    if earlier and len(last) == 1 and len(earlier[-1].lstrip("(")) == 2 and earlier[-1].endswith("."):
        last = earlier[-1].lstrip("(") + last  # z. B.
    if is_listed(last, known.clients) or is_listed(before["word"], known.clients):
        return False
    if earlier and _is_measure(earlier[-1], last) and word[:1].isupper() and not following["stop"]:
        return True
    is_unit = bool(earlier) and earlier[-1][-1].isdigit() and last.islower()
    if is_listed(last, known.leading) and not is_unit and not (len(last) > 1 and last.isupper() and last.isalpha()):
        return False
    if is_listed(last, known.numbering) and _REFERENCE.fullmatch(word) and word not in known.openers:
        return False
    is_ordinal = last.replace(".", "").isdigit() and len(last.rpartition(".")[2]) <= 3
    if is_ordinal and len(last) <= 2 and word.isdigit() and "." in plain[following.end("word") :][:2]:
        return False  # 24. 12. 2025
    if (
        is_listed(last, known.trailing)
        or is_listed(last, known.leading)
        or _INITIALS.fullmatch(last)
        or (_CONTRACTION.fullmatch(last) and not is_unit)
        or (is_ordinal and known.ordinals)
    ):
        # An opening phrase such as "At 5 a.m." is too short to be a sentence.
        is_phrase = is_unit and earliest == start and len(earlier) <= 2
        return word in known.openers and not (len(word) == 1 and following["stop"]) and not is_phrase
    return True


def _is_measure(number: str, word: str) -> bool:
    """Tell whether this is a measure, such as 7.5 Nm. Lower case may be an abbreviation, and 1998 V. an initial."""
    if not number[-1].isdigit() or word.islower() or not UNIT_SYMBOL.fullmatch(word):
        return False
    return len(word) > 1 or (word in "AVW" and not _YEAR.fullmatch(number))
