"""Storing a document's units and segments, out of sight until they are whole."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dragoman.formats.reading import Original
from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.rows import insert
from dragoman.pipeline.files import file_segments
from dragoman.projects.documents import PackageMember, store_units
from dragoman.projects.edits.cutting import source_columns
from dragoman.projects.files import FileRole, delete_file, store_file
from dragoman.projects.intake.versions import Carried
from dragoman.projects.project import Project
from dragoman.projects.steps import target_columns
from dragoman_messages.message import Message, to_json
from dragoman_messages.progress import Progress

_STORED_AT_ONCE = 250


@contextmanager
def hidden_document(
    library: Library,
    project: Project,
    original: Original,
    name: str,
    warnings: list[Message],
    package: PackageMember | None,
) -> Iterator[int]:
    """Store a document out of sight and give its id. It is deleted at the end unless its file has a role by then."""
    file_id = store_file(library, project.id, original.name, original.data)
    try:
        described = {"name": name, "format": original.format.name, "warnings": json.dumps(list(map(to_json, warnings)))}
        place: dict[str, object] = {"id": file_id, "project_id": project.id, "position": 0, "shown": False}
        if package:
            place |= {"package_id": package.file_id, "package_member": package.name}
        with library.transaction(background=True):
            insert(library, "documents", described | place)
        yield file_id
    finally:
        with library.transaction(background=True):
            delete_file(library, file_id, FileRole.UNFINISHED)


def fresh_columns(project: Project, segment: file_segments.FileSegment) -> dict[str, Any]:
    """Return the columns of a segment that nobody has worked on here."""
    columns = source_columns(project.id, segment.span, segment.source, segment.unit.key)
    unit = segment.unit
    if not segment.is_open:
        status = Status.DRAFT if unit.status is Status.NEW else unit.status
        columns |= {"touched": True, "status": status}
        if unit.target and not unit.target.is_blank:
            columns |= target_columns(unit.target) | {"origin": unit.origin or Origin.FILE, "match": unit.match}
    return columns


def store_segments(
    library: Library,
    document_id: int,
    segments: Sequence[file_segments.FileSegment],
    carried: Sequence[Carried],
    progress: Progress,
) -> None:
    numbered = list(_unit_numbers(segments))
    for start in range(0, len(segments), _STORED_AT_ONCE):
        progress(Message("projects.importing"), start, len(segments))
        batch = range(start, min(start + _STORED_AT_ONCE, len(segments)))
        firsts = (at for at in batch if at == 0 or numbered[at] != numbered[at - 1])
        with library.transaction(background=True):
            store_units(library, document_id, {numbered[at]: segments[at].unit for at in firsts})
            for at in batch:
                carried[at].store(library, document_id, numbered[at])
    progress(Message("projects.importing"), len(segments), len(segments))


def _unit_numbers(segments: Sequence[file_segments.FileSegment]) -> Iterator[int]:
    numbers: dict[str, int] = {}
    for segment in segments:
        yield numbers.setdefault(segment.unit.address, len(numbers))
