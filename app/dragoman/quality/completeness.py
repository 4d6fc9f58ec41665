"""Checks that a target is a translation of all of its source, and no more."""

from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean

import regex

from dragoman.quality.comparison import Comparison, Side, reading_entities
from dragoman.quality.findings import Finding, Severity, no_translation
from dragoman.text.frequencies import RAREST_LISTED, word_frequencies
from dragoman.text.measures import without_unit_symbols
from dragoman.text.pseudo_letters import pseudo_word
from dragoman.text.words import find_words, has_letters
from dragoman_messages.message import Message
from dragoman_models.languages import base_language

_DENSE = regex.compile(r"\p{Han}")
_SYLLABIC = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_ABJAD = regex.compile(r"[\p{Hebrew}\p{Arabic}]")
_LETTER = regex.compile(r"[\p{L}\p{M}\p{N}]")
_ORDINARY_RUN = regex.compile(r"\b\p{Ll}{2,}(?:[ ,\p{So}\p{Sk}]+\p{Ll}{2,}){2}\b")
# How many words a phrase has, and how often it may come in a row.
_RUNS = ((1, 2), (2, 2), (3, 2), (4, 2), (5, 2), (6, 1))
# How much commoner a title's words are in their own language than in another. A name is about as common in both.
_OF_ONE_LANGUAGE = 10
_SMALL_WORD = 0.005  # as a share of general text; names have "of" and "the" too
_NAME_OR_CODE = regex.compile(r"\p{Ll}\p{Lu}|[®™©_]|\p{L}\.\p{L}|\b(?:Inc|Ltd|LLC|Corp|GmbH|AG)\b")
_STUTTER = regex.compile(r"(\S.{0,11}?)\1{5,}")


def check_empty(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    if (target.text.is_blank and not source.text.is_blank) or (source.words and not _LETTER.search(target.text.plain)):
        yield no_translation()


def check_pseudo(comparison: Comparison) -> Iterator[Finding]:
    if span := pseudo_word(comparison.source.text.plain, comparison.target.text.plain):
        yield Finding.of(Message("pseudo.text"), Severity.ERROR, span)


@reading_entities
def check_untranslated(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    if base_language(source.language) == base_language(target.language):
        return
    # Names and codes are rightly the same on both sides.
    bare = without_unit_symbols(source.prose)
    words = source.words if bare == source.prose else [word.text for word in find_words(bare)]
    ordinary = [word for word in words if word.isalpha() and word == word.lower() and word != "x"]
    present = {word.lower() for word in target.words}
    copied = sum(word in present for word in ordinary)
    whole = (0, len(target.text.plain))
    if len(ordinary) >= 3 and copied >= 0.9 * len(ordinary):
        yield Finding.of(Message("untranslated.all"), Severity.ERROR, whole)
    elif source.words == target.words and any(len(word) > 2 for word in ordinary) and len(source.words) > 1:
        yield Finding.of(Message("untranslated.same"), Severity.WARNING, whole)
    elif source.words == target.words and _is_title(words, comparison):
        yield Finding.of(Message("untranslated.title"), Severity.WARNING, whole)
    elif run := _copied_run(source, target):
        yield Finding.of(Message("untranslated.part", words=run[0]), Severity.WARNING, run.span(), about=run[0])


def check_repetition(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    words = [word.lower() for word in target.words]
    has_repeats = len(set(words)) < len(words)
    for size, allowed in _RUNS if has_repeats else ():
        run, end = _longest_run(words, size)
        if run <= allowed:
            continue
        # A word of the source may be several in the target, or several characters.
        there = max(_longest_run([word.lower() for word in source.words], other)[0] for other, _ in _RUNS)
        first, last, final = (target.located_words[at] for at in (end - run * size + 1, end - size + 1, end))
        is_grammar = run * size == 3 and "," in target.prose[first.start : final.end]  # die, die die Regel kennen
        phrase = target.prose[last.start : final.end]
        if not is_grammar and run >= 2 * there + (there > 1) and has_letters(phrase):
            message = Message("repetition.phrase", phrase=phrase, count=run)
            yield Finding.of(message, Severity.ERROR, (first.start, final.end), about=phrase)
            return
    if (stutter := _STUTTER.search(target.prose)) and not _STUTTER.search(source.prose) and not stutter[1].isdigit():
        if stutter[1].strip("\ufffc\n "):
            piece = stutter[1].strip()
            yield Finding.of(Message("repetition.stutter", piece=piece), Severity.ERROR, stutter.span(), about=piece)
    elif len(target.words) >= 20 and _variety(target.words) < 0.6 * _variety(source.words):
        yield Finding.of(Message("repetition.circles"), Severity.ERROR, (0, len(target.prose)))


def check_length(comparison: Comparison) -> Iterator[Finding]:
    length, limit, end = comparison.target.length, comparison.max_length, len(comparison.target.prose)
    if limit is not None and length > limit:
        message = Message("length.limit", length=length, limit=limit)
        yield Finding.of(message, Severity.WARNING, (end - length + limit, end), about=str(length))
    # The constant allows for short texts, whose lengths vary far more.
    source, target = size_of(comparison.source), size_of(comparison.target)
    ratio = (target + 12) / (source + 12)
    if ratio < 0.6:
        severity = Severity.ERROR if ratio < 0.45 else Severity.WARNING
        yield Finding.of(Message("length.short"), severity)
    elif ratio > 1.9:
        severity = Severity.ERROR if ratio > 2.5 else Severity.WARNING
        yield Finding.of(Message("length.long"), severity)


def _is_title(words: list[str], comparison: Comparison) -> bool:
    """Tell whether a text's words are the source language's own, though their capitals suggest a name."""
    source, target, terminology = comparison.source, comparison.target, comparison.terminology
    # Short words in capitals are acronyms or the names of keys.
    words = [word.casefold() for word in words if word.isalpha() and len(word) > (3 if word.isupper() else 1)]
    if not words or _NAME_OR_CODE.search(source.prose):
        return False
    here, there = word_frequencies(source.language), word_frequencies(target.language)
    own = {word: here.get(word, RAREST_LISTED) for word in words}
    ratios = [share / there.get(word, RAREST_LISTED) for word, share in own.items() if share < _SMALL_WORD]
    if not (here and there and ratios) or geometric_mean(ratios) < _OF_ONE_LANGUAGE:
        return False
    # Where the glossary has a term for it, the check of terms is the judge.
    return not (terminology and any(hit.enforced for hit in terminology.find(source.text.plain)))


def _copied_run(source: Side, target: Side) -> regex.Match[str] | None:
    """Return three ordinary words in a row that the source has too."""
    return next((run for run in _ORDINARY_RUN.finditer(target.prose, overlapped=True) if run[0] in source.prose), None)


def size_of(side: Side) -> float:
    """Return a text's length as a number of Latin letters that would say as much."""
    prose = side.prose
    size = float(len(_LETTER.findall(prose)))
    if prose.isascii():
        return size
    return size + sum(
        more * len(script.findall(prose)) for script, more in ((_DENSE, 2), (_SYLLABIC, 0.7), (_ABJAD, 0.2))
    )


def _longest_run(words: list[str], size: int) -> tuple[int, int]:
    """Return how often a phrase of this many words comes in a row at most, and the index of its last word."""
    best, end, streak = 0, 0, 0
    for at in range(size, len(words)):
        streak = streak + 1 if words[at] == words[at - size] else 0
        if streak > best:
            best, end = streak, at
    return best // size + 1, end


def _variety(words: list[str]) -> float:
    """Return the share of a text's runs of three words that are distinct."""
    phrases = Counter(zip(words, words[1:], words[2:], strict=False))
    return len(phrases) / phrases.total() if phrases else 1.0
