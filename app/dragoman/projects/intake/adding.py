"""Taking a client's file into a project, for the first time or as a new version."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import Original, naming, read_file
from dragoman.formats.units import Origin, Status, Translation, Unit
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.rows import insert, update
from dragoman.pipeline.files import sheet
from dragoman.pipeline.files.languages import job_languages
from dragoman.pipeline.pseudo import pseudo
from dragoman.projects.changes import log_change
from dragoman.projects.documents import Document, PackageMember, find_document, list_documents
from dragoman.projects.edits.cutting import source_columns
from dragoman.projects.files import Role, give_role, storable, store_file
from dragoman.projects.intake.splitting import rows_of, rules_of
from dragoman.projects.intake.versions import Carried, EarlierVersion, last_edit
from dragoman.projects.project import Project
from dragoman.projects.steps import step, target_columns
from dragoman.text.storage import pack_tags
from dragoman_models.errors import DragomanError
from dragoman_models.languages import language_name, same_language
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

_STORED_AT_ONCE = 250


@dataclass(frozen=True, slots=True)
class Updated:
    """How a new version's segments compare with the old one's."""

    document: Document
    kept: int
    changed: int
    added: int
    removed: int


def add_file(
    library: Library,
    project: Project,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    name: str | None = None,
) -> Document:
    """The document shows only once it is whole. Its warnings are also given as notices."""
    original = read_file(path, project.job.target_language)
    with naming(path):
        return add_original(library, project, original, progress, notify, name=name)


def add_original(
    library: Library,
    project: Project,
    original: Original,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    name: str | None = None,
    package: PackageMember | None = None,
) -> Document:
    name = storable(name or original.name)
    _check_name(library, project, name)
    warnings = _examine(project, original, name, progress, notify)
    segments = rows_of(original.units, project.job.source_language, rules_of(library, project.id))
    if not segments and package is None:
        raise DragomanError("; ".join(["it holds no text to translate", *warnings]))
    carried = [Carried(_columns(project, segment)) for segment in segments]
    with _hidden_document(library, project, original, name, warnings, package) as document_id:
        _store(library, document_id, segments, carried, progress)
        with library.transaction() as connection:
            _check_name(library, project, name)
            query = "SELECT count(*) FROM documents WHERE project_id = ?"
            (position,) = connection.execute(query, (project.id,)).fetchone()
            update(library, "documents", document_id, {"shown": True, "position": position})
            give_role(library, document_id, Role.ORIGINAL)
            log_change(library, project.id, layout=True)
    return find_document(library, project.id, name)


def update_file(
    library: Library,
    project: Project,
    document: Document,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> Updated:
    """Replace the document by a new version, keeping the work on what has not changed. It can be undone."""
    original = read_file(path, project.job.target_language)
    with naming(path):
        return update_original(library, project, document, original, progress, notify)


def update_original(
    library: Library,
    project: Project,
    document: Document,
    original: Original,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    keep_bounds: bool = True,
) -> Updated:
    name = document.name
    if original.format.name != document.format:
        name = f"{name.rpartition('.')[0] or name}{Path(original.name).suffix}"
    warnings = _examine(project, original, name, progress, notify)
    rules = rules_of(library, project.id)

    def attempt() -> Updated | None:
        with library.snapshot():
            earlier = EarlierVersion(library, document)
        bounds = earlier.bounds() if keep_bounds else None
        segments = rows_of(original.units, project.job.source_language, rules, bounds)
        if not segments and not document.package:
            raise DragomanError("it holds no text to translate")
        carried = earlier.carry_to(segments, [_columns(project, segment) for segment in segments])
        with _hidden_document(library, project, original, name, warnings, document.package) as document_id:
            _store(library, document_id, segments, carried, progress)
            with step(library, project.id, "Update document") as edit:
                if last_edit(library, document) != earlier.last_edit:
                    return None
                edit.update("documents", document.id, shown=False)
                _check_name(library, project, name)
                edit.update("documents", document_id, shown=True, position=earlier.position)
                give_role(library, document_id, Role.ORIGINAL)
                edit.layout = True
        kept = sum(found.earlier is not None and not found.changed for found in carried)
        changed = sum(found.changed for found in carried)
        added, removed = len(carried) - kept - changed, len(earlier.segments) - kept - changed
        return Updated(find_document(library, project.id, name), kept, changed, added, removed)

    # What the translator types meanwhile must be carried too. If that goes on and on, the typing has to wait.
    if updated := attempt() or attempt():
        return updated
    with library.transaction():
        updated = attempt()
    assert updated
    return updated


def dry_run(original: Original, source_language: str, target_language: str) -> str | None:
    """Why a translation of the file could not be delivered, if it could not."""
    translations = {
        unit.address: Translation(pseudo(unit.source), origin=Origin.PSEUDO)
        for unit in original.units
        if unit.status is not Status.LOCKED
    }
    try:
        translated_bytes(original, translations, source_language, target_language)
    except DragomanError as error:
        return str(error).removeprefix("the result was not saved, as ")
    return None


@contextmanager
def _hidden_document(
    library: Library,
    project: Project,
    original: Original,
    name: str,
    warnings: list[str],
    package: PackageMember | None,
) -> Iterator[int]:
    """It goes again unless its file has been given a role by the end."""
    file_id = store_file(library, project.id, original.name, original.data)
    try:
        described = {"name": name, "format": original.format.name, "warnings": json.dumps(warnings)}
        place: dict[str, object] = {"id": file_id, "project_id": project.id, "position": 0, "shown": False}
        if package:
            place |= {"package_id": package.file_id, "package_member": package.name}
        with library.transaction(background=True):
            insert(library, "documents", described | place)
        yield file_id
    finally:
        with library.transaction(background=True) as connection:
            connection.execute("DELETE FROM files WHERE id = ? AND role = ?", (file_id, Role.UNFINISHED))


def _check_name(library: Library, project: Project, name: str) -> None:
    if any(same_name(document.name, name) for document in list_documents(library, project.id)):
        raise DragomanError(f"the project already has a document called {name}; for a new version, update that one")


def _examine(project: Project, original: Original, name: str, progress: Progress, notify: Notify) -> list[str]:
    source, target = project.job.source_language, project.job.target_language
    job_languages(original, source, target)
    if original.bilingual and original.source_language and not same_language(original.source_language, source):
        raise DragomanError(f"its source is {language_name(original.source_language)}, not {language_name(source)}")
    progress("Trying a delivery", 0, 0)
    warnings = [f"skipped {', '.join(original.skipped)}"] if original.skipped else []
    if cause := dry_run(original, source, target):
        warnings.insert(0, f"a trial delivery failed, so its translation may not be deliverable: {cause}")
    progress("Trying a delivery", 1, 1)
    for warning in warnings:
        notify(f"{name}: {warning}")
    return warnings


def _columns(project: Project, segment: sheet.Row) -> dict[str, Any]:
    columns = source_columns(project.id, segment.span, segment.source, segment.unit.key)
    unit = segment.unit
    if not segment.is_open:
        status = Status.DRAFT if unit.status is Status.NEW else unit.status
        columns |= {"touched": True, "status": status}
        if unit.target and not unit.target.is_blank:
            columns |= target_columns(unit.target) | {"origin": unit.origin or Origin.FILE, "match": unit.match}
    return columns


def _store(
    library: Library, document_id: int, segments: Sequence[sheet.Row], carried: Sequence[Carried], progress: Progress
) -> None:
    numbered = list(_unit_numbers(segments))
    for start in range(0, len(segments), _STORED_AT_ONCE):
        progress("Importing", start, len(segments))
        batch = range(start, min(start + _STORED_AT_ONCE, len(segments)))
        firsts = (at for at in batch if at == 0 or numbered[at] != numbered[at - 1])
        units = [(document_id, numbered[at], *_unit_columns(segments[at].unit)) for at in firsts]
        with library.transaction(background=True) as connection:
            connection.executemany("INSERT INTO units VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", units)
            for at in batch:
                carried[at].store(library, document_id, numbered[at])
    progress("Importing", len(segments), len(segments))


def _unit_numbers(segments: Sequence[sheet.Row]) -> Iterator[int]:
    numbers: dict[str, int] = {}
    for segment in segments:
        yield numbers.setdefault(segment.unit.address, len(numbers))


def _unit_columns(unit: Unit) -> tuple[object, ...]:
    divisible = json.dumps(sorted(unit.divisible)) if unit.divisible else "[]"
    notes = json.dumps(unit.notes, ensure_ascii=False) if unit.notes else "[]"
    source = unit.source
    return unit.address, source.plain, pack_tags(source), unit.key, divisible, unit.fixed, notes, unit.max_length
