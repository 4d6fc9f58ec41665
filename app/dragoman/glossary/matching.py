"""Finding a job's terms in its source, and checking a translation for them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from dragoman.glossary.concepts import POLICY_FIELD, Concept, Term, TermStatus
from dragoman.glossary.hits import Sense, TermHit, decide, target_terms
from dragoman.glossary.inflection import Closeness
from dragoman.glossary.occurrences import Occurrence, TokenisedText, find_term, tokenise
from dragoman.glossary.store import load_concepts, look_up_key, refresh_keys, revisions
from dragoman.glossary.word_classes import is_other_word_class
from dragoman.library.database import Library
from dragoman.library.policies import Policy
from dragoman.text.placeholders import find_placeholders
from dragoman.text.spans import Span
from dragoman_models.languages import base_language, same_language

_CACHED_KEYS, _CACHED_CONCEPTS = 1 << 17, 1 << 14


class ForbiddenUse(NamedTuple):
    span: Span  # in the translation
    term: Term
    hit: TermHit | None  # None for a term that is forbidden whatever the source says


class Terminology:
    """The glossaries of one job, highest priority first. Every lookup sees every change made so far, by anyone."""

    def __init__(
        self,
        library: Library,
        glossary_ids: Sequence[int],
        source_language: str,
        target_language: str,
        subject: str = "",
        needed: Policy = Policy.NO_MACHINE,
    ) -> None:
        """Open the glossaries, leaving out terms that were taken from text with a stricter policy than `needed`."""
        self._needed, self.has_left_out_terms = needed, False
        self.library, self.glossary_ids = library, list(dict.fromkeys(glossary_ids))
        self.source_language, self.target_language, self.subject = source_language, target_language, subject
        self._revision: tuple[int, ...] = ()
        self._look_up = lru_cache(_CACHED_KEYS)(partial(look_up_key, library, self.glossary_ids))
        self._concept = lru_cache(_CACHED_CONCEPTS)(self._read_concept)
        self._pairs = lru_cache(_CACHED_CONCEPTS)(self._read_pairs)
        for glossary_id in self.glossary_ids:
            refresh_keys(library, glossary_id)

    def revision(self) -> tuple[int, ...]:
        """Return a value that differs whenever the glossaries have changed."""
        return revisions(self.library, self.glossary_ids)

    def find(self, plain: str) -> list[TermHit]:
        """Return the terms of a source text, in order. Of terms that overlap, the longest is taken."""
        if not self._catch_up():
            return []
        passage = tokenise(plain, base_language(self.source_language))
        senses: dict[Span, list[Sense]] = defaultdict(list)
        for at in range(len(passage.readings)):
            for concept_id in self._candidates(passage, at):
                for concept, source, priority, targets in self._pairs(concept_id):
                    for span, found, _ in passage.occurrences(source, at):
                        is_other = is_other_word_class(plain, span, concept, source, targets[0])
                        closeness = Closeness.RELATED if is_other else found
                        senses[span].append(Sense(concept, source, closeness, priority, targets))
        spans = _longest(senses, plain)
        return [decide(span, senses[span], self.target_language, self.subject) for span in spans]

    def find_used(self, hit: TermHit, translation: str) -> Span | None:
        """Return where the translation has one of the hit's accepted terms, in any inflection or inside a compound."""
        banned = self._occurrences(hit.forbidden, translation)
        for _, found in self._occurrences(hit.accepted, translation):
            if not any(_outweighs(other, found) for _, other in banned):
                return found.span
        return None

    def find_replaced(self, hit: TermHit, translation: str) -> tuple[Term, Span] | None:
        """Return a term of the hit that an import has since replaced, and where the translation has it."""
        replaced = self._occurrences((term for term in hit.offered if term.status == TermStatus.REPLACED), translation)
        return next(((term, found.span) for term, found in replaced), None)

    def find_missing(self, hits: Iterable[TermHit], translation: str) -> list[TermHit]:
        """Return the enforced hits whose terms the translation lacks, each concept once."""
        missing = {
            hit.concept.id: hit for hit in reversed(list(hits)) if hit.enforced and not self.find_used(hit, translation)
        }
        return sorted(missing.values(), key=lambda hit: hit.span)

    def find_forbidden(self, hits: Sequence[TermHit], translation: str) -> list[ForbiddenUse]:
        """Find the terms that the hits forbid, and forbidden terms of entries with no term in the source language."""
        bans: dict[Term, TermHit | None] = dict.fromkeys(self._blacklisted(translation))
        bans |= {term: hit for hit in reversed(hits) for term in hit.forbidden}
        banned = [each for each in self._occurrences(bans, translation) if each[1].closeness > Closeness.RELATED]
        allowed = self._occurrences({term for hit in hits for term in hit.accepted}, translation) if banned else []
        uses = {
            found.span: ForbiddenUse(found.span, term, bans[term])
            for term, found in banned
            if all(_outweighs(found, other) for _, other in allowed if _overlap(found.span, other.span))
        }
        return [uses[span] for span in _longest(uses, translation)]

    def _occurrences(self, terms: Iterable[Term], translation: str) -> list[tuple[Term, Occurrence]]:
        return [(term, found) for term in terms for found in find_term(term, translation, self.target_language)]

    def _blacklisted(self, translation: str) -> list[Term]:
        if not self._catch_up():
            return []
        passage = tokenise(translation, base_language(self.target_language))
        ids = {each for at in range(len(passage.readings)) for each in self._candidates(passage, at, parts=False)}
        return [
            term
            for concept in filter(None, map(self._concept, sorted(ids)))
            if not any(_is_in(term, self.source_language) for term in concept.terms)
            for term in concept.terms
            if term.status == TermStatus.FORBIDDEN and _is_in(term, self.target_language)
        ]

    def _catch_up(self) -> bool:
        """Forget what may have changed, and tell whether there is any glossary."""
        if (revision := self.revision()) != self._revision:
            self._revision = revision
            for remembered in (self._look_up, self._concept, self._pairs):
                remembered.cache_clear()
        return bool(revision)

    def _candidates(self, passage: TokenisedText, at: int, *, parts: bool = True) -> list[int]:
        """Return the ids of the concepts whose terms may begin at a token, by any reading of the text."""
        stems, language = passage.inflection.stems, passage.language
        found: set[int] = set()
        for part in passage.parts(at) if parts else ():
            for stem in stems(part.word):
                concept_ids, _ = self._look_up(language, stem)
                found.update(concept_ids)
        paths = {("", at)}
        while paths:
            prefix, position = paths.pop()
            for reading in passage.readings[position]:
                for stem in stems(reading.word):
                    concept_ids, goes_on = self._look_up(language, prefix + stem)
                    found.update(concept_ids)
                    if goes_on and reading.after < len(passage.readings):
                        paths.add((f"{prefix}{stem} ", reading.after))
        return sorted(found)

    def _read_concept(self, concept_id: int) -> Concept | None:
        if not (concept := next(iter(load_concepts(self.library, [concept_id])), None)):
            return None
        if (part := _allowed_part(self.library, concept, self._needed)) is concept:
            return concept
        self.has_left_out_terms = True
        # With no source term left, what the entry forbids would be forbidden everywhere.
        return part if any(_is_in(term, self.source_language) for term in part.terms) else None

    def _read_pairs(self, concept_id: int) -> list[tuple[Concept, Term, int, tuple[Term, ...]]]:
        """Return each source term of a concept that has anything to say about the target language."""
        concept = self._concept(concept_id)
        if concept is None or concept.glossary_id not in self.glossary_ids:
            return []
        # A name that stays as it is in the target is a name in the source too, with its capitals.
        names = {term.text for term in concept.terms if term.status == TermStatus.DO_NOT_TRANSLATE}
        terms = [replace(t, status=TermStatus.DO_NOT_TRANSLATE) if t.text in names else t for t in concept.terms]
        return [
            (concept, term, self.glossary_ids.index(concept.glossary_id), targets)
            for term in terms
            if _is_in(term, self.source_language) and term.language != self.target_language
            if (targets := target_terms(concept, term, self.target_language))
        ]


def _is_in(term: Term, language: str) -> bool:
    return term.language == language or same_language(term.language, language)


def _longest(spans: Iterable[Span], plain: str) -> list[Span]:
    """Return the spans in order, without those that overlap a longer one or lie in a placeholder or an address."""
    if not (spans := sorted(spans, key=lambda span: (span.start - span.end, span.start))):
        return []
    taken, protected = bytearray(len(plain)), bytearray(len(plain))
    placeholders = {(each.start, each.end) for each in find_placeholders(plain)}
    for start, end in placeholders:
        protected[start:end] = b"\1" * (end - start)
    chosen = []
    for span in spans:
        start, end = span
        if not any(taken[start:end]) and (span in placeholders or not all(protected[start:end])):
            taken[start:end] = b"\1" * (end - start)
            chosen.append(span)
    return sorted(chosen)


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _outweighs(one: Occurrence, other: Occurrence) -> bool:
    """Tell whether the text has the one term rather than the other: Email for E-Mail, Bildschirm for Schirm."""
    weights = [(each.span.end - each.span.start, each.closeness, each.as_written) for each in (one, other)]
    return _overlap(one.span, other.span) and weights[0] > weights[1]


def _allowed_part(library: Library, concept: Concept, needed: Policy) -> Concept:
    """Return the entry with only those terms that may go to models for which `needed` is the least permission."""
    if needed is Policy.NO_MACHINE:
        return concept
    if concept.value_of(POLICY_FIELD) == Policy.NO_MACHINE:
        return replace(concept, terms=())
    terms = tuple(term for term in concept.terms if term.provenance.allows(library, needed))
    return concept if len(terms) == len(concept.terms) else replace(concept, terms=terms)
