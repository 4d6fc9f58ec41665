"""The checks of one job, with its languages, glossaries and brief, and the user's patterns and dictionary."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.quality.checks import check
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding
from dragoman.quality.patterns import Pattern, saved_patterns
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.closing import Closing

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.quality.spelling import Speller


@dataclass
class Checker(Closing):
    """Close it after a thorough check, which starts the dictionary's process."""

    source_language: str
    target_language: str
    terminology: "Terminology | None" = None
    formality: str = ""
    clause_numbers: Collection[str] = ()
    patterns: Sequence[Pattern] = field(default_factory=saved_patterns)

    def check(
        self, source: Text, target: Text, max_length: int | None = None, key: str = "", *, thorough: bool = False
    ) -> list[Finding]:
        """`thorough` adds the slow checks: the language and the spelling."""
        sides = Side(source, self.source_language), Side(target, self.target_language)
        speller = self.speller if thorough else None
        comparison = Comparison(
            *sides, max_length, self.clause_numbers, self.terminology, self.formality, self.patterns, speller, key
        )
        return check(comparison, thorough=thorough)

    def prepare(self, targets: Iterable[Text], notify: Notify = no_notice) -> None:
        """Before thorough checks of these, which it makes quicker. A dictionary that cannot be read is given up."""
        if not self.speller:
            return
        try:
            self.speller.refresh()
            self.speller.prepare(target.spaced() for target in targets)
        except DragomanError as error:
            notify(f"Spelling is not checked. {error}")
            self.speller.close()
            self.speller = None

    def tell_if_spelling_is_unchecked(self, notify: Notify) -> None:
        from dragoman.quality.spelling import not_checked

        if not self.speller:
            notify(not_checked(self.target_language))

    @cached_property
    def speller(self) -> "Speller | None":
        from dragoman.quality.spelling import open_speller

        return open_speller(self.target_language)

    def close(self) -> None:
        if speller := self.__dict__.get("speller"):
            speller.close()
