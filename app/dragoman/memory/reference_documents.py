"""Documents that exist only in the target language, searched by meaning from the source language."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from dragoman.formats.reading import Original
from dragoman.formats.segments import cut
from dragoman.library.database import Library
from dragoman.memory.meaning import Embed, Example, distinct, vectors_of
from dragoman.memory.postings import Array
from dragoman.memory.vectors import EDITION, VectorKey, Vectors
from dragoman.text.detection import language_of
from dragoman.text.tagged import Text
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import language_name, same_language


def sentences_of(original: Original, language: str) -> list[str]:
    """Return a document's distinct sentences, or a bilingual file's distinct translations."""
    if original.bilingual:
        texts = [unit.target for unit in original.units if unit.target]
    else:
        texts = [text for unit in original.units for _, text in cut(unit, language)]
    sentences = list(filter(has_letters, dict.fromkeys(" ".join(text.spaced().split()) for text in texts)))
    if not sentences:
        raise DragomanError("memory.reference-untranslated" if original.bilingual else "memory.reference-empty")
    found = language_of(sentences, language) or language
    if not same_language(found, language):
        raise DragomanError("memory.reference-language", found=language_name(found), wanted=language_name(language))
    return sentences


@dataclass
class ReferenceDocument:
    """A document to search. Only its vectors are stored, under `stem`, and only while `is_kept` says so."""

    answers_unindexed: ClassVar[bool] = False
    library: Library
    stem: Path
    name: str
    sentences: list[str]
    language: str
    is_kept: Callable[[], bool] = lambda: True

    def unindexed(self, at_most: int = -1) -> int:
        return len(self.sentences) - self._reached()

    def index(self, embed: Embed, count: int) -> int:
        start = self._reached()
        if not (batch := self.sentences[start : start + count]) or not self.is_kept():
            return 0
        vectors = vectors_of(batch, embed)
        with self.library.transaction(background=True):
            if self._reached() == start and self.is_kept():
                self._vectors.add([VectorKey(start + at, self._stamp) for at in range(len(batch))], vectors)
        return len(batch)

    def near(self, plain: str, vector: Array, embed: Embed, least: float, limit: int) -> list[Example]:
        examples = (
            Example(min(similarity, 1), None, Text(self.sentences[place.id]), self.name)
            for similarity, place in self._vectors.nearest(vector)
            if similarity >= least and place.stamp == self._stamp and self._is_translated(self.sentences[place.id])
        )
        return distinct(examples, limit)

    @cached_property
    def _vectors(self) -> Vectors:
        return Vectors(self.stem)

    @cached_property
    def _stamp(self) -> int:
        """A hash of the sentences and the edition, as another release may split or encode the document differently."""
        return int.from_bytes(hashlib.blake2b(ascii([EDITION, self.sentences]).encode(), digest_size=7).digest())

    def _reached(self) -> int:
        self._vectors.refresh()
        if self._vectors.last and self._vectors.last.stamp != self._stamp:
            self._vectors.clear()
        return self._vectors.size

    def _is_translated(self, sentence: str) -> bool:
        """Tell whether a sentence is in the target language. One left untranslated would be nearest, and useless."""
        return same_language(language_of([sentence], self.language) or self.language, self.language)
