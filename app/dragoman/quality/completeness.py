"""Checks that a target is a translation of all of its source, and no more."""

from collections import Counter
from collections.abc import Iterator

import regex

from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding, Severity
from dragoman_models.languages import base_language

_DENSE = regex.compile(r"\p{Han}")
_SYLLABIC = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_ABJAD = regex.compile(r"[\p{Hebrew}\p{Arabic}]")
_LETTER = regex.compile(r"[\p{L}\p{M}\p{N}]")
_ORDINARY_RUN = regex.compile(r"\b\p{Ll}{2,}(?:[ ,\p{So}\p{Sk}]+\p{Ll}{2,}){2}\b")
_STUTTER = regex.compile(r"(\S.{0,11}?)\1{5,}")


def check_empty(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    if (target.text.is_blank and not source.text.is_blank) or (source.words and not _LETTER.search(target.text.plain)):
        yield Finding("empty", Severity.ERROR, "There is no translation")


def check_untranslated(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    if base_language(source.language) == base_language(target.language):
        return
    # Names and codes are rightly the same on both sides.
    ordinary = [word for word in source.words if word.isalpha() and word == word.lower()]
    present = {word.lower() for word in target.words}
    copied = sum(word in present for word in ordinary)
    whole = (0, len(target.text.plain))
    if len(ordinary) >= 3 and copied >= 0.9 * len(ordinary):
        yield Finding("untranslated", Severity.ERROR, "The source's words are left untranslated", whole)
    elif source.words == target.words and ordinary and len(source.words) > 1:
        yield Finding("untranslated", Severity.WARNING, "The target is the same as the source", whole)
    elif run := _copied_run(source, target):
        yield Finding("untranslated", Severity.WARNING, f"'{run[0]}' is left untranslated", run.span())


def check_repetition(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    for size, allowed in ((1, 2), (2, 2), (3, 2), (4, 2), (6, 1)):
        run, phrase = _longest_run(target.words, size)
        if run > allowed and run > 2 * _longest_run(source.words, size)[0] - 1 and not phrase.isdigit():
            yield Finding("repetition", Severity.ERROR, f"'{phrase}' is repeated {run} times in a row")
            return
    if (stutter := _STUTTER.search(target.prose)) and not _STUTTER.search(source.prose) and not stutter[1].isdigit():
        if stutter[1] != "\ufffc":
            yield Finding("repetition", Severity.ERROR, f"'{stutter[1].strip()}' repeats itself", stutter.span())
    elif len(target.words) >= 20 and _variety(target.words) < 0.6 * _variety(source.words):
        yield Finding("repetition", Severity.ERROR, "The translation goes round in circles")


def check_length(comparison: Comparison) -> Iterator[Finding]:
    length, limit = len(comparison.target.text.plain), comparison.max_length
    if limit is not None and length > limit:
        yield Finding("length", Severity.WARNING, f"It has {length} characters, and {limit} fit", (limit, length))
    # The constant allows for short texts, whose lengths vary far more.
    source, target = _size(comparison.source), _size(comparison.target)
    ratio = (target + 12) / (source + 12)
    if ratio < 0.6:
        severity = Severity.ERROR if ratio < 0.45 else Severity.WARNING
        yield Finding("length", severity, "It is much shorter than the source; part may be missing")
    elif ratio > 1.9:
        severity = Severity.ERROR if ratio > 2.5 else Severity.WARNING
        yield Finding("length", severity, "It is much longer than the source; something may be added")


def _copied_run(source: Side, target: Side) -> regex.Match[str] | None:
    """Three ordinary words in a row that the source has too."""
    return next((run for run in _ORDINARY_RUN.finditer(target.prose, overlapped=True) if run[0] in source.prose), None)


def _size(side: Side) -> float:
    """Length in Latin letters' worth."""
    prose = side.prose
    size = float(len(_LETTER.findall(prose)))
    if prose.isascii():
        return size
    return size + sum(
        more * len(script.findall(prose)) for script, more in ((_DENSE, 2), (_SYLLABIC, 0.7), (_ABJAD, 0.2))
    )


def _longest_run(words: list[str], size: int) -> tuple[int, str]:
    """How often some phrase of this many words comes in a row at most, and that phrase."""
    best, end, streak = 0, 0, 0
    for at in range(size, len(words)):
        streak = streak + 1 if words[at] == words[at - size] else 0
        if streak > best:
            best, end = streak, at
    return best // size + 1, " ".join(words[max(0, end - size + 1) : end + 1])


def _variety(words: list[str]) -> float:
    phrases = Counter(zip(words, words[1:], words[2:], strict=False))
    return len(phrases) / phrases.total() if phrases else 1.0
