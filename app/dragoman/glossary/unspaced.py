"""Terms in scripts where spaces do not mark the ends of words, or not all of them."""

import regex

from dragoman.glossary.concepts import Term
from dragoman.glossary.inflection import Closeness
from dragoman.text.words import UNSPACED

UNSPACED_LETTER = rf"[{UNSPACED}ｰﾞﾟ\p{{Hangul}}]"

# The endings of the dictionary forms of verbs and adjectives, and the long vowel that style guides disagree about.
_DICTIONARY_ENDINGS = {
    "ja": regex.compile(r"(?<=\w\w)する$|(?<=\p{Han}\p{Hiragana}*)[うくぐすつぬぶむるい]$|(?<=[\p{Katakana}ー]{3})ー$"),
    "ko": regex.compile(r"(?<=\w\w)[하되]다$"),
}
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_KATAKANA = regex.compile(r"[\p{Katakana}ーｰﾞﾟ]*")
_KATAKANA_BEFORE = regex.compile(_KATAKANA.pattern, regex.REVERSE)
_SHORTEST_LOANWORD = 3
_HANGUL = regex.compile(r"\p{Hangul}*")
_HANGUL_BEFORE = regex.compile(_HANGUL.pattern, regex.REVERSE)
_KOREAN_PARTICLES = regex.compile(
    "들?(?:에게서|에서|에게|한테|께서|으로|부터|까지|보다|처럼|마다|조차|밖에|이나|이란|이라|이며|이고|이다|입니다|"
    "[이가은는을를의에와과도만로나란랑서써]){0,3}"
)
_KOREAN_VERB_ENDING = regex.compile("[하해했한할함합되돼됐된될됨됩]")
_KOREAN_NOUN = regex.compile(rf"(..+?|.(?=[을를은]$))(?:{_KOREAN_PARTICLES.pattern}|{_KOREAN_VERB_ENDING.pattern}.*)")
_KOREAN_VERB = regex.compile("(?:[니는었았였있없]다|[세어아]요|시오|[려으]면|[있없않][는을고으]?)$")


def uninflected(wording: str, language: str) -> str:
    """Return the part of a term that all its forms share."""
    ending = _DICTIONARY_ENDINGS.get(language)
    return ending.sub("", wording) if ending else wording


def without_particles(korean_word: str) -> str:
    """Return the noun that a Korean word begins with, or nothing for a verb."""
    noun = found[1] if (found := _KOREAN_NOUN.fullmatch(korean_word)) else korean_word
    return "" if _KOREAN_VERB.search(noun) else noun


def word_edges(plain: str, start: int, end: int, term: Term, language: str) -> tuple[int, Closeness]:
    """Return where a term that was found by its characters ends, and whether it is a word there or only inside one."""
    if language == "ja":
        return _japanese_edges(plain, start, end, term.wording)
    if language == "ko":
        return end, _korean_edges(plain, start, end)
    return end, Closeness.SAME


def _japanese_edges(plain: str, start: int, end: int, wording: str) -> tuple[int, Closeness]:
    if _HIRAGANA.match(wording[-1]) and plain[end - 1] != wording[-1] and not wording.endswith("する"):
        return (end + 1, Closeness.INFLECTED) if _HIRAGANA.match(plain, end) else (end, Closeness.NONE)
    end += plain.startswith("ー", end)
    # ログ is not in プログラム, but サーバー is in データベースサーバー.
    before = len(_run(_KATAKANA_BEFORE, plain, 0, start)) if _run(_KATAKANA, plain, start, end) else 0
    after = len(_run(_KATAKANA, plain, end, len(plain))) if _run(_KATAKANA_BEFORE, plain, start, end) else 0
    if not before and not after:
        return end, Closeness.SAME
    is_part = all(size == 0 or size >= _SHORTEST_LOANWORD for size in (before, after))
    return end, Closeness.PART if is_part else Closeness.NONE


def _korean_edges(plain: str, start: int, end: int) -> Closeness:
    before = _run(_HANGUL_BEFORE, plain, 0, start) if _run(_HANGUL, plain, start, end) else ""
    after = _run(_HANGUL, plain, end, len(plain))
    if not before and (_KOREAN_PARTICLES.fullmatch(after) or (end - start > 1 and _KOREAN_VERB_ENDING.match(after))):
        return Closeness.SAME
    return Closeness.PART if end - start > 1 and len(before) != 1 else Closeness.NONE


def _run(letters: regex.Pattern[str], plain: str, start: int, end: int) -> str:
    found = letters.match(plain, start, end)
    return found[0] if found else ""
