"""A first look at what a client sent: which files are to be translated, and from and into which languages."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from dragoman_models.errors import DragomanError


class Use(StrEnum):
    DOCUMENT = "document"
    MEMORY = "memory"
    GLOSSARY = "glossary"


# A workbook or a text file may be a glossary too, but is far more often a document.
_USES = dict.fromkeys((".tmx", ".sdltm"), Use.MEMORY) | dict.fromkeys((".tbx", ".csv", ".tsv"), Use.GLOSSARY)


class Glance(NamedTuple):
    source_language: str | None
    target_languages: list[str]  # those that the file allows, if it names any
    name: str = ""  # that a package gives the job


def use_of(path: Path) -> Use:
    return _USES.get(path.suffix.lower(), Use.DOCUMENT)


def glance_at(paths: Sequence[Path]) -> Glance:
    """At the first document that can be read."""
    from dragoman.formats.folders import documents_in
    from dragoman.formats.reading import read_file
    from dragoman.pipeline.languages import source_language
    from dragoman.projects.packages import is_package, package_contents

    failures = []
    for path, _ in documents_in([path for path in paths if use_of(path) is Use.DOCUMENT]):
        try:
            if is_package(path):
                contents = package_contents(path)
                return Glance(contents.source_language, contents.target_languages, contents.name)
            original = read_file(path, None)
            return Glance(source_language(original), list(filter(None, [original.target_language])))
        except DragomanError as error:
            failures.append(error)
    raise failures[0] if failures else DragomanError("none of these files is a document to translate")
