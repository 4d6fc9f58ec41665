"""Choosing the reader for a memory's file: what it is told, and how it reports."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from itertools import combinations, islice
from pathlib import Path

from dragoman.formats.reading import naming, read_table_file
from dragoman.library.policies import Policy
from dragoman.memory.entries import LanguagePair, Row
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import find_language, same_language

Rows = Generator[tuple[LanguagePair, Row], None, None]

MAX_REPORTS = 100
UNTRANSLATED = Message("memory.untranslated")

_MEMORIES = (".tmx", ".sdltm", ".csv", ".tsv", ".tab", ".xls")
_WORKBOOKS = (".xlsx", ".xlsm", ".ods")  # which may be memories or documents
_TABLES = (".csv", ".tsv", ".tab", ".txt", ".utf8", ".xls", *_WORKBOOKS)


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


def read_rows(reading: Reading) -> Rows:
    """Read a file with the reader that its content calls for, as files arrive with wrong extensions."""
    with reading.path.open("rb") as file:
        # Without its zero bytes, the start of a UTF-16 file reads as ASCII.
        head = file.read(8192).replace(b"\0", b"")
    suffix = reading.path.suffix.lower()
    if not reading.path.stat().st_size:
        raise DragomanError("memory.empty-file")
    if head.startswith(b"SQLite format 3") or suffix == ".sdltm":
        reader = "sdltm"
    elif re.match(rb"[^<]{0,16}(?:<[?!][^<]*)*+<tmx[\s>]", head) or (suffix == ".tmx" and b"<xliff" not in head):
        reader = "tmx"
    elif suffix in (".tbx", ".sdltb"):
        raise DragomanError("memory.is-termbase")
    elif re.match(rb"[^%\t]{0,8}%[^\t\n]*\t%[^\t\n]*\t%", head):
        reader = "wordfast"
    else:
        reader = "table" if suffix in _TABLES else "bilingual"
    # Only the reader in use is loaded, as some need large libraries.
    rows: Rows = import_module(f"dragoman.memory.readers.{reader}").read(reading)
    return rows


def first_rows(
    path: Path, source: str | None = None, target: str | None = None, *, drafts: bool = False, count: int = 50
) -> list[tuple[LanguagePair, Row]]:
    """Return the first entries that an import would take from a file. Nothing is stored."""
    with naming(path), closing(read_rows(Reading(path, no_progress, no_notice, source, target, drafts))) as rows:
        return list(islice(rows, count))


def is_memory_file(path: Path) -> bool:
    """Tell whether a file is a memory. A workbook is one if it has a filled column for each language."""
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        # What cannot be read as a table is left to the reader of documents, which says why.
        with suppress(DragomanError, OSError):
            return _has_two_languages(path)
    return suffix in _MEMORIES and not path.is_dir()


def _has_two_languages(workbook: Path) -> bool:
    from dragoman.text.table_languages import language_columns

    for table in read_table_file(workbook):
        with suppress(DragomanError):
            named = {each.language: at for at, each in enumerate(table.headings()) if each.language and not each.label}
            columns = list(named.values() if len(named) > 1 else language_columns(table))
            # A sheet that is yet to be translated has gaps there.
            if 2 * sum(sum(bool(row.cells[at]) for at in columns) > 1 for row in table.rows) > len(table.rows):
                return True
    return False


@cache
def language_of(code: str) -> str | None:
    """Return a code's language. Wordfast writes EN-01 for any English, and some tools add private parts."""
    return find_language(code) or find_language(code.replace("_", "-").partition("-")[0])
