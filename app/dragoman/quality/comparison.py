"""A source and its translation, as the checks see them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.text.placeholders import Placeholder, find_placeholders
from dragoman.text.tagged import Text
from dragoman.text.words import find_words

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology


@dataclass(frozen=True)
class Side:
    text: Text
    language: str

    @cached_property
    def placeholders(self) -> list[Placeholder]:
        return find_placeholders(self.text.plain)

    @cached_property
    def prose(self) -> str:
        """The plain text with its placeholders blanked out, so that offsets still hold."""
        prose = self.text.plain
        for start, end, _, _ in self.placeholders:
            prose = prose[:start] + "\ufffc" * (end - start) + prose[end:]
        return prose

    @cached_property
    def words(self) -> list[str]:
        return [word.text for word in find_words(self.prose)]


@dataclass(frozen=True)
class Comparison:
    source: Side
    target: Side
    max_length: int | None = None
    clause_numbers: Collection[str] = ()  # the document's, where it is known
    terminology: "Terminology | None" = None
    formality: str = ""  # formal or informal, where the brief says

    @classmethod
    def of_strings(cls, source: str, target: str, source_language: str, target_language: str) -> "Comparison":
        return cls(Side(Text(source), source_language), Side(Text(target), target_language))
