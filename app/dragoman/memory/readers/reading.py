"""What a reader is told, and how it reports."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from pathlib import Path

from dragoman.library.policies import Policy
from dragoman.memory.entries import LanguagePair, Row
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress
from dragoman_models.languages import find_language, same_language

Rows = Generator[tuple[LanguagePair, Row], None, None]

MAX_REPORTS = 100
UNTRANSLATED = Message("memory.untranslated")


@dataclass
class Reading:
    path: Path
    progress: Progress
    notify: Notify
    # The languages of a file that names none, and the only ones to take from a file that does.
    source_language: str | None = None
    target_language: str | None = None
    drafts: bool = False  # take a bilingual file's unconfirmed translations too
    other_targets: bool = False  # take the source's translations into every other language too
    document_policy: Callable[[Iterable[str]], Policy] | None = None  # of a bilingual file with these sources
    skipped: int = 0
    faulty: bool = False  # something was skipped that was not merely untranslated
    _plans: dict[tuple[str | None, ...], list[tuple[int, int, LanguagePair]]] = field(default_factory=dict)
    _order: dict[str, int] = field(default_factory=dict)

    def advance(self, done: int, total: int) -> None:
        self.progress(Message("memory.importing", name=self.path.name), done, total)

    def skip(self, place: Message, cause: Message) -> None:
        self.skipped += 1
        self.faulty |= cause.code != UNTRANSLATED.code
        if self.skipped <= MAX_REPORTS:
            self.tell(Message("memory.skipped", place=place, cause=cause))

    def tell(self, notice: Message) -> None:
        self.notify(notice.about(self.path))

    def pairs(self, languages: Sequence[str], source: str | None) -> list[tuple[int, int, LanguagePair]]:
        """Return the entries to make of a unit in these languages: the places of their two sides, and their pair.

        The source goes with each other language. Without one, every language goes with every other.
        """
        if (key := (source, *languages)) not in self._plans:
            self._plans[key] = list(self._plan(languages, source))
        return self._plans[key]

    def _plan(self, languages: Sequence[str], source: str | None) -> Iterator[tuple[int, int, LanguagePair]]:
        if source and source not in languages:
            source = next((language for language in languages if same_language(language, source)), None)
        # Units may list their languages in any order, and the same two must make the same pair.
        order = [self._order.setdefault(language, len(self._order)) for language in languages]
        places = sorted(range(len(languages)), key=lambda at: (languages[at] != source, order[at]))
        for at, other_at in combinations(places, 2):
            one, other = languages[at], languages[other_at]
            is_needed = one == source or not source or self.source_language
            if one != other and is_needed and (self._is_wanted(one, other) or self._is_wanted(other, one)):
                yield at, other_at, LanguagePair(one, other, both_ways=one != source)

    def _is_wanted(self, source: str, target: str) -> bool:
        wanted_target = None if self.other_targets else self.target_language
        return all(map(same_language, (source, target), (self.source_language or source, wanted_target or target)))


@cache
def language_of(code: str) -> str | None:
    """Return a code's language. Wordfast writes EN-01 for any English, and some tools add private parts."""
    return find_language(code) or find_language(code.replace("_", "-").partition("-")[0])
