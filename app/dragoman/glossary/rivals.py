"""Several entries for one term: which of them a newer list replaces, and where they disagree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dragoman.glossary.concepts import Concept, Term, TermStatus
from dragoman.glossary.inflection import fold
from dragoman.glossary.statuses import is_either_way, only_forbids, states_status
from dragoman.glossary.updating import updated
from dragoman_messages.message import Message
from dragoman_models.languages import language_name, same_language

_LEADING = (TermStatus.PREFERRED, TermStatus.DO_NOT_TRANSLATE)


def headword(concept: Concept, source: str | None) -> Term:
    """Return the term that an entry is listed under: its best in the source language, or else in its first."""
    terms = [term for term in concept.terms if source and same_language(term.language, source)]
    terms = terms or [term for term in concept.terms if term.language == concept.terms[0].language]
    return min(terms, key=lambda term: term.status not in _LEADING)


def is_same_term(one: Term, other: Term) -> bool:
    """Tell whether two terms are the same. Screen is screen, but IT is not it."""
    if not same_language(one.language, other.language):
        return False
    return one.text == other.text or (fold(one.text) == fold(other.text) and not (one.minds_case or other.minds_case))


def _is_same_sense(one: Concept, other: Concept) -> bool:
    """Tell whether they came with the same id, or nothing that both state tells them apart."""
    if (own_id := one.native.get("tbx", {}).get("id")) and own_id == other.native.get("tbx", {}).get("id"):
        return True
    pairs = ((one.value_of(name), other.value_of(name)) for name in ("subject", "definition", "partOfSpeech"))
    return not any(first and second and fold(first) != fold(second) for first, second in pairs)


def earlier_forms(head: Term, listed: Sequence[Concept], others: Sequence[Concept]) -> list[Concept]:
    """Return those of a glossary's other entries that have the headword and the sense of a newer list's entries."""
    same = [
        old
        for old in others
        if is_same_term(head, headword(old, head.language)) and any(_is_same_sense(old, new) for new in listed)
    ]
    # Where the glossary has several senses and the list does not say which it means, it means none of them.
    return same if all(_is_same_sense(same[0], each) for each in same[1:]) else []


def with_replaced(old: Concept, listed: Sequence[Concept], head: Term) -> Concept:
    """Return the old entry, with its preferred translation replaced where the newer list prefers another."""
    statuses = {(term.language, term.text): term.status for concept in listed for term in concept.terms}
    # What the glossary has admitted or forbidden already takes no term's place, unless the list says so outright.
    rated = {term.text for term in old.terms if term.status in (TermStatus.ADMITTED, TermStatus.FORBIDDEN)}
    leading = [
        term.language
        for concept in listed
        for term in concept.terms
        if term.status in _LEADING and (term.text not in rated or states_status(concept, term))
    ]

    def rated_anew(term: Term) -> Term:
        status = statuses.get((term.language, term.text))
        if term.status not in _LEADING or status in _LEADING or term.language == head.language:
            return term
        if term.language in leading or (
            head.status == TermStatus.DO_NOT_TRANSLATE and term.status == TermStatus.PREFERRED
        ):
            return replace(term, status=TermStatus.ADMITTED if status else TermStatus.REPLACED)
        return term

    return replace(old, terms=tuple(map(rated_anew, old.terms)))


def joined(old: Concept, new: Concept, head: Term) -> Concept | None:
    """Return the old entry with all that the new one says, or None if they share no target language."""
    if len(set(old.languages) & set(new.languages)) < 2 or is_either_way(old) or is_either_way(new):
        return None
    known = headword(old, head.language)
    terms = (replace(term, text=known.text, language=known.language) if term == head else term for term in new.terms)
    return updated(old, replace(new, terms=tuple(terms))) or old


def conflicts(head: Term, concepts: Sequence[Concept]) -> Iterator[Message]:
    """Yield how the entries that have a term disagree. Those of different subjects are other senses, and do not."""
    concepts = [each for each in concepts if not only_forbids(each, head.language)]
    stays = any(term.status == TermStatus.DO_NOT_TRANSLATE for each in concepts for term in each.terms)
    for language in dict.fromkeys(tag for each in concepts for tag in each.languages if tag != head.language):
        rated = [(each, term) for each in concepts for term in each.terms if term.language == language]
        preferred = {term.text: each.subject for each, term in rated if term.status == TermStatus.PREFERRED}
        bans = {(term.text, each.subject) for each, term in rated if _languages_banned(each) == [language]}
        for text, _ in sorted(bans & preferred.items()):
            del preferred[text]
            yield Message("glossary.listed-and-forbidden", term=head.text, translation=text)
        listed, subjects = [f"'{text}'" for text in preferred], list(preferred.values())
        if stays and set(preferred) - {head.text}:
            yield Message("glossary.translated-though-untranslatable", term=head.text, translations=listed)
        elif len(set(map(fold, preferred))) > 1 and ("" in subjects or len(set(subjects)) < len(subjects)):
            yield Message(
                "glossary.several-translations", term=head.text, language=language_name(language), translations=listed
            )


def still_forbidden(head: Term, listed: Concept, stored: Concept) -> Iterator[Message]:
    """Yield a conflict for each term that a list has without a status, and that the stored entry forbids."""
    allowed = {(term.language, term.text) for term in listed.terms if term.approved}
    allowed -= {(term.language, term.text) for term in stored.terms if term.approved}
    for term in stored.terms:
        if term.status == TermStatus.FORBIDDEN and (term.language, term.text) in allowed and term.text != head.text:
            yield Message("glossary.listed-and-forbidden", term=head.text, translation=term.text)


def _languages_banned(concept: Concept) -> list[str]:
    return [tag for tag in concept.languages if only_forbids(concept, tag)]
