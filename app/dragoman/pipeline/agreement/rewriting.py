"""Putting the words that agree with a noun into its gender, and leaving all else as it is.

Where the gender leaves a choice, such as that of the case, the model makes it. It reads a common noun of that gender in
the term's place, as it cannot be trusted with the term itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import regex

from dragoman.pipeline.agreement.grammar import Grammar
from dragoman.pipeline.agreement.openings import opening_of
from dragoman.pipeline.agreement.phrases import NounPhrase
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.rounds import Work, together

# How much likelier, in log-probability, a form must be than one which may be right as it stands.
_CLEARLY = 1.5
_AFTER_A_CHANGE = 0.5  # a later word is more suspect where an earlier one was wrong
_MOST_LATER_WORDS = 6
_NEARBY = regex.compile(r"(?:,? [\w'’-]+){0,3}")
_REST_OF_SENTENCE = regex.compile(r"[^.!?;]*")
_NEXT_WORD = regex.compile(r"\W*\w*")
_WORD_OR_COMMA = regex.compile(r",(?= )|(?<![\w-])\p{L}+")


class LaterWord(NamedTuple):
    """A pronoun or an adjective after a noun, with the forms that it would have in the noun's gender."""

    start: int
    end: int
    forms: list[str]


def later_words(
    rest: str, grammar: Grammar, gender: int, start: int = 0, *, only_nearby: bool = True
) -> Iterator[LaterWord]:
    """Yield the words of another gender in the text after a noun. They may well agree with something else."""
    end = len(_matched(_NEARBY if only_nearby else _REST_OF_SENTENCE, rest))
    for word in _WORD_OR_COMMA.finditer(rest, start, max(start, end)):
        at = word.start()
        after = rest[at:].replace("’", "'")
        pronouns = [
            (form, row)
            for row in grammar.pronouns
            for form in row
            if after.startswith(form) and not after[len(form) : len(form) + 1].isalpha()
        ]
        if pronouns:
            written = max((form for form, _ in pronouns), key=len)
            if forms := {row[gender] for form, row in pronouns if form == written} - {written}:
                yield LaterWord(at, at + len(written), sorted(forms))
        elif word[0].islower() and (form := grammar.adjective_in(gender, word[0])) and not _is_noun(rest, at, grammar):
            yield LaterWord(at, word.end(), [form])


@dataclass(frozen=True)
class GenderRewriter:
    """Rewrites a draft for a noun of one gender and number."""

    translator: Translator
    grammar: Grammar
    gender: int
    plural: bool
    around: Sequence[str]  # the source before and after the term; just the source if the term's place is not known

    def rewritten(self, text: str, phrase: NounPhrase, *, later_too: bool) -> Work[str]:
        """Return the text with the phrase mended. `later_too` reads on even if its opening is right."""
        opening, rest = phrase.opening, text[phrase.end :]
        before = text[: opening.start]
        rows = self.grammar.with_lookalikes([row for row in opening.determiners if row.is_plural == self.plural])
        # Each opening as the model reads it, and as it may be spelt before the term.
        ways = {
            before + opening.in_row(row, self.gender, self._model)[0] + self._model: opening.in_row(
                row, self.gender, phrase.noun
            )
            for row in rows
        }
        margins = [_CLEARLY * (opening.text in spellings) for spellings in ways.values()]
        # The verb that asks for a case may come last.
        read = yield from self._likeliest("", list(ways), _matched(_REST_OF_SENTENCE, rest), margins)
        is_changed = opening.text not in ways[read]
        if is_changed or later_too:
            rest = yield from self._with_later_words(read, rest, is_changed)
        return before + (ways[read][0] if is_changed else opening.text) + text[phrase.noun_start : phrase.end] + rest

    @property
    def _model(self) -> str:
        return self.grammar.models[self.plural][self.gender]

    def _with_later_words(self, read: str, rest: str, is_changed: bool) -> Work[str]:
        """Mend what follows, from left to right. Until a word has proved wrong, only the nearest are suspected."""
        position = 0
        for _ in range(_MOST_LATER_WORDS):
            word = next(later_words(rest, self.grammar, self.gender, position, only_nearby=not is_changed), None)
            if not word:
                break
            before, written, after = rest[: word.start], rest[word.start : word.end], rest[word.end :]
            margins = [-_AFTER_A_CHANGE if is_changed else _CLEARLY, *(0 for _ in word.forms)]
            form = yield from self._likeliest(
                read + before, [written, *word.forms], _matched(_NEXT_WORD, after), margins
            )
            rest, position, is_changed = before + form + after, len(before + form), is_changed or form != written
        return rest

    def _likeliest(self, before: str, forms: Sequence[str], after: str, margins: Sequence[float]) -> Work[str]:
        translator = self.translator
        if len(forms) == 1:
            return forms[0]
        assert translator.score
        request = replace(translator.template, source=self._model.join(self.around))
        requests = (replace(request, prefix=before + form + after) for form in forms)
        scores = yield from together(translator.score.ask(translator.hidden(one)[1]) for one in requests)
        return forms[max(range(len(forms)), key=lambda at: scores[at] + margins[at])]


def _is_noun(text: str, start: int, grammar: Grammar) -> bool:
    return opening_of(text[:start], grammar) is not None


def _matched(pattern: regex.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.match(text)) else ""
