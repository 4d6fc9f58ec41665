"""The words of a translation that stand for a phrase of its source, and for nothing else."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dragoman.alignment.links import Alignment
from dragoman.glossary.extraction.vocabulary import WordKind
from dragoman.glossary.extraction.words import TaggedWord
from dragoman.pipeline.renderings.phrases import PhraseReader, WordRun, is_full, is_negation, is_sign, run_of
from dragoman.text.words import Word

# Strengths of links between words. The weaker counts only between two words that have no stronger one.
_LINKED, _BEST_LINKED = 0.35, 0.15
_SURELY_ALIGNED = 0.4  # the share of two phrases' links that must join the two
_NEGATION_REACH = 3  # words


class LinkedPair:
    """A source and its translation."""

    def __init__(self, alignment: Alignment, reader: PhraseReader) -> None:
        self._alignment, self._reader = alignment, reader
        self._whole = _WordLinks(alignment, reader, reader.target_words(alignment.target))

    def rendering(self, said: WordRun) -> WordRun | None:
        """Return the words that stand for a phrase, if that is sure."""
        if (found := self._whole.rendering(said)) or len(said.words) > 1 or not self._split:
            return found
        # A word may stand for the last part of a compound, as "record" does in Kundendatensatz.
        if (part := self._split.rendering(said)) and len(part.words) == 1:
            is_last_part = any(word.start < part.start and word.end == part.end for word in self._whole.targets)
            return part._replace(text=part.words[0].text) if is_last_part else None
        return None

    @cached_property
    def _split(self) -> "_WordLinks | None":
        parts = [part for word in self._whole.targets for part in self._reader.with_head_apart(word)]
        return _WordLinks(self._alignment, self._reader, parts) if len(parts) > len(self._whole.targets) else None


class _WordLinks:
    """The links from a source's words to these words of its translation."""

    def __init__(self, alignment: Alignment, reader: PhraseReader, targets: Sequence[TaggedWord]) -> None:
        sources = reader.source_words(alignment.source)
        self._reader, self._text, self.targets = reader, alignment.target, targets
        self._numbers = {word.start: at for at, word in enumerate(sources)}
        links = alignment.between(*([Word(*word[:3]) for word in side] for side in (sources, targets)))
        # A full stop often draws links from the word before it.
        links *= np.outer([word.text[0].isalnum() for word in sources], [word.text[0].isalnum() for word in targets])
        is_best = (links == links.max(axis=0, initial=0)) & (links == links.max(axis=1, keepdims=True, initial=0))
        is_strong = (links >= _LINKED) | (is_best & (links > _BEST_LINKED))
        self._links, self._is_linked = links, is_strong & np.array([*map(is_full, targets)], bool)
        self._negations = [
            [at for at, word in enumerate(side) if is_negation(word, language)]
            for side, language in zip((sources, targets), reader.languages, strict=True)
        ]

    def rendering(self, said: WordRun) -> WordRun | None:
        links, is_linked, first = self._links, self._is_linked, self._numbers[said.start]
        rows = slice(first, first + len(said.words))
        if not (is_linked[first].any() and is_linked[rows.stop - 1].any()):
            return None
        own = np.flatnonzero(is_linked[rows].any(axis=0))
        columns = slice(int(own[0]), int(own[-1]) + 1)
        words, inside = self.targets[columns], links[rows, columns].sum()
        is_sure = inside >= _SURELY_ALIGNED * (links[rows].sum() + links[:, columns].sum() - inside)
        is_compact = len(words) <= 2 * len(said.words) + 2 and not any(map(is_sign, words))
        is_alone = is_linked[rows].sum() == is_linked[:, columns].sum()
        if not (is_sure and is_compact and is_alone):
            return None
        found = run_of(self._text, words, self._reader.target_key(words))
        return found if self._is_negated_alike(said, found, rows, columns) else None

    def _is_negated_alike(self, said: WordRun, found: WordRun, *places: slice) -> bool:
        """Tell whether no negation has gone into a word, or out of it. The "valid" of "not valid" is no "ungültig"."""
        # A sentence's negation may stand anywhere, and one beside a noun is no part of it.
        if len(found.words) == 1 and self._reader.is_noun(found) and len({*map(len, self._negations)}) == 1:
            return True
        in_source, in_target = (
            any(words.start - _NEGATION_REACH <= at <= words.stop for at in negations)
            for words, negations in zip(places, self._negations, strict=True)
        )
        is_noun = all(word.entry.kind is WordKind.NOUN for word in said.words)
        return in_source == in_target and (is_noun or bool(self._negations[0]) == bool(self._negations[1]))
