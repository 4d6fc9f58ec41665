"""Cutting a text into the words that terms are made of, in scripts with spaces and without."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from dragoman.glossary.extraction.vocabulary import Lexeme, Lexicon, WordKind
from dragoman.glossary.unspaced import UNSPACED_LETTER, without_particles
from dragoman.text.placeholders import without_placeholders

_LETTERS = r"[\p{L}\p{M}\p{N}_\u00ad\u200c\u200d]+"
_SPACED = rf"{_LETTERS}(?:(?:[-‐‑'’.]|/(?=\d)){_LETTERS})*|\S"
_ELIDED = r"(?i:\p{L}|\p{L}*qu|\p{L}*ll|un)['’](?=\p{L})"
_FOREIGN = rf"[[\p{{L}}\p{{N}}_]--{UNSPACED_LETTER}]+"
# Japanese nouns are runs of one script, or two kanji with their kana, as 読み込み. One kanji before kana is a verb.
_JAPANESE = (
    r"(?P<noun>\p{Han}[いきちびみり]\p{Han}(?:[えきけしみめりれ]|わせ)(?![たてまなるら])|[\p{Katakana}ー]{2,}"
    rf"|[\p{{Han}}々]{{2,}}(?:[きけみり](?![たてまらる]))?"
    rf"|\p{{Han}}(?![\p{{Hiragana}}--[のをはがにでと]])|{_FOREIGN})|\p{{Hiragana}}+|\S"
)
_PATTERNS = {"ja": _JAPANESE} | dict.fromkeys(("ca", "fr", "it"), f"{_ELIDED}|{_SPACED}")
_WORDS = {language: regex.compile(pattern, regex.VERSION1) for language, pattern in _PATTERNS.items()}
_SPACED_WORD = regex.compile(_SPACED)
# By the first letter of jieba's tags. What it tags as verbs, suffixes and measure words often ends a noun.
_CHINESE_KINDS = (
    dict.fromkeys("nejlgsz", WordKind.NOUN)
    | dict.fromkeys("ab", WordKind.ADJECTIVE)
    | dict.fromkeys("kqv", WordKind.VERB)
)
_PARTICLE = Lexeme(WordKind.SMALL, "", "", 1)


class TaggedWord(NamedTuple):
    start: int
    end: int
    text: str
    entry: Lexeme


def words_of(plain: str, vocabulary: Lexicon) -> list[TaggedWord]:
    """Return the words of a text, and the punctuation between them. A placeholder is a row of marks."""
    plain, language = without_placeholders(plain), vocabulary.language
    if language in _CUTTERS:
        return list(_CUTTERS[language](plain, vocabulary))
    entry = vocabulary.entry
    return [
        TaggedWord(*each.span(), each[0], entry(each[0])) for each in _WORDS.get(language, _SPACED_WORD).finditer(plain)
    ]


def _chinese(plain: str, vocabulary: Lexicon) -> Iterator[TaggedWord]:
    import rjieba

    end = 0
    for text, tag in rjieba.tag(plain):
        start, end, entry = end, end + len(text), vocabulary.entry(text)
        if entry.kind is WordKind.NOUN and tag != "vn" and not (tag == "x" and len(text) > 1):
            kind = _CHINESE_KINDS.get(tag[0], WordKind.SMALL)
            entry = entry._replace(kind=WordKind.SMALL if len(text) == 1 and kind is WordKind.ADJECTIVE else kind)
        if not text.isspace():
            yield TaggedWord(start, end, text, entry)


def _japanese(plain: str, vocabulary: Lexicon) -> Iterator[TaggedWord]:
    for found in _WORDS["ja"].finditer(plain):
        entry = vocabulary.entry(found[0])
        if not found["noun"]:
            entry = entry._replace(kind=WordKind.SMALL)
        elif entry.kind is WordKind.NOUN and plain.startswith(("し", "する", "され", "でき", "け", "え"), found.end()):
            entry = entry._replace(kind=WordKind.VERB)
        # Style guides disagree about the long vowel of サーバー.
        yield TaggedWord(*found.span(), found[0], entry._replace(key=entry.key.removesuffix("ー")))


def _korean(plain: str, vocabulary: Lexicon) -> Iterator[TaggedWord]:
    for found in _SPACED_WORD.finditer(plain):
        noun = without_particles(found[0])
        end = found.start() + len(noun)
        if noun:
            yield TaggedWord(found.start(), end, noun, vocabulary.entry(noun))
        if end < found.end():
            yield TaggedWord(end, found.end(), found[0][len(noun) :], _PARTICLE)


_CUTTERS = {"ja": _japanese, "ko": _korean, "zh": _chinese}
