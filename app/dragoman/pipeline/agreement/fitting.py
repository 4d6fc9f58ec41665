"""Deciding whether a draft agrees with its terms. A model chooses an article for the word that it had in mind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import TYPE_CHECKING, NamedTuple

import regex

from dragoman.glossary.concepts import Term
from dragoman.glossary.hits import TermHit
from dragoman.glossary.inflection import fold
from dragoman.pipeline.agreement.genders import GenderFinder
from dragoman.pipeline.agreement.grammar import Grammar, grammar_of
from dragoman.pipeline.agreement.phrases import NounPhrase, phrases_of
from dragoman.pipeline.agreement.rewriting import GenderRewriter, later_words
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.rounds import Work
from dragoman.quality.findings import Finding, Severity
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.memory.search import Memories
    from dragoman.pipeline.references import SeveralMemories

# In the units of a gender's weights: what the draft's own choice counts for, and the lead that leaves no doubt.
_DRAFTED = 0.5
_SURE = 1.0
# A borrowed word has the gender that the client gives it, so little but the memory outweighs the draft.
_SURE_OF_A_LOAN = 5.0
_MAY_LACK_A_SINGULAR = regex.compile("(?<!ch)en$")
_ENGLISH_ARTICLE = regex.compile(r"(?i)\b(?:the|an?) $")


class TermFitter:
    """Makes the drafts of one job agree with their terms, and notes where it cannot be sure."""

    def __init__(self, memories: "Memories | SeveralMemories | None" = None) -> None:
        self._genders = GenderFinder(memories)

    def fitted(
        self,
        source: str,
        draft: Attempt,
        hits: Sequence[TermHit],
        translator: Translator,
        unaided: Callable[[str], Work[Attempt]],
    ) -> Work[Attempt]:
        """Return the draft of a sentence, mended. `unaided` drafts it with no terms."""
        if not (grammar := grammar_of(translator.target_language)):
            return draft
        text, doubtful = draft.text, {}
        terms = {term: hit for hit in reversed(hits) if hit.enforced for term in hit.accepted}
        for term, hit in terms.items():
            use = _TermUse(source, draft, hit, term, grammar, translator, self._genders, unaided)
            for at in count():
                if not (phrase := next(islice(phrases_of(term, text, grammar), at, None), None)):
                    break
                text, is_sure = yield from use.fitted(text, phrase)
                if not is_sure:
                    doubtful[term.wording] = Message("agreement.doubtful", term=term.wording)
        if text != draft.text:
            text = text if "'" in draft.text or "’" not in draft.text else text.replace("'", "’")
            judged = translator.judged(draft.source, text)
            draft = replace(draft, text=judged.text, findings=judged.findings)
        return draft.with_notes(*(Finding.of(note, Severity.WARNING, about=term) for term, note in doubtful.items()))


class _Fit(NamedTuple):
    text: str
    is_sure: bool = True


@dataclass(frozen=True)
class _TermUse:
    """One term in one sentence."""

    source: str
    draft: Attempt
    hit: TermHit
    term: Term
    grammar: Grammar
    translator: Translator
    genders: GenderFinder
    unaided: Callable[[str], Work[Attempt]]

    def fitted(self, text: str, phrase: NounPhrase) -> Work[_Fit]:
        if len(self.grammar.genders) == 1:
            return _Fit(_respelt(text, phrase, 0, plural=False))
        is_stated = self.genders.stated(self.hit, self.term, self.grammar) is not None
        if self.term.minds_case and not is_stated:  # nothing tells the gender of a name or an acronym
            return _Fit(text)
        if phrase.is_misspelt:
            text, phrase = phrase.with_noun(phrase.listed, text)
        text, phrase = phrase.in_plural(text)
        if self._may_open_a_clause(text, phrase):
            return _Fit(text)
        plural = self._is_plural(phrase)
        fit = _Fit(text) if phrase.is_another_word else (yield from self._in_gender(text, phrase, plural))
        if not self.draft.adapted and (phrase.is_another_word or self._is_in_wrong_number(phrase, plural)):
            fit = fit._replace(is_sure=False)
        if text.isupper() and fit.text != text:  # its later words cannot be read in capitals
            fit = _Fit(text, is_sure=False)
        if fit == _Fit(text) or (fit.is_sure and is_stated):
            return fit
        return _Fit(text) if (yield from self._is_the_models_own(text, phrase, fit.text)) else fit

    def _in_gender(self, text: str, phrase: NounPhrase, plural: bool) -> Work[_Fit]:
        grammar, every = self.grammar, range(len(self.grammar.genders))
        if plural and len(grammar.models) == 1:  # the plural is the same for all genders
            return _Fit(text)
        shown = phrase.opening.genders(phrase.noun, plural=plural)
        if len(shown) == len(every) and not any(any(later_words(text[phrase.end :], grammar, at)) for at in every):
            return _Fit(text)
        found = yield from self.genders.weights(self.hit, self.term, grammar, self.translator)
        weights = [weight + _DRAFTED * (at in shown) for at, weight in enumerate(found)]
        gender, *others = sorted(every, key=lambda at: -weights[at])
        is_sure = all(weights[gender] - weights[at] >= _SURE or {gender, at} <= shown for at in others)
        if not self.translator.score:  # an LLM cannot be asked which case it meant
            text = text if shown else _respelt(text, phrase, gender, plural=plural)
            return _Fit(text, gender in shown or not is_sure)
        if gender in shown and weights[gender] - weights[others[0]] < _SURE:
            return _Fit(text, is_sure)
        is_close = any(weights[gender] - weights[at] < _SURE_OF_A_LOAN for at in shown)
        if gender not in shown and is_close and self._is_borrowed:
            return _Fit(text, is_sure=False)
        start, end = self.hit.span
        # Through English, the model's source is not the one in which the term was found.
        around = (self.source[:start], self.source[end:]) if self.draft.source == self.source else (self.draft.source,)
        rewriter = GenderRewriter(self.translator, grammar, gender, plural, around)
        return _Fit((yield from rewriter.rewritten(text, phrase, later_too=len(shown) > 1)), is_sure)

    @property
    def _is_borrowed(self) -> bool:
        return fold(self.term.wording) == fold(self.hit.source.wording)

    def _is_the_models_own(self, text: str, phrase: NounPhrase, mended: str) -> Work[bool]:
        """Tell whether the model writes the same unprompted. Then it knows the word: la mode, and not le mode."""
        plain = (yield from self.unaided(self.source)).text
        start, end = phrase.opening.start, phrase.end
        if mended[:end] == text[:end] and mended != text:
            changed = next(at for at, pair in enumerate(zip(f"{text}\0", mended, strict=False)) if pair[0] != pair[1])
            return text[start : changed + 2].casefold() in plain.casefold()
        shown = phrase.opening.genders(phrase.noun, plural=False)
        theirs = (other.opening for other in phrases_of(self.term, plain, self.grammar) if other.noun == phrase.noun)
        return any(
            other.text == phrase.opening.text or set() < other.genders(phrase.noun, plural=False) <= shown
            for other in theirs
        )

    @property
    def _source_word(self) -> str:
        return fold(self.source[slice(*self.hit.span)])

    def _is_plural(self, phrase: NounPhrase) -> bool:
        numbers = {row.is_plural for row in phrase.opening.determiners}
        if len(numbers) == 1:
            return numbers.pop()
        if not self.grammar.plural.search(phrase.noun):
            return False
        if not phrase.is_as_listed or phrase.is_listed_in_plural:
            return True
        # One form may be both, as Gleitlager is, and the source tells which. A noun such as Kosten has no singular.
        is_inflected = self._source_word != fold(self.hit.source.wording)
        is_meant = is_inflected or self._source_word.endswith("s") or _MAY_LACK_A_SINGULAR.search(phrase.noun)
        return bool(is_meant and self.grammar.same_plural.search(phrase.noun))

    def _is_in_wrong_number(self, phrase: NounPhrase, plural: bool) -> bool:
        """Tell whether an English source has the term in the other number."""
        listed, looks_plural = fold(self.hit.source.wording), self.grammar.plural.search(phrase.noun)
        if not phrase.is_as_listed:
            return plural and self._source_word == listed and self._follows_an_article and not listed.endswith("s")
        is_wrong = not looks_plural if plural else self._source_word == f"{listed}s"
        return is_wrong and not self.term.minds_case  # acronyms and names have no plural

    @property
    def _follows_an_article(self) -> bool:
        return bool(_ENGLISH_ARTICLE.search(self.source, 0, self.hit.span.start))

    def _may_open_a_clause(self, text: str, phrase: NounPhrase) -> bool:
        """Tell whether the article may be a relative pronoun, as in "Pumpen, die Öl fördern"."""
        ends = (at + 1 for at in range(phrase.opening.start, phrase.noun_start) if text[at] == " ")
        is_like_one = any(self.grammar.relative.search(text, 0, end) for end in ends)
        return is_like_one and not self._follows_an_article


def _respelt(text: str, phrase: NounPhrase, likeliest: int, *, plural: bool) -> str:
    """Return the text with the phrase's opening as its noun's first sound requires. A case is not guessed."""
    opening = phrase.opening
    ways = opening.in_gender(likeliest, phrase.noun, plural=plural)
    is_kept = opening.text in ways or (len(ways) > 1 and opening.determiners[0].endings)
    return text if is_kept else text[: opening.start] + ways[0] + text[phrase.noun_start :]
