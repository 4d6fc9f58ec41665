"""A first look at what a client sent: which files are to be translated, and from and into which languages."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.text.tables import Table

_WORDS_IN_A_TERM = 5


class FileUse(StrEnum):
    DOCUMENT = "document"
    MEMORY = "memory"
    GLOSSARY = "glossary"


# A workbook or a text file may be a glossary too, but is far more often a document.
USES = dict.fromkeys((".tmx", ".sdltm"), FileUse.MEMORY) | dict.fromkeys((".tbx", ".csv", ".tsv"), FileUse.GLOSSARY)


class RecognisedFile(NamedTuple):
    """What a new project can be told from the files alone."""

    source_language: str | None
    target_languages: list[str]  # those that the file allows, if it names any
    name: str = ""  # that a package gives the job
    glossaries: Sequence[Path] = ()  # workbooks of terms that came beside a document
    likely_target: str | None = None  # the other language of the memories and glossaries that came with it


def use_of(path: Path) -> FileUse:
    return USES.get(path.suffix.lower(), FileUse.DOCUMENT)


def is_workbook(path: Path) -> bool:
    from dragoman.text.tables import WORKBOOK_SUFFIXES

    return path.suffix.lower() in WORKBOOK_SUFFIXES


def glance_at(paths: Sequence[Path]) -> RecognisedFile:
    """Find the languages of the first document that can be read, and the glossaries that came beside it."""
    from dragoman.formats.folders import documents_in
    from dragoman.formats.reading import read_file
    from dragoman.pipeline.files.languages import source_language
    from dragoman.projects.intake.packages import is_package, package_contents

    documents = [path for path in paths if use_of(path) is FileUse.DOCUMENT]
    glossaries = list(filter(_is_glossary, documents)) if len(documents) > 1 else []
    glossaries = glossaries if glossaries != documents else []
    failures = []
    for path, _ in documents_in([path for path in documents if path not in glossaries]):
        try:
            if is_package(path):
                contents = package_contents(path)
                return RecognisedFile(contents.source_language, contents.target_languages, contents.name, glossaries)
            original = read_file(path, None)
            source = source_language(original)
            beside = [path for path in paths if path not in documents or path in glossaries]
            targets = [original.target_language] if original.target_language else []
            return RecognisedFile(source, targets, "", glossaries, source and _other_language(beside, source))
        except DragomanError as error:
            failures.append(error)
    raise failures[0] if failures else DragomanError("projects.nothing-to-translate")


def _other_language(paths: Sequence[Path], source: str) -> str | None:
    """Return the other language of memories and glossaries, if they agree. One with a region is preferred."""
    from dragoman_models.languages import base_language

    found = [tag for path in paths for tag in _languages_in(path) if base_language(tag) != base_language(source)]
    variants = {tag for tag in found if tag != base_language(tag)} or set(found)
    return variants.pop() if len(variants) == len(set(map(base_language, found))) == 1 else None


def _languages_in(path: Path) -> set[str]:
    from dragoman.formats.reading import file_data
    from dragoman.memory.importing import preview_memory
    from dragoman.text.tables import read_tables

    try:
        if use_of(path) is FileUse.MEMORY:
            return {tag for *_, pair in preview_memory(path) for tag in pair.split(" → ")}
        tables = read_tables(path.name, file_data(path)) if path.suffix.lower() != ".tbx" else ()
        return {heading.language for table in tables for heading in table.headings() if heading.language}
    except (DragomanError, OSError):
        return set()  # the import will say what is wrong with it


def _is_glossary(path: Path) -> bool:
    from dragoman.formats.reading import file_data
    from dragoman.text.tables import read_tables

    try:
        return is_workbook(path) and all(map(_holds_terms, read_tables(path.name, file_data(path))))
    except (DragomanError, OSError):
        return False


def _holds_terms(table: "Table") -> bool:
    """Tell whether nearly every row has a few words under each of two languages. A sheet to translate has gaps."""
    columns = [at for at, heading in enumerate(table.headings()) if heading.language and not heading.label]
    terms = (sum(0 < len(row.cells[at].split()) <= _WORDS_IN_A_TERM for at in columns) for row in table.rows)
    return sum(count > 1 for count in terms) >= 0.9 * len(table.rows)
