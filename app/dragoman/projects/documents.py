"""A project's documents, and how far each has come."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from dragoman.formats.places import UnitPlace, pack_place
from dragoman.formats.units import Status, Unit
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.rows import named_rows
from dragoman.projects.changes import Changed
from dragoman.projects.steps import step
from dragoman.text.storage import pack_tags, unpack_text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, from_json


class PackageMember(NamedTuple):
    file_id: int
    name: str


@dataclass(frozen=True, slots=True)
class ProjectDocument:
    """A client's file in a project."""

    id: int  # also that of its original among the stored files
    project_id: int
    name: str  # a relative path with forward slashes
    format: str
    package: PackageMember | None
    warnings: tuple[Message, ...]  # what was skipped, and whether it can be delivered


@dataclass
class Tally:
    """How many segments and words have each status."""

    segments: Counter[Status] = field(default_factory=Counter)
    words: Counter[Status] = field(default_factory=Counter)
    flagged: int = 0

    @property
    def share_finished(self) -> float:
        """The share of the unlocked words that are confirmed or reviewed."""
        finished = self.words[Status.CONFIRMED] + self.words[Status.REVIEWED]
        payable = self.words.total() - self.words[Status.LOCKED]
        return finished / payable if payable else float(self.segments.total() > 0)


def list_documents(library: Library, project_id: int) -> list[ProjectDocument]:
    """Return the project's documents in their order."""
    query = "SELECT * FROM documents WHERE project_id = ? AND shown ORDER BY position"
    return [
        ProjectDocument(
            found["id"],
            project_id,
            found["name"],
            found["format"],
            PackageMember(found["package_id"], found["package_member"]) if found["package_id"] else None,
            tuple(map(from_json, json.loads(found["warnings"]))),
        )
        for found in named_rows(library.connection.execute(query, (project_id,)))
    ]


def find_document(library: Library, project_id: int, name: str) -> ProjectDocument:
    """Find a document by its path in the project or, where that is enough, by its file name."""
    documents = list_documents(library, project_id)
    found = [document for document in documents if same_name(document.name, name)]
    found = found or [document for document in documents if same_name(PurePosixPath(document.name).name, name)]
    if len(found) > 1:
        raise DragomanError("projects.several-documents", name=name, names=[each.name for each in found])
    if not found:
        names = [each.name for each in documents] or [Message("projects.none")]
        raise DragomanError("projects.no-such-document", name=name, names=names)
    return found[0]


def remove_document(library: Library, document: ProjectDocument) -> Changed:
    """Take a document out of the project. It stays in the library, hidden, so that this can be undone."""
    with step(library, document.project_id, Message("projects.step.remove-document")) as edit:
        edit.update("documents", document.id, shown=False)
        edit.layout = True
    return edit.changed


def show_as_last(library: Library, project_id: int, document_id: int) -> None:
    """Let a document that has been stored out of sight follow the project's others."""
    position = "SELECT count(*) FROM documents WHERE project_id = ?"
    statement = f"UPDATE documents SET shown = 1, position = ({position}) WHERE id = ?"
    library.connection.execute(statement, (project_id, document_id))


def tally(library: Library, project_id: int, document_id: int | None = None) -> Tally:
    """Count the segments and words of the project, or of one document, by status."""
    counted = Tally()
    for status, segments, words, flagged in library.connection.execute(
        "SELECT status, count(*), sum(words), sum(is_checked AND (risky OR errors)) FROM shown_segments "
        "WHERE document_id IN (SELECT id FROM documents WHERE project_id = ? AND shown AND id = coalesce(?, id)) "
        "GROUP BY status",
        (project_id, document_id),
    ):
        counted.segments[Status(status)], counted.words[Status(status)] = segments, words
        counted.flagged += flagged
    return counted


def store_units(library: Library, document_id: int, units: Mapping[int, Unit]) -> None:
    """Store these units of a document, which are given by number."""
    columns = "document_id, number, address, source, source_tags, key, divisible, fixed, notes, max_length, place"
    library.connection.executemany(
        f"INSERT INTO units ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(document_id, number, *_unit_columns(unit), pack_place(unit.place)) for number, unit in units.items()],
    )


def store_places(library: Library, document_id: int, places: Mapping[int, UnitPlace]) -> None:
    library.connection.executemany(
        "UPDATE units SET place = ? WHERE document_id = ? AND number = ?",
        [(pack_place(place), document_id, number) for number, place in places.items()],
    )


def stored_units(library: Library, document_id: int, number: int | None = None) -> dict[int, Unit]:
    """Return a document's units by number, or only the one given, without the targets that the file gave them."""
    first, last = (0, 1 << 62) if number is None else (number, number)
    found = library.connection.execute(
        "SELECT number, address, source, source_tags, key, divisible, fixed FROM units "
        "WHERE document_id = ? AND number BETWEEN ? AND ?",
        (document_id, first, last),
    )
    return {
        number: Unit(address, unpack_text(plain, tags), key, frozenset(json.loads(divisible)), bool(fixed))
        for number, address, plain, tags, key, divisible, fixed in found
    }


def _unit_columns(unit: Unit) -> tuple[object, ...]:
    divisible = json.dumps(sorted(unit.divisible)) if unit.divisible else "[]"
    notes = json.dumps(unit.notes, ensure_ascii=False) if unit.notes else "[]"
    source = unit.source
    return unit.address, source.plain, pack_tags(source), unit.key, divisible, unit.fixed, notes, unit.max_length
