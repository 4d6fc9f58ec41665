"""The check of meaning for whole segments, with their tags, their glossary terms and any number of sentences."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from dragoman.quality.findings import Finding
from dragoman.quality.meaning.checker import MeaningChecker, PairToRead
from dragoman.quality.risk import WordScore
from dragoman.quality.terms import approved_terms
from dragoman.text.sentences import sentence_starts
from dragoman.text.stretches import Stretch, spliced
from dragoman.text.tagged import Text
from dragoman.text.words import find_words, has_letters
from dragoman_models.languages import base_language, is_unspaced
from dragoman_models.unpacked import lemmas

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology

MOST_WORDS = 80  # that are read at once. Where a script has no spaces, twice as many characters
_MOST_MOVED = 0.1  # of a segment's length
_LEAST_SURPRISE = 0.1


class SegmentMeaning(NamedTuple):
    findings: tuple[Finding, ...]
    probability: float  # of the likeliest fault
    surprise: float  # the negative log-probability of the translation, or of its least likely sentence
    surprises: tuple[WordScore, ...]  # the same for each word that is a surprise at all


def check_meaning(
    checker: MeaningChecker, pairs: Sequence[tuple[Text, Text]], terminology: "Terminology | None"
) -> list[SegmentMeaning | None]:
    """Return what the check says about each source and target, or None where it can read no part of them."""
    passages, places = [], []
    for number, pair in enumerate(pairs):
        source, target = map(_readable, pair, checker.languages)
        for in_source, in_target in _parts((source, target), checker.languages) if source != target else ():
            texts = source[slice(*in_source)], target[slice(*in_target)]
            passages.append(PairToRead(*texts, approved_terms(terminology, *texts)))
            places.append((number, in_source[0], in_target[0]))
    results: list[SegmentMeaning | None] = [None] * len(pairs)
    for (number, source_start, target_start), meaning in zip(places, checker.check(passages), strict=True):
        source_text, target_text = pairs[number]
        in_source_text, in_target_text = _in_plain(source_text, source_start), _in_plain(target_text, target_start)
        findings = (
            replace(
                finding,
                source_span=finding.source_span and in_source_text(finding.source_span),
                target_span=finding.target_span and in_target_text(finding.target_span),
                suggestion=finding.suggestion.upper() if target_text.plain.isupper() else finding.suggestion,
            )
            for finding in meaning.findings
        )
        words = (WordScore(in_target_text(span), it) for span, it in meaning.surprises if it >= _LEAST_SURPRISE)
        before = results[number] or SegmentMeaning((), 0.0, 0.0, ())
        worst = max(before.probability, meaning.probability), max(before.surprise, meaning.surprise)
        results[number] = SegmentMeaning((*before.findings, *findings), *worst, (*before.surprises, *words))
    return results


def _readable(text: Text, language: str) -> str:
    """Return the text as the models read it best. They have seen little that is all in capitals."""
    spaced = text.spaced()
    if not spaced.isupper():
        return spaced
    known = lemmas(base_language(language))
    edits = []
    for at, (start, end, word) in enumerate(find_words(spaced)):
        is_small = at > 0 and (not known or word.lower() in known)
        if len(written := word.lower() if is_small else word.capitalize()) == len(word):
            edits.append((start, end, written))
    return spliced(spaced, edits)


def _parts(texts: tuple[str, str], languages: tuple[str, str]) -> list[tuple[Stretch, ...]]:
    """Return the places that are read together: each pair of sentences or, if they do not pair off, the whole."""

    def is_readable(part: tuple[Stretch, ...]) -> bool:
        sides = [(text[slice(*place)], language) for text, place, language in zip(texts, part, languages, strict=True)]
        return all(has_letters(it) and len(find_words(it)) <= MOST_WORDS * (1 + is_unspaced(its)) for it, its in sides)

    sources, targets = (
        list(pairwise([0, *sentence_starts(text, language), len(text)]))
        for text, language in zip(texts, languages, strict=True)
    )
    whole: tuple[Stretch, ...] = tuple((0, len(text)) for text in texts)
    parts = list(zip(sources, targets, strict=True)) if len(sources) == len(targets) else [whole]
    # A translator may have moved words to the next sentence, which shows in their lengths.
    shares = (
        [(end - start) / max(len(text), 1) for (start, end), text in zip(part, texts, strict=True)] for part in parts
    )
    if is_readable(whole) and any(abs(one - other) > _MOST_MOVED for one, other in shares):
        return [whole]
    return list(filter(is_readable, parts))


def _in_plain(text: Text, start: int) -> Callable[[Stretch], Stretch]:
    """Return what moves a span from a part of the spaced text into the plain one, which may lack some spaces."""
    spaced = text.spaced()
    if spaced == text.plain:
        return lambda span: (start + span[0], start + span[1])
    visible = [offset for offset, character in enumerate(text.plain) if not character.isspace()]
    seen = [0, *accumulate(not character.isspace() for character in spaced)]
    return lambda span: (visible[seen[start + span[0]]], visible[seen[start + span[1]] - 1] + 1)
