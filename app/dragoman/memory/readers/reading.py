"""What a reader is told, and how it reports."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

from dragoman.memory.entries import Pair, Row
from dragoman_models.languages import find_language, same_language
from dragoman_models.progress import Notify, Progress

Rows = Generator[tuple[Pair, Row], None, None]

MAX_REPORTS = 100
UNTRANSLATED = "it does not have text in two languages"


@dataclass
class Reading:
    path: Path
    progress: Progress
    notify: Notify
    # The languages of a file that names none, and the only ones to take from a file that does.
    source_language: str | None = None
    target_language: str | None = None
    drafts: bool = False  # take a bilingual file's unconfirmed translations too
    skipped: int = 0
    faulty: bool = False  # something was skipped that was not merely untranslated

    def advance(self, done: int, total: int) -> None:
        self.progress(f"Importing {self.path.name}", done, total)

    def skip(self, place: str, cause: str) -> None:
        self.skipped += 1
        self.faulty |= cause != UNTRANSLATED
        if self.skipped <= MAX_REPORTS:
            self.notify(f"{self.path}: {place} was skipped: {cause}")

    def pairs(self, languages: Sequence[str], source: str | None) -> list[tuple[int, int, Pair]]:
        """The entries to make of a unit in these languages: the places of their two sides, and their pair.

        The source goes with each other language. Without one, every language goes with every other.
        """
        return _pairs(tuple(languages), source, self.source_language, self.target_language)


@cache
def language_of(code: str) -> str | None:
    """Wordfast writes EN-01 for any English, and some tools add private parts that no standard knows."""
    return find_language(code) or find_language(code.replace("_", "-").partition("-")[0])


@cache
def _pairs(
    languages: tuple[str, ...], source: str | None, wanted_source: str | None, wanted_target: str | None
) -> list[tuple[int, int, Pair]]:
    def is_wanted(one: str, other: str) -> bool:
        return same_language(one, wanted_source or one) and same_language(other, wanted_target or other)

    if source and source not in languages:
        source = next((language for language in languages if same_language(language, source)), None)
    found = []
    for at, other_at in combinations(range(len(languages)), 2):
        if languages[other_at] == source:
            at, other_at = other_at, at
        one, other = languages[at], languages[other_at]
        named = one == source
        if one != other and (is_wanted(one, other) or is_wanted(other, one)) and (named or not source or wanted_source):
            found.append((at, other_at, Pair(one, other, both_ways=not named)))
    return found
