"""The checks of one job, with its languages, glossaries and brief, and the user's patterns and dictionary."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

from dragoman.quality.checks import check
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding
from dragoman.quality.patterns import Pattern, saved_patterns
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.quality.spelling import Speller


@dataclass(frozen=True)
class Checker:
    """Close it after a thorough check, which starts the dictionary's process."""

    source_language: str
    target_language: str
    terminology: "Terminology | None" = None
    formality: str = ""
    clause_numbers: Collection[str] = ()
    patterns: Sequence[Pattern] = field(default_factory=saved_patterns)

    def check(
        self, source: Text, target: Text, max_length: int | None = None, *, thorough: bool = False
    ) -> list[Finding]:
        """`thorough` adds the slow checks: the language and the spelling."""
        sides = Side(source, self.source_language), Side(target, self.target_language)
        standard = self.clause_numbers, self.terminology, self.formality, self.patterns
        return check(Comparison(*sides, max_length, *standard, self.speller if thorough else None), thorough=thorough)

    def prepare(self, targets: Iterable[Text]) -> None:
        """Before thorough checks of these, which it makes quicker."""
        if self.speller:
            self.speller.refresh()
            self.speller.prepare(target.spaced() for target in targets)

    @cached_property
    def speller(self) -> "Speller | None":
        from dragoman.quality.spelling import open_speller

        return open_speller(self.target_language)

    def close(self) -> None:
        if speller := self.__dict__.get("speller"):
            speller.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
