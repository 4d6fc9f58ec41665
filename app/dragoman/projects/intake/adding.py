"""Taking a client's file into a project, for the first time or as a new version."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import Original, naming, read_file, read_stored
from dragoman.formats.units import Origin, Status, Translation
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.rows import update
from dragoman.pipeline.files import file_segments
from dragoman.pipeline.files.languages import job_languages
from dragoman.pipeline.pseudo import pseudo
from dragoman.projects.changes import log_change
from dragoman.projects.documents import PackageMember, ProjectDocument, find_document, list_documents
from dragoman.projects.files import FileRole, file_bytes, give_role, storable
from dragoman.projects.intake.outcome import Updated, outcome
from dragoman.projects.intake.refusing import refuse_other_text, refuse_review_file
from dragoman.projects.intake.rereading import match_new_reading, reads_as_stored
from dragoman.projects.intake.revising import match_new_version
from dragoman.projects.intake.splitting import cutter_of, rules_of
from dragoman.projects.intake.storing import fresh_columns, hidden_document, store_segments
from dragoman.projects.intake.versions import Carried, EarlierVersion, Matched, last_edit
from dragoman.projects.project import Project
from dragoman.projects.steps import step
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import language_name, same_language

# A trial saves nothing, so of these failures it tells only the cause.
_CAUSES = {"formats.result-unreadable": "projects.trial-unreadable", "formats.result-differs": "projects.trial-differs"}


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
    warnings = _examine(project, original, name, progress, notify)
    segments = file_segments.segments_of(original, project.job.source_language, rules_of(library, project.id))
    if not segments and package is None:
        raise DragomanError("projects.no-text-but-warnings" if warnings else "projects.no-text", warnings=warnings)
    carried = [Carried(fresh_columns(project, segment)) for segment in segments]
    with hidden_document(library, project, original, name, warnings, package) as document_id:
        store_segments(library, document_id, segments, carried, progress)
        with library.transaction() as connection:
            _check_name(library, project, name)
            query = "SELECT count(*) FROM documents WHERE project_id = ?"
            (position,) = connection.execute(query, (project.id,)).fetchone()
            update(library, "documents", document_id, {"shown": True, "position": position})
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
    name = name or document.name
    _check_name(library, project, name, document)
    if not force:
        refuse_review_file(library, document, original)
    warnings = _examine(project, original, name, progress, notify)
    cutter = cutter_of(library, project)

    def match(earlier: EarlierVersion) -> Matched:
        matched = match_new_version(
            earlier, original.units, cutter, partial(fresh_columns, project), keep_bounds=keep_bounds
        )
        if not matched.segments and not document.package:
            raise DragomanError("projects.no-text")
        if not force:
            refuse_other_text(document, earlier, matched)
        return matched

    # Otherwise, what this release reads otherwise would pass for the client's changes.
    with suppress(DragomanError):
        document = replace(document, id=read_again(library, project, document, progress, notify)[0].id)
    return _replace(
        library, project, document, original, name, warnings, match, Message("projects.step.update-document"), progress
    )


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
    if reads_as_stored(library, project, document, original):
        return document, original
    cutter = cutter_of(library, project)
    warnings = _examine(project, original, document.name, progress, no_notice)
    match = partial(match_new_reading, units=original.units, cutter=cutter, fresh=partial(fresh_columns, project))
    done = _replace(
        library,
        project,
        document,
        original,
        document.name,
        warnings,
        match,
        Message("projects.step.read-again"),
        progress,
    )
    if done.changed or done.added or done.removed:
        notify(Message("projects.read-otherwise", document=document.name, counts=done.counts))
    for lost in done.lost:
        notify(lost.message.about(document.name))
    return done.document, original


def _replace(
    library: Library,
    project: Project,
    document: ProjectDocument,
    original: Original,
    name: str,
    warnings: list[Message],
    match: Callable[[EarlierVersion], Matched],
    label: Message,
    progress: Progress,
) -> Updated:
    def attempt() -> Updated | None:
        with library.snapshot():
            earlier = EarlierVersion(library, document)
        segments, carried = match(earlier)
        with hidden_document(library, project, original, name, warnings, document.package) as document_id:
            store_segments(library, document_id, segments, carried, progress)
            with step(library, project.id, label) as edit:
                if last_edit(library, document) != earlier.last_edit:
                    return None
                edit.update("documents", document.id, shown=False)
                _check_name(library, project, name)
                edit.update("documents", document_id, shown=True, position=earlier.position)
                give_role(library, document_id, FileRole.ORIGINAL)
                edit.layout = True
        return outcome(find_document(library, project.id, name), earlier, carried)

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
    others = (
        document for document in list_documents(library, project.id) if not replaced or document.id != replaced.id
    )
    if any(same_name(document.name, name) for document in others):
        raise DragomanError("projects.document-exists", name=name)


def _examine(project: Project, original: Original, name: str, progress: Progress, notify: Notify) -> list[Message]:
    """Refuse a file in other languages, try a delivery, and return the document's warnings."""
    source, target = project.job.source_language, project.job.target_language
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
    return warnings
