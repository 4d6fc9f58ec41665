"""Taking a client's file into a project, for the first time or as a new version."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import Original, leaving_out, naming, read_file, read_stored
from dragoman.formats.table import WORD_PAIR
from dragoman.formats.units import Origin, Status, Translation
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.rows import insert
from dragoman.pipeline.files.file_segments import segments_of
from dragoman.pipeline.files.languages import job_languages
from dragoman.pipeline.pseudo import pseudo
from dragoman.projects.changes import log_change
from dragoman.projects.documents import (
    PackageMember,
    ProjectDocument,
    find_document,
    list_documents,
    show_as_last,
    store_units,
    stored_units,
)
from dragoman.projects.files import FileRole, delete_file, file_bytes, give_role, storable, store_file
from dragoman.projects.intake.outcome import NotAVersionError, Updated, outcome
from dragoman.projects.intake.rereading import match_new_reading, reads_as_stored
from dragoman.projects.intake.revising import match_new_version
from dragoman.projects.intake.segmenting import Segmenter
from dragoman.projects.intake.versions import EarlierVersion, NewSegment, NewVersion, last_edit
from dragoman.projects.project import Project
from dragoman.projects.review.references import REFERENCE
from dragoman.projects.steps import step
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, to_json
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import language_name, same_language

_STORED_AT_ONCE = 250
# A trial saves nothing, so of these failures it tells only the cause.
_CAUSES = {"formats.result-unreadable": "projects.trial-unreadable", "formats.result-differs": "projects.trial-differs"}
_LEAST_IN_COMMON = 0.2  # of the shorter version's characters


class _ExaminedFile(NamedTuple):
    original: Original
    name: str  # that the document is to have
    warnings: list[Message]


def add_file(
    library: Library,
    project: Project,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    name: str | None = None,
) -> ProjectDocument:
    """Add a file as a document, which shows only once it is whole. Its warnings are also given as notices."""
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
) -> ProjectDocument:
    """Add a file that has been read already. See `add_file`."""
    name = storable(name or original.name)
    _check_name(library, project, name)
    original = leaving_out(original, project.job.leave_out, notify)
    file = _examine(project, original, name, progress, notify)
    segmenter = Segmenter(library, project)
    segments = segments_of(original, project.job.source_language, segmenter.rules)
    if not segments and package is None:
        code = "projects.no-text-but-warnings" if file.warnings else "projects.no-text"
        raise DragomanError(code, warnings=file.warnings)
    version = NewVersion(segments, [NewSegment(segmenter.columns(segment)) for segment in segments])
    with _hidden_document(library, project, file, package, version, progress) as document_id, library.transaction():
        _check_name(library, project, name)
        show_as_last(library, project.id, document_id)
        give_role(library, document_id, FileRole.ORIGINAL)
        log_change(library, project.id, layout=True)
    return find_document(library, project.id, name)


def update_file(
    library: Library,
    project: Project,
    document: ProjectDocument,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    force: bool = False,
) -> Updated:
    """Replace the document by a new version, whose name it takes, and keep the work on it. It can be undone.

    Without `force`, a file that is plainly no version of it is refused with NotAVersionError.
    """
    original = read_file(path, project.job.target_language)
    name = storable(str(PurePosixPath(document.name).with_name(original.name)))
    with naming(path):
        return update_original(library, project, document, original, progress, notify, name=name, force=force)


def update_original(
    library: Library,
    project: Project,
    document: ProjectDocument,
    original: Original,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    name: str | None = None,
    force: bool = True,
    keep_bounds: bool = True,
) -> Updated:
    """Replace the document by a version that has been read already. See `update_file`."""
    if document.format == WORD_PAIR.name:
        raise DragomanError("revising.pair-not-updated", document=document.name)
    name = name or document.name
    _check_name(library, project, name, document)
    original = leaving_out(original, project.job.leave_out, notify)
    if not force:
        _refuse_review_file(library, document, original)
    file = _examine(project, original, name, progress, notify)
    segmenter = Segmenter(library, project)

    def match(earlier: EarlierVersion) -> NewVersion:
        matched = match_new_version(earlier, original.units, segmenter, keep_bounds=keep_bounds)
        if not matched.segments and not document.package:
            raise DragomanError("projects.no-text")
        if not force:
            _refuse_other_text(document, earlier, matched)
        return matched

    # Otherwise, what this release reads otherwise would pass for the client's changes.
    with suppress(DragomanError):
        document = replace(document, id=read_again(library, project, document, progress, notify)[0].id)
    return _replace(library, project, document, file, match, Message("projects.step.update-document"), progress)


def replace_original(
    library: Library,
    project: Project,
    document: ProjectDocument,
    original: Original,
    match: Callable[[EarlierVersion], NewVersion],
    label: Message,
    progress: Progress = no_progress,
) -> Updated:
    """Put a file that was made from the document's own in its place, as one step. `match` carries the work over."""
    file = _ExaminedFile(original, storable(original.name), list(document.warnings))
    return _replace(library, project, document, file, match, label, progress)


def read_again(
    library: Library,
    project: Project,
    document: ProjectDocument,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> tuple[ProjectDocument, Original]:
    """Read a document's stored file, and return the document and the file with units that agree.

    Where this release reads the file otherwise than the one that stored it, the work is moved to the new units, as a
    step that can be undone, and the document has a new id. Work that has no place any more is named in notices.
    """
    try:
        original = read_stored(document.name, file_bytes(library, document.id), project.job.target_language)
    except DragomanError as error:
        raise DragomanError("projects.original-unreadable", error=error) from error
    original = leaving_out(original, project.job.leave_out)
    if reads_as_stored(library, project, document, original):
        return document, original
    file = _examine(project, original, document.name, progress, no_notice)
    match = partial(match_new_reading, units=original.units, segmenter=Segmenter(library, project))
    done = _replace(library, project, document, file, match, Message("projects.step.read-again"), progress)
    if done.changed or done.added or done.removed:
        notify(Message("projects.read-otherwise", document=document.name, counts=done.counts))
    for lost in done.lost:
        notify(lost.message.about(document.name))
    return done.document, original


def _replace(
    library: Library,
    project: Project,
    document: ProjectDocument,
    file: _ExaminedFile,
    match: Callable[[EarlierVersion], NewVersion],
    label: Message,
    progress: Progress,
) -> Updated:
    """Put a new version in a document's place, as one step."""

    def attempt() -> Updated | None:
        with library.snapshot():
            earlier = EarlierVersion(library, document)
        version = match(earlier)
        hidden = _hidden_document(library, project, file, document.package, version, progress)
        with hidden as document_id, step(library, project.id, label) as edit:
            if last_edit(library, document) != earlier.last_edit:
                return None
            edit.update("documents", document.id, shown=False)
            _check_name(library, project, file.name)
            edit.update("documents", document_id, shown=True, position=earlier.position)
            give_role(library, document_id, FileRole.ORIGINAL)
            edit.layout = True
        return outcome(find_document(library, project.id, file.name), earlier, version.carried)

    # What the translator types meanwhile must be carried too. If that goes on and on, the typing has to wait.
    if updated := attempt() or attempt():
        return updated
    with library.transaction():
        updated = attempt()
    assert updated
    return updated


def dry_run(original: Original, source_language: str, target_language: str) -> Message | None:
    """Return why a translation of the file could not be delivered, or None if it could."""
    translations = {
        unit.address: Translation(pseudo(unit.source), origin=Origin.PSEUDO)
        for unit in original.units
        if unit.status is not Status.LOCKED
    }
    try:
        translated_bytes(original, translations, source_language, target_language)
    except DragomanError as error:
        return Message(_CAUSES[error.code], **error.message.values) if error.code in _CAUSES else error.message
    return None


def _check_name(library: Library, project: Project, name: str, replaced: ProjectDocument | None = None) -> None:
    others = (each for each in list_documents(library, project.id) if not replaced or each.id != replaced.id)
    if any(same_name(other.name, name) for other in others):
        raise DragomanError("projects.document-exists", name=name)


def _examine(project: Project, original: Original, name: str, progress: Progress, notify: Notify) -> _ExaminedFile:
    """Refuse a file in other languages, and try a delivery to learn the document's warnings."""
    source, target = project.job.languages
    job_languages(original, source, target, notify)
    if original.bilingual and original.source_language and not same_language(original.source_language, source):
        raise DragomanError(
            "projects.other-source", found=language_name(original.source_language), wanted=language_name(source)
        )
    progress(Message("projects.trying-delivery"), 0, 0)
    warnings = [Message("projects.skipped", parts=list(original.skipped))] if original.skipped else []
    if cause := dry_run(original, source, target):
        warnings.insert(0, Message("projects.trial-failed", cause=cause))
    progress(Message("projects.trying-delivery"), 1, 1)
    for warning in warnings:
        notify(warning.about(name))
    return _ExaminedFile(original, name, warnings)


@contextmanager
def _hidden_document(
    library: Library,
    project: Project,
    file: _ExaminedFile,
    package: PackageMember | None,
    version: NewVersion,
    progress: Progress,
) -> Iterator[int]:
    """Store a document out of sight and give its id. It is deleted at the end unless its file has a role by then."""
    file_id = store_file(library, project.id, file.original.name, file.original.data)
    try:
        columns = {"id": file_id, "project_id": project.id, "name": file.name, "position": 0, "shown": False}
        columns |= {"format": file.original.format.name, "warnings": json.dumps(list(map(to_json, file.warnings)))}
        if package:
            columns |= {"package_id": package.file_id, "package_member": package.name}
        with library.transaction(background=True):
            insert(library, "documents", columns)
        _store_segments(library, file_id, version, progress)
        yield file_id
    finally:
        with library.transaction(background=True):
            delete_file(library, file_id, FileRole.UNFINISHED)


def _store_segments(library: Library, document_id: int, version: NewVersion, progress: Progress) -> None:
    segments, carried = version
    unit_numbers: dict[str, int] = {}
    numbered = [unit_numbers.setdefault(segment.unit.address, len(unit_numbers)) for segment in segments]
    for start in range(0, len(segments), _STORED_AT_ONCE):
        progress(Message("projects.importing"), start, len(segments))
        batch = range(start, min(start + _STORED_AT_ONCE, len(segments)))
        firsts = (at for at in batch if at == 0 or numbered[at] != numbered[at - 1])
        with library.transaction(background=True):
            store_units(library, document_id, {numbered[at]: segments[at].unit for at in firsts})
            for at in batch:
                carried[at].store(library, document_id, numbered[at])
    progress(Message("projects.importing"), len(segments), len(segments))


def _refuse_review_file(library: Library, document: ProjectDocument, original: Original) -> None:
    """Refuse a file that was sent out for review, unless the document is one too, as when the job is a review."""
    new, old = (
        any(
            REFERENCE.fullmatch(word)
            for unit in units
            for word in (unit.key.partition(".")[0], *unit.source.spaced().split()[1:2])
        )
        for units in (original.units, stored_units(library, document.id).values())
    )
    if new and not old:
        raise NotAVersionError("projects.is-review-file", document=document.name)


def _refuse_other_text(document: ProjectDocument, earlier: EarlierVersion, matched: NewVersion) -> None:
    """Refuse a translation of the document, and a file that has next to nothing in common with it."""
    sources = {old.columns["source"] for old in earlier.segments}
    targets = {old.target.plain for old in earlier.segments} - sources - {""}
    # A translation may have more sentences than its source, or fewer.
    texts = {text.plain.strip() for row in matched.segments for text in (row.source, row.unit.source)}
    openings = {text[:30] for text in texts - sources}
    if targets and 2 * sum(target[:30] in openings for target in targets) > len(targets):
        raise NotAVersionError("projects.is-translation", document=document.name)
    common = sum(len(each.columns["source"]) for each in matched.carried if each.earlier)
    old_size = sum(len(old.columns["source"]) for old in earlier.segments)
    if common < _LEAST_IN_COMMON * min(old_size, sum(len(row.source.plain) for row in matched.segments)):
        raise NotAVersionError("projects.is-other-document", document=document.name)
