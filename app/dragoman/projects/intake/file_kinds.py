"""A first look at what a client sent: which files are to be translated, and from and into which languages."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    pass


class FileUse(StrEnum):
    DOCUMENT = "document"
    MEMORY = "memory"
    GLOSSARY = "glossary"


# A workbook or a text file may be a glossary too, but is far more often a document.
USES = dict.fromkeys((".tmx", ".sdltm"), FileUse.MEMORY) | dict.fromkeys((".tbx", ".csv", ".tsv"), FileUse.GLOSSARY)


class FilesPreview(NamedTuple):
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
