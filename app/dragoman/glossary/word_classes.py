"""Whether a term is a noun, and whether an English sentence uses its word as the other part of speech."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex

from dragoman.glossary.concepts import Concept, Term, TermStatus
from dragoman.glossary.inflection import inflection_of
from dragoman.text.spans import Span
from dragoman_models.languages import base_language

if TYPE_CHECKING:
    from dragoman.glossary.extraction.vocabulary import Lexicon

_WORD = regex.compile(r"\p{L}+")
_STATED = {"noun": regex.compile(r"(?i)n\.?$|no[um]|subst|sust"), "verb": regex.compile(r"(?i)v\.?$|verb")}
_LOOKING_BACK = 40  # characters
_ADVERB = r"(?:(?:not|also|only|then|now|never|always|first|\w{3,}ly) )?"
_OPENS_CLAUSE = r"(?:^\W*|[.,;:!?)] |\b(?:and|or|but|if|when|that) )"
# A modal that does not open a question, or a subject that cannot be an object.
_ONLY_BEFORE_A_VERB = regex.compile(
    r"(?:(?<=\w )(?<!\b(?i:a|the|at|how|wh\w+|nor) )(?:can|cannot|could|must|may|might|should|shall|will|would)"
    rf"|\b(?i:do not|does not|don['’]t|please|we|they|he|she)|{_OPENS_CLAUSE}(?i:you|it)) {_ADVERB}$"
)
_MAY_PRECEDE_A_VERB = regex.compile(rf"(?i)(?:{_OPENS_CLAUSE}|\b(?:to|then|which) ){_ADVERB}$")
_OBJECT = regex.compile(r" (?:the|an?|your|its|their|this|these|those|all|each|every|any|both|it|them)\b(?![-'’])")
_ARTICLE = regex.compile(r"(?i)\b(?:the|an?|your|its|their|our|every) $")


def is_noun(term: Term) -> bool | None:
    """Tell a noun from a verb by its spelling and the dictionary. None if it may be either, or is neither."""
    return _is_noun(term.wording, base_language(term.language))


def is_other_word_class(plain: str, span: Span, concept: Concept, source: Term, target: Term) -> bool:
    """Tell whether an entry's noun is a verb in this text, as in "Drain the tank", or its verb is a noun."""
    word = plain[span.start : span.end]
    if base_language(source.language) != "en" or not word.isalpha() or target.status == TermStatus.DO_NOT_TRANSLATE:
        return False
    before = plain[max(span.start - _LOOKING_BACK, 0) : span.start]
    if span.start > _LOOKING_BACK:
        before = f"x{before}"  # so that it does not read as the sentence's start
    if _ARTICLE.search(before):
        # With a capital it is a label, as in "the Edit button".
        return word.islower() and _is_of_class("verb", concept, target)
    is_verb = (word.islower() and _ONLY_BEFORE_A_VERB.search(before)) or (
        _MAY_PRECEDE_A_VERB.search(before) and _OBJECT.match(plain, span.end)
    )
    return bool(is_verb) and _can_be_a_verb(source.wording.lower()) and _is_of_class("noun", concept, target)


def _is_of_class(name: str, concept: Concept, target: Term) -> bool:
    """Go by the entry's part of speech, or else by its translation."""
    if stated := concept.value_of("partofspeech"):
        return bool(_STATED[name].match(stated))
    return is_noun(target) is (name == "noun")


def _can_be_a_verb(word: str) -> bool:
    stems = word, word.removesuffix("e"), word + word[-1]
    return any(inflection_of("en").entry(f"{stem}ing") for stem in stems)


@lru_cache(maxsize=1 << 12)
def _is_noun(wording: str, language: str) -> bool | None:
    if not (words := _WORD.findall(wording)):
        return None
    entry = inflection_of(language).entry
    if language == "de":
        last = words[-1].lower()
        is_infinitive = last.endswith("n") and entry(last) == last and entry(f"{last[:-1]}nd") is not None
        if words[-1].islower():
            return False if is_infinitive else None
        return None if is_infinitive else True
    if not (lexicon := _lexicon(language)).knows_verbs:
        return None
    # The second word is the verb where the first is a pronoun, as in "se connecter".
    first = words[len(words) > 1 and len(words[0]) <= 2 and words[0][0] in "sS"].lower()
    if lexicon.is_verb(first):
        return False
    return None if lexicon.is_verb(entry(first) or "") else True


@cache
def _lexicon(language: str) -> "Lexicon":
    from dragoman.glossary.extraction.vocabulary import Lexicon

    return Lexicon(language, ())
