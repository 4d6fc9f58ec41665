"""A term found in a source text, and what its translation should and should not say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import regex

from dragoman.glossary.concepts import Concept, Term, TermStatus
from dragoman.glossary.inflection import Closeness, fold
from dragoman.glossary.statuses import is_either_way, only_forbids, states_status
from dragoman.text.spans import Span
from dragoman_messages.message import Message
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
    offered: tuple[Term, ...]  # replaced and unapproved terms, and those of senses that lost on priority or subject
    do_not_translate: bool
    doubt: Message | None  # why it is not enforced, in a few words
    senses: tuple[Concept, ...]  # every concept that has the term, likeliest first
    rivals: tuple[Term, ...] = ()  # those of the admitted that entries of equal rank prefer; only the text can choose

    @property
    def enforced(self) -> bool:
        return not self.doubt

    @property
    def accepted(self) -> tuple[Term, ...]:
        """The terms that satisfy the glossary, best first."""
        return (self.preferred, *self.admitted) if self.preferred else ()

    def with_rival(self, at: int) -> "TermHit":
        """Return the hit with the rival at this index as the term to write, if there is one."""
        if at >= len(self.rivals):
            return self
        rival = self.rivals[at]
        return replace(self, preferred=rival, admitted=_distinct(self.accepted, without=[rival]), rivals=())


class Sense(NamedTuple):
    """A concept whose term stands at some place in the source."""

    concept: Concept
    source: Term
    closeness: Closeness
    priority: int  # of its glossary; 0 is the highest
    targets: tuple[Term, ...]


def target_terms(concept: Concept, source: Term, language: str) -> tuple[Term, ...]:
    """Return a concept's translations in the nearest regional variant that it has, preferred ones first."""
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
    if source.status == TermStatus.DO_NOT_TRANSLATE:
        return (replace(source, language=language), *(term for term in terms if term.status == TermStatus.FORBIDDEN))
    if _is_ban_reversed(concept, source):
        # A table may have meant the other term, so that one is never enforced unless the entry approves it.
        status = TermStatus.FORBIDDEN if is_either_way(concept) else TermStatus.UNAPPROVED
        terms = [replace(t, status=status) if t.approved and not states_status(concept, t) else t for t in terms]
    if ";" not in source.text and "/" not in source.text:
        terms = [choice for term in terms for choice in _choices(term)]
    return tuple(sorted(terms, key=lambda term: term.status not in (TermStatus.PREFERRED, TermStatus.DO_NOT_TRANSLATE)))


def decide(span: Span, senses: Sequence[Sense], language: str, subject: str) -> TermHit:
    """Weigh the senses of one term: by how well they fit the text and the job, then by priority, then by subject.

    Where several weigh the same, a translation needs a term from any one of them.
    """

    def rank(sense: Sense) -> tuple[bool | int, ...]:
        is_on_subject = bool(subject and _subjects(subject) & _subjects(sense.concept.subject))
        doubt = _doubt(sense, language)
        # Inside a sentence, the capital of Word shows that it is the name.
        is_by_case = sense.source.minds_case and span.start > 0
        is_unapproved = doubt is not None and doubt.code == "glossary.doubt-unapproved"
        return is_unapproved, bool(doubt), sense.priority, not is_on_subject, -sense.closeness, not is_by_case

    ranked = leading = senses
    if len(senses) > 1:
        senses = [_overruled(sense, senses) for sense in senses]
        contested = {term.text for sense in senses for term in sense.targets if term.status == TermStatus.FORBIDDEN}
        ranked = sorted(senses, key=lambda s: (rank(s), s.targets[0].text in contested, not _prefers_one(s)))
        leading = next(list(equals) for _, equals in groupby(ranked, rank))
    best = ranked[0]
    accepted = _distinct(term for sense in leading for term in sense.targets if term.approved)
    # A table often forbids a term in a row of its own, which is no rival sense.
    bans = (term for sense in (*leading, *filter(_is_ban, ranked)) for term in sense.targets)
    forbidden = _distinct((term for term in bans if term.status == TermStatus.FORBIDDEN), without=accepted)
    others = (term for sense in ranked for term in sense.targets if term.status != TermStatus.FORBIDDEN)
    preferred = accepted[0] if accepted else None
    return TermHit(
        span,
        best.source,
        best.concept,
        preferred,
        accepted[1:],
        forbidden,
        _distinct(others, without=(*accepted, *forbidden)),
        preferred is not None and preferred.status == TermStatus.DO_NOT_TRANSLATE,
        _doubt(best, language),
        tuple({sense.concept.id: sense.concept for sense in ranked}.values()),
        _distinct((sense.targets[0] for sense in leading if _prefers_one(sense)), without=accepted[:1]),
    )


def _prefers_one(sense: Sense) -> bool:
    return sense.targets[0].status in (TermStatus.PREFERRED, TermStatus.DO_NOT_TRANSLATE)


def _is_ban(sense: Sense) -> bool:
    return not any(term.approved for term in sense.targets)


def _is_ban_reversed(concept: Concept, source: Term) -> bool:
    return source.status == TermStatus.FORBIDDEN and only_forbids(concept, source.language)


def _overruled(sense: Sense, senses: Sequence[Sense]) -> Sense:
    """Return the sense with terms forbidden that a higher glossary forbids, or its own in the same subject."""

    def binds(ban: Sense) -> bool:
        if ban.closeness < min(sense.closeness, Closeness.INFLECTED) or not _is_ban(ban):
            return False
        if ban.priority != sense.priority:
            return ban.priority < sense.priority
        # A row that forbids its terms in several languages may repeat a good one in this language.
        is_plain = sum(only_forbids(ban.concept, language) for language in ban.concept.languages) < 2
        return is_plain and ban.concept.subject == sense.concept.subject

    banned = {term.text for ban in filter(binds, senses) for term in ban.targets if term.status == TermStatus.FORBIDDEN}
    targets = (replace(term, status=TermStatus.FORBIDDEN) if term.text in banned else term for term in sense.targets)
    return sense._replace(targets=tuple(sorted(targets, key=lambda term: not term.approved)))


def _choices(term: Term) -> list[Term]:
    """Split a term such as "Bildschirm; Monitor", which people type into one cell, into its alternatives."""
    first, *others = _BETWEEN_CHOICES.split(term.text)
    if not others or term.status == TermStatus.DO_NOT_TRANSLATE:
        return [term]
    status = TermStatus.ADMITTED if term.status == TermStatus.PREFERRED else term.status
    return [replace(term, text=first), *(replace(term, text=text, status=status) for text in others)]


def _doubt(sense: Sense, language: str) -> Message | None:
    """Return why the sense cannot be enforced, or None if it can."""
    term = next((term for term in sense.targets if term.approved), None)
    if term is None or sense.source.status in (TermStatus.UNAPPROVED, TermStatus.UNKNOWN):
        return Message("glossary.doubt-unapproved")
    if sense.closeness < Closeness.INFLECTED:
        return Message("glossary.doubt-compound" if sense.closeness == Closeness.PART else "glossary.doubt-other-word")
    if "-" in language and "-" in term.language and with_region(term.language) != with_region(language):
        return Message("glossary.doubt-other-region")
    return None


def _subjects(subject: str) -> set[str]:
    return set(_SUBJECT_SEPARATOR.split(fold(subject)))


def _distinct(terms: Iterable[Term], without: Iterable[Term] = ()) -> tuple[Term, ...]:
    seen = {term.text for term in without}
    distinct: dict[str, Term] = {}
    for term in terms:
        if term.text not in seen:
            distinct.setdefault(term.text, term)
    return tuple(distinct.values())
