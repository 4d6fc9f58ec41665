"""A term's gender, from its entry, the memory, its spelling, and what an NMT model has learnt of its language."""

from collections.abc import Sequence
from dataclasses import replace
from operator import add
from typing import TYPE_CHECKING

import regex

from dragoman.glossary.concepts import Term
from dragoman.glossary.hits import TermHit
from dragoman.pipeline.agreement.grammar import Grammar
from dragoman.pipeline.agreement.phrases import is_dictionary_form, last_of_compound, main_noun, phrases_of
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.rounds import Work, together
from dragoman.text.frequencies import word_frequencies
from dragoman_models.languages import base_language

if TYPE_CHECKING:
    from dragoman.memory.search import Memories
    from dragoman.pipeline.references import SeveralMemories

_MOST_REMEMBERED = 20
# What each piece of evidence is worth, in the units of the model's log-probabilities.
_IN_MEMORY = 10.0
_SURE_ENDING = 4.0
_LIKELY_ENDING = 1.0
_GENITIVE = 1.5
_SETTLED = 3.0  # a lead that spares asking the model

_FIELDS = ("grammaticalgender", "gender", "genus", "genre", "género", "genere", "geslacht")
# As termbases write them: masculine, Fem., n, sächlich, or the article. Dutch joins two genders in one, c.
_NAMES = {
    "m": regex.compile(r"(?i)(?:n\.? ?)?m\b|mas[ck]|männ|der\b|le\b|el\b|il\b"),
    "f": regex.compile(r"(?i)(?:n\.? ?)?f\b|f[eé]m|weib|die\b|la\b"),
    "n": regex.compile(r"(?i)nt?\.?$|neut|säch|das\b|het\b|onz"),
    "c": regex.compile(r"(?i)[cmfv]\b|comm|masc|fem|de\b"),
}
_SEVERAL = regex.compile(r"[/,]|\bpl")


class GenderFinder:
    """Finds the genders of one job's terms, each once."""

    def __init__(self, memories: "Memories | SeveralMemories | None" = None) -> None:
        self._memories = memories
        self._found: dict[tuple[Term, bool], list[float]] = {}
        self._knows_genders: bool | None = None

    def weights(self, hit: TermHit, term: Term, grammar: Grammar, translator: Translator) -> Work[list[float]]:
        """Return how much speaks for each of the language's genders."""
        if (stated := self.stated(hit, term, grammar)) is not None:
            return [_IN_MEMORY * (at == stated) for at in range(len(grammar.genders))]
        key = term, translator.score is not None
        if key not in self._found:
            noun = last_of_compound(main_noun(term, grammar)[1], grammar)
            weights = list(map(add, self._in_memory(hit, term, grammar), _by_spelling(noun, grammar)))
            *_, second, first = sorted(weights)
            if first - second < _SETTLED and (yield from self._is_known_to(translator, grammar)):
                weights = list(map(add, weights, (yield from _by_model(noun, grammar, translator))))
            self._found[key] = weights
        return self._found[key]

    @staticmethod
    def stated(hit: TermHit, term: Term, grammar: Grammar) -> int | None:
        """Return the gender that the term's entry gives it."""
        concept = next((each for each in hit.senses if term in each.terms), hit.concept)
        fields = [*term.fields, *concept.language_fields.get(term.language, ())]
        if {base_language(each) for each in concept.languages} <= {"en", base_language(term.language)}:
            fields += concept.fields  # English has no genders, so the entry's is this term's
        for value in (field.value.strip() for field in fields if field.key in _FIELDS):
            named = [at for at, name in enumerate(grammar.genders) if _NAMES[name].match(value)]
            if len(named) == 1 and not _SEVERAL.search(value):
                return named[0]
        return None

    def _in_memory(self, hit: TermHit, term: Term, grammar: Grammar) -> list[float]:
        found = self._memories.concordance(hit.source.wording, limit=_MOST_REMEMBERED) if self._memories else ()
        texts = (one.target.plain for one in found if not one.entry.is_doubtful)
        phrases = (phrase for text in texts for phrase in phrases_of(term, text, grammar) if phrase.is_as_listed)
        shown = [
            genders
            for phrase in phrases
            if not phrase.opening.genders(phrase.noun, plural=True) or not grammar.plural.search(phrase.noun)
            if (genders := phrase.opening.genders(phrase.noun, plural=False))
        ]
        # Most determiners leave some genders open, and say only which ones it is not.
        telling = [genders for genders in shown if len(genders) < len(grammar.genders)]
        shares = (
            sum(at in genders for genders in telling) / max(len(telling), 1) for at in range(len(grammar.genders))
        )
        return [_IN_MEMORY * share for share in shares]

    def _is_known_to(self, translator: Translator, grammar: Grammar) -> Work[bool]:
        """Tell whether the model gets the genders of some common nouns right. If not, its word counts for nothing."""
        if not translator.score:
            return False
        if self._knows_genders is None:
            found = yield from together(_by_model(noun, grammar, translator) for noun in grammar.models[0])
            self._knows_genders = all(sorted(weights)[-2] < weights[at] for at, weights in enumerate(found))
        return self._knows_genders


def _by_spelling(noun: str, grammar: Grammar) -> list[float]:
    weights, entry = [0.0] * len(grammar.genders), grammar.inflection.entry
    # The exceptions to a rule are common words, such as comité, which a model knows.
    is_common = noun.casefold() in word_frequencies(grammar.inflection.language)
    for weight, patterns in ((_SURE_ENDING / (1 + is_common), grammar.sure), (_LIKELY_ENDING, grammar.likely)):
        for at, pattern in enumerate(patterns):
            weights[at] = max(weights[at], weight * bool(pattern.search(noun.lower())))
    if grammar.genitives and is_dictionary_form(noun, grammar) and not noun.endswith(("a", "i", "o", "y", "s")):
        has_genitive = any(entry(noun + ending) == noun for ending in grammar.genitives)
        weights[grammar.genders.index("f")] += -_GENITIVE if has_genitive else _GENITIVE
    return weights


def _by_model(noun: str, grammar: Grammar, translator: Translator) -> Work[list[float]]:
    """Return how likely the model finds the noun after the words of each gender.

    The source says nothing. A model that can copy the noun from there would accept it after any article.
    """
    score, request = translator.score, replace(translator.template, source="X")
    assert score

    def after(frames: Sequence[str]) -> Work[float]:
        prefixes = [prefix for frame in frames for prefix in (f"{frame} {noun} .", frame)]
        scores = yield from together(score.ask(replace(request, prefix=prefix)) for prefix in prefixes)
        return (sum(scores[::2]) - sum(scores[1::2])) / len(frames)

    return (yield from together(map(after, zip(*grammar.frames, strict=True))))
