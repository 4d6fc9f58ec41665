"""A term found in a source text, and what its translation should and should not say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import regex

from dragoman.glossary.concepts import Concept, Status, Term
from dragoman.glossary.inflection import Closeness, fold
from dragoman.text.spans import Span
from dragoman_models.languages import base_language, same_language, with_region

_SUBJECT_SEPARATOR = regex.compile(r"\s*[,;|/>]\s*")
_BETWEEN_CHOICES = regex.compile(r"(?:;| /) (?![^(]*\))")


@dataclass(frozen=True)
class TermHit:
    span: Span
    source: Term
    concept: Concept  # the likeliest sense
    preferred: Term | None  # the approved term to write; for do-not-translate, the source term
    admitted: tuple[Term, ...]
    forbidden: tuple[Term, ...]
    offered: tuple[Term, ...]  # unapproved terms, and those of senses that lost on priority or subject
    do_not_translate: bool
    doubt: str  # why it is not enforced, in a few words; empty if it is
    senses: tuple[Concept, ...]  # every concept that has the term, likeliest first

    @property
    def enforced(self) -> bool:
        return not self.doubt

    @property
    def accepted(self) -> tuple[Term, ...]:
        """Any of these satisfies the glossary, best first."""
        return (self.preferred, *self.admitted) if self.preferred else ()


class Sense(NamedTuple):
    """A concept whose term stands at some place in the source."""

    concept: Concept
    source: Term
    closeness: Closeness
    priority: int  # of its glossary; 0 is the highest
    targets: tuple[Term, ...]


def target_terms(concept: Concept, source: Term, language: str) -> tuple[Term, ...]:
    """Those of the nearest regional variant that the concept has, preferred ones first."""
    base = base_language(language)
    terms = [
        term
        for term in concept.terms
        if term.language == language
        or (base_language(term.language) in (base, "no", "nb") and same_language(term.language, language))
    ]
    if len(variants := {term.language for term in terms}) > 1:
        variants.discard(source.language)
        nearest = next((tag for tag in (language, with_region(language), base) if tag in variants), None)
        terms = [term for term in terms if term.language in ((nearest, base) if nearest else variants)]
        terms.sort(key=lambda term: term.language != nearest)
    if source.status == Status.DO_NOT_TRANSLATE:
        return (replace(source, language=language), *(term for term in terms if term.status == Status.FORBIDDEN))
    if ";" not in source.text and "/" not in source.text:
        terms = [choice for term in terms for choice in _choices(term)]
    return tuple(sorted(terms, key=lambda term: term.status not in (Status.PREFERRED, Status.DO_NOT_TRANSLATE)))


def decide(span: Span, senses: Sequence[Sense], language: str, subject: str) -> TermHit:
    """Weigh the senses of one term: by how well they fit the text, then by glossary priority, then by subject."""

    def rank(sense: Sense) -> tuple[bool, bool, int, bool, int]:
        is_usable = any(term.approved for term in sense.targets)
        is_on_subject = bool(subject and _subjects(subject) & _subjects(sense.concept.subject))
        return not is_usable, sense.closeness < Closeness.INFLECTED, sense.priority, not is_on_subject, -sense.closeness

    ranked = leading = senses
    if len(senses) > 1:
        ranked = sorted(senses, key=lambda sense: (rank(sense), sense.targets[0].status == Status.ADMITTED))
        leading = next(list(equals) for _, equals in groupby(ranked, rank))
    best = ranked[0]
    # A table often forbids a term in a row of its own, which is no rival sense.
    bans = [each for each in ranked if each.priority <= best.priority and not any(t.approved for t in each.targets)]
    forbidden = _distinct(t for sense in (*leading, *bans) for t in sense.targets if t.status == Status.FORBIDDEN)
    overruled = {t.text for each in bans if each.priority < best.priority for t in each.targets if t in forbidden}
    accepted = _distinct(t for sense in leading for t in sense.targets if t.approved and t.text not in overruled)
    forbidden = _distinct(forbidden, without=accepted)
    others = (term for sense in ranked for term in sense.targets if term.status != Status.FORBIDDEN)
    preferred = accepted[0] if accepted else None
    return TermHit(
        span,
        best.source,
        best.concept,
        preferred,
        accepted[1:],
        forbidden,
        _distinct(others, without=(*accepted, *forbidden)),
        preferred is not None and preferred.status == Status.DO_NOT_TRANSLATE,
        _doubt(leading, preferred, language),
        tuple({sense.concept.id: sense.concept for sense in ranked}.values()),
    )


def _choices(term: Term) -> list[Term]:
    """People type "Bildschirm; Monitor" into one cell, and no translation is to say both."""
    first, *others = _BETWEEN_CHOICES.split(term.text)
    if not others or term.status == Status.DO_NOT_TRANSLATE:
        return [term]
    status = Status.ADMITTED if term.status == Status.PREFERRED else term.status
    return [replace(term, text=first), *(replace(term, text=text, status=status) for text in others)]


def _doubt(leading: Sequence[Sense], preferred: Term | None, language: str) -> str:
    best = leading[0]
    if preferred is None or best.source.status in (Status.UNAPPROVED, Status.UNKNOWN):
        return "not approved"
    if best.closeness < Closeness.INFLECTED:
        return "part of a compound" if best.closeness == Closeness.PART else "perhaps another word"
    rivals = [sense for sense in leading if sense.targets[0].status != Status.ADMITTED] or leading
    if len(rivals) > 1 and any(
        all(fold(term.text) != fold(preferred.text) for term in sense.targets if term.approved) for sense in rivals
    ):
        return "several senses"
    if "-" in language and "-" in preferred.language and with_region(preferred.language) != with_region(language):
        return "another regional variant"
    return ""


def _subjects(subject: str) -> set[str]:
    return set(_SUBJECT_SEPARATOR.split(fold(subject)))


def _distinct(terms: Iterable[Term], without: Iterable[Term] = ()) -> tuple[Term, ...]:
    seen = {term.text for term in without}
    distinct: dict[str, Term] = {}
    for term in terms:
        if term.text not in seen:
            distinct.setdefault(term.text, term)
    return tuple(distinct.values())
