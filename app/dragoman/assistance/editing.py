"""Carrying a model's changes over to a translation, which otherwise keeps its own tags, spaces and words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dragoman.memory.score import differences
from dragoman.pipeline.drafts.attempts import TagPlacer
from dragoman.pipeline.rounds import Work
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.text.carrying_emphasis import with_added_of
from dragoman.text.emphasis import without_added
from dragoman.text.stretches import Stretch
from dragoman.text.tagged import Text
from dragoman.text.typography import typeset


class Edit(NamedTuple):
    start: int
    end: int
    new: str

    def touches(self, span: Stretch) -> bool:
        return self.start <= span[1] and span[0] <= self.end


class EditableTranslation:
    """A source and its translation as a model reads them. Edits and spans are offsets into that `target`."""

    def __init__(self, source: Text, target: Text, language: str) -> None:
        self._original, self._model_input = target, ModelInput(without_added(target))
        self._stored, self._language = (source.plain, target.plain), language
        plain = self._model_input.text.plain
        self.source, self.target = self._model_input.plain_of(source), plain.strip()
        self._margin = len(plain) - len(plain.lstrip())

    def in_source(self, span: Stretch | None) -> Stretch | None:
        return _found_again(span, self._stored[0], self.source)

    def in_target(self, span: Stretch | None) -> Stretch | None:
        return _found_again(span, self._stored[1], self.target)

    def edits(self, reply: str) -> Iterator[Edit]:
        """Yield the changes that turn the target into a model's reply."""
        old = self.target
        if typeset(self.source, old, self._language) == old:
            reply = typeset(self.source, reply, self._language)
        for start, end, first, last in differences(old, reply):
            new = reply[first:last]
            if start == end and new.endswith(" ") and old[start - 1 : start] == " ":
                # Before the space, new words stay outside a tag that opens after it.
                yield Edit(start - 1, start - 1, f" {new[:-1]}")
            elif _bare(old[start:end]) != _bare(new):
                yield Edit(start, end, new)

    def edited(self, edits: Sequence[Edit], place: TagPlacer) -> Work[Text | None]:
        """Return the translation with these edits, or None if it is doubtful where a tag now belongs."""
        text = old = self._model_input.text
        spans = [(self._margin + edit.start, self._margin + edit.end) for edit in edits]
        for span, edit in reversed(list(zip(spans, edits, strict=True))):
            text = text.replaced(*span, edit.new)
        if any(start < tag.offset < end for tag in old.tags for start, end in spans):
            text, doubtful = yield from place.ask((old, Text(text.plain)))
            if doubtful:
                return None
        return with_added_of(self._original, self._model_input.restored(text))


def _found_again(span: Stretch | None, old: str, new: str) -> Stretch | None:
    """Return the span of the same words in a text that differs only in variables, markup and spaces."""
    if span is None or old == new:
        return span
    found = (one.span() for one in re.finditer(re.escape(old[slice(*span)]), new))
    return min(found, key=lambda other: abs(other[0] - span[0]), default=None)


def _bare(text: str) -> str:
    """Return a text with plain spaces and marks. Models write those, which is no reason to change the translator's."""
    return text.translate(str.maketrans("\u00a0\u202f’‑", "  '-", "\u00ad"))
