"""The checks of one job, with its languages, glossaries and brief."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dragoman.quality.checks import check
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology


@dataclass(frozen=True)
class Checker:
    source_language: str
    target_language: str
    terminology: "Terminology | None" = None
    formality: str = ""
    clause_numbers: Collection[str] = ()

    def check(self, source: Text, target: Text, max_length: int | None = None) -> list[Finding]:
        sides = Side(source, self.source_language), Side(target, self.target_language)
        return check(Comparison(*sides, max_length, self.clause_numbers, self.terminology, self.formality))
