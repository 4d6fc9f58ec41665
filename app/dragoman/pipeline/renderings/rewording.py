"""Putting a rendering into a draft: in the form that the sentence needs, or not at all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import regex

from dragoman.glossary.compounds import has_compounds
from dragoman.glossary.extraction.vocabulary import WordKind
from dragoman.pipeline.renderings.choosing import RenderedUse, RenderingChange, ScoreOpening
from dragoman.pipeline.renderings.forms import forms_of
from dragoman.pipeline.renderings.phrases import PhraseReader
from dragoman.pipeline.rounds import Work, together
from dragoman.quality.findings import Finding
from dragoman.quality.usage.precedents import Witness
from dragoman.text.stretches import Stretch

# Given a source, its translation, a change and the words that were put in, mends the words that agree with those.
Agree = Callable[[str, str, RenderingChange, str], Work[tuple[str, tuple[Finding, ...]]]]

# Differences of log-probabilities.
_CLEARLY = 2.0  # in favour of another form than that of the example
_MOST_LOST_BEFORE = 6.5  # on the rendering, against its place in the example
_MOST_LOST_AFTER = 4.5  # on the words that follow the rendering
_MOST_LOST = (2.0, 4.5)  # on those and the rendering together, with one example, and with several
_NEXT_WORDS = regex.compile(r"(?:\W*\w+){0,2}\W?(?<!\s)")
_OPENS_SENTENCE = regex.compile(r"(?:^|[.!?:]\s)\W*$")


class Reworded(NamedTuple):
    """A draft with one change made."""

    form: str  # of the rendering
    text: str
    notes: tuple[Finding, ...]  # doubts about its grammar


@dataclass(frozen=True)
class Reworder:
    """Changes a draft's words and nothing else, as a model that is made to decode again also undoes what was right."""

    reader: PhraseReader
    score: ScoreOpening | None
    agree: Agree
    knows_grammar: bool

    def reworded(self, source: str, draft: str, change: RenderingChange) -> Work[Reworded | None]:
        """Return the draft with the change made, or None if the rendering does not fit there."""
        written, reader = change.written, self.reader
        before, after = draft[: written.start], draft[written.end :]
        example = max(change.examples, key=lambda each: _likeness(each, change))
        is_same_form, was_same_word = _likeness(example, change)
        forms = [self._cased(form, example, before, change) for form in forms_of(example.words, written, reader)]

        def with_form(form: str) -> Work[Reworded]:
            return Reworded(form, *(yield from self.agree(source, before + form + after, change, form)))

        is_part = self._ends_inside_word(before) or before.endswith("-")
        if is_part and len(example.words.words) > 1:
            return None
        if not was_same_word and all(reader.is_verb(change.said, each) for each in (written, example.words)):
            if example.words.text[-2:] != written.text[-2:]:
                return None
            forms = forms[:1]
        if not self.score:
            # With no model to ask, only the very change that a person made can be repeated.
            return (yield from with_form(forms[0])) if is_same_form and was_same_word else None
        if not is_same_form and forms[0].casefold() == example.words.text.casefold():
            made = yield from with_form((yield from self._likeliest(source, before, forms, after, -_CLEARLY)))
        else:
            made = yield from with_form(forms[0])
            is_plain = all(head.text == head.entry.base for head in map(reader.head, (written, example.words)))
            if not (is_plain or (was_same_word and made.text.startswith(before))):
                start, end = _place(made, written.start)
                form = yield from self._likeliest(source, made.text[:start], forms, made.text[end:], _CLEARLY)
                made = made if form == made.form else (yield from with_form(form))
        is_proven = is_same_form and was_same_word and len(change.examples) > 1
        return made if is_proven or (yield from self._fits(source, draft, change, made, example)) else None

    def _fits(
        self, source: str, draft: str, change: RenderingChange, made: Reworded, example: RenderedUse
    ) -> Work[bool]:
        """Tell whether the model accepts the rendering after the words before it, and the next words after that."""
        assert self.score
        old_end, (start, end) = change.written.end, _place(made, change.written.start)
        wholes = draft[: _after_next_words(draft, old_end)], made.text[: _after_next_words(made.text, end)]
        old, new = yield from together(self.score(source, whole) for whole in wholes)
        if old - new <= _MOST_LOST[len(change.examples) > 1]:
            return True
        # Where no table of grammar has mended the words around it, only a person's rendering gets a second chance.
        if change.witness is Witness.DRAFTS or (change.witness is Witness.MEMORY and not self.knows_grammar):
            return False
        # The model may simply not know the rendering, but then it finds it no likelier in the example.
        (other, target, _), usual = example.use.past, example.words
        asked = [(source, draft[:old_end]), *((source, made.text[:at]) for at in (start, end))]
        asked += [(other, target[:at]) for at in (usual.start, usual.end)]
        old_own, opening, own, opening_there, own_there = yield from together(self._scored(*each) for each in asked)
        lost_after, lost_before = (old - old_own) - (new - own), (own_there - opening_there) - (own - opening)
        return lost_after <= _MOST_LOST_AFTER and lost_before <= _MOST_LOST_BEFORE

    def _scored(self, source: str, prefix: str) -> Work[float]:
        return (yield from self.score(source, prefix.rstrip())) if self.score and prefix.strip() else 0

    def _likeliest(self, source: str, before: str, forms: list[str], after: str, lead: float) -> Work[str]:
        """Return the form that the model prefers. The first has a lead."""
        if len(forms) == 1 or not self.score:
            return forms[0]
        ending = after[: _after_next_words(after, 0)]
        scores = yield from together(self.score(source, before + form + ending) for form in forms)
        scores[0] += lead
        return forms[scores.index(max(scores))]

    def _ends_inside_word(self, before: str) -> bool:
        return has_compounds(self.reader.inflection.language) and before[-1:].isalpha()

    def _cased(self, form: str, example: RenderedUse, before: str, change: RenderingChange) -> str:
        """Give the form a capital where it opens a sentence, and take away one that it had only for that reason."""
        written, inflection = change.written.text, self.reader.inflection
        if before.upper() == before and written.isupper() and not example.use.said.text.isupper():
            return form.upper()
        if self._ends_inside_word(before):
            return form[0].lower() + form[1:] if form[1:].islower() else f"-{form}"
        if _OPENS_SENTENCE.search(before) and written[0].isupper():
            return form[0].upper() + form[1:]
        first = example.words.words[0]
        if not (first.text.istitle() and inflection.entry(first.text.lower())):
            return form
        had_opened = bool(_OPENS_SENTENCE.search(example.use.past.target, 0, first.start))
        if inflection.language == "de":
            is_small = had_opened and (first.entry.kind is not WordKind.NOUN or written[0].islower())
        else:
            is_small = written[0].islower() and (had_opened or example.use.said.text[0].isupper())
        return form[0].lower() + form[1:] if is_small else form


def _place(made: Reworded, near: int) -> Stretch:
    """Return where the rendering stands, once the words before it may have changed."""
    spans = (found.span() for found in regex.finditer(regex.escape(made.form), made.text))
    return min(spans, key=lambda span: abs(span[0] - near), default=(near, near + len(made.form)))


def _likeness(example: RenderedUse, change: RenderingChange) -> tuple[bool, bool]:
    """Tell whether an example has the source's words in the same form, and replaced the same words of its draft."""
    written = regex.compile(rf"(?i)(?<!\w){regex.escape(change.written.text)}(?!\w)")
    past = example.use.past
    is_same_form = example.use.said.text.casefold() == change.said.text.casefold()
    return is_same_form, past.draft != past.target and bool(written.search(past.draft))


def _after_next_words(text: str, start: int) -> int:
    found = _NEXT_WORDS.match(text, start)
    return found.end() if found else start
