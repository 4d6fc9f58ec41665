"""The checks of one job, with its languages, glossaries and brief, and the user's patterns and dictionary."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.quality.checks import check, plug_ins
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding
from dragoman.quality.patterns import Pattern, saved_patterns
from dragoman.quality.spelling import Speller, not_checked, open_speller
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.closing import Closing

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology


@dataclass
class Checker(Closing):
    """Runs the checks of one pair. Close it after a thorough check, which starts the dictionary's process."""

    source_language: str
    target_language: str
    terminology: "Terminology | None" = None
    formality: str = ""
    clause_numbers: Collection[str] = ()
    patterns: Sequence[Pattern] = field(default_factory=saved_patterns)
    _has_told_of_plug_ins: bool = field(default=False, init=False)

    def check(
        self, source: Text, target: Text, max_length: int | None = None, key: str = "", *, thorough: bool = False
    ) -> list[Finding]:
        """Return the findings of one pair. `thorough` adds the slow checks, such as the language and the spelling."""
        sides = Side(source, self.source_language), Side(target, self.target_language)
        speller = self.speller if thorough else None
        comparison = Comparison(
            *sides, max_length, self.clause_numbers, self.terminology, self.formality, self.patterns, speller, key
        )
        return check(comparison, thorough=thorough)

    def prepare(self, targets: Iterable[Text], notify: Notify = no_notice) -> None:
        """Look up the words of these targets in one go, and tell of a dictionary or a plug-in that cannot be used."""
        if not self._has_told_of_plug_ins:
            self._has_told_of_plug_ins = True
            for failure in plug_ins().failures:
                notify(failure)
        if not self.speller:
            return
        try:
            self.speller.refresh()
            self.speller.prepare(target.spaced() for target in targets)
        except DragomanError as error:
            notify(Message("quality.spelling-failed", cause=error))
            self.speller.close()
            self.speller = None

    def tell_if_spelling_is_unchecked(self, notify: Notify) -> None:
        if not self.speller:
            notify(not_checked(self.target_language))

    @cached_property
    def speller(self) -> Speller | None:
        return open_speller(self.target_language)

    def close(self) -> None:
        if speller := self.__dict__.get("speller"):
            speller.close()
