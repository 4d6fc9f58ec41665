"""Work on all of a project's target languages at once. Each operation calls the one that serves a single language."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.library.database import Library
from dragoman.operations import projects
from dragoman.operations.context import JobContext
from dragoman.operations.each_language import ByLanguage, in_each_language
from dragoman.pipeline.job import Job
from dragoman.projects import purging
from dragoman.projects.changes import Changed
from dragoman.projects.documents import ProjectDocument, find_document, list_documents, remove_document
from dragoman.projects.files import ExportKind
from dragoman.projects.intake.outcome import Updated
from dragoman.projects.languages import differences, language_folder, name_of, other_versions, undo_in
from dragoman.projects.project import Project, all_languages, create_language, log_in_languages, save_project
from dragoman.projects.templates import client_template, lasting_memory
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.catalogue import CatalogueEntry

if TYPE_CHECKING:
    from dragoman.projects.delivery.exporting import Exported
    from dragoman.projects.delivery.problems import Problems
    from dragoman.projects.drafts.pretranslation import Drafted


def add_language(
    context: JobContext, project: Project, language: str, *, with_template: bool = False
) -> tuple[Project, projects.Added]:
    """Give a project a further target language, with the documents and settings of this one. A stop takes it back.

    `with_template` takes the client's resources for the language, and the brief of their latest job in it.
    """
    from dragoman.projects.intake import copying

    library = context.library
    others, memory = all_languages(library, project.id), lasting_memory(library, project)
    # A model may serve one pair of languages only.
    job = replace(project.job, target_language=language, models=())
    template = client_template(library, project.client if with_template else "", *job.languages)
    if template.is_of_same_pair:
        usual, memory = template.job, template.written or memory
        job = replace(job, engine=usual.engine, preset=usual.preset, models=usual.models, brief=usual.brief)
        job = replace(job, correct_source=usual.correct_source)
    new = create_language(library, project, job, memory.id if memory else None)
    try:
        added = projects.Added().record(copying.copy_documents(library, project, new, context.progress, context.notify))
        copying.share_resources(library, others, new)
        projects.attach_clients_resources(library, new, template)
    except BaseException:
        purging.discard_project(library, new)
        with library.transaction():
            log_in_languages(library, project.id)
        raise
    return new, added


def remove_language(context: JobContext, project: Project) -> None:
    """Delete one target language with its translations, and keep its memories and glossaries."""
    purging.remove_language(context.library, project)


def save_for_all(library: Library, project: Project) -> Changed:
    """Store a project's settings, and give its brief and its preset to its other languages too."""
    given = project.job
    with library.transaction():
        for each in all_languages(library, project.id):
            job = replace(each.job, brief=given.brief, preset=given.preset, correct_source=given.correct_source)
            save_project(library, replace(each, job=job))
        return save_project(library, project)


def update_document(
    context: JobContext, languages: Sequence[Project], path: Path, name: str | None = None, *, force: bool = False
) -> ByLanguage[Updated | projects.Added]:
    """Replace a document by its new version in these languages. See `projects.update_document`.

    If one language fails, the others get the earlier version back. A package's files are updated one by one.
    """
    from dragoman.projects.intake.packages import is_package
    from dragoman.projects.intake.routing import languages_taking

    library, languages = context.library, languages_taking(path, languages)
    if is_package(path):
        return in_each_language(
            context, languages, lambda each: projects.update_document(context, each, path), merging_notices=True
        )
    earlier, updated = _earlier_versions(library, languages, path, name), dict[Project, Updated | projects.Added]()
    try:
        for project, document in earlier.items():
            updated[project] = projects.update_document(context, project, path, document, force=force)
    except BaseException as error:
        if kept := undo_in(library, list(updated), "projects.step.update-document"):
            context.notify(Message("languages.partly-updated", languages=list(map(name_of, kept))))
        elif updated and isinstance(error, DragomanError):
            error.args = (Message("languages.not-updated", cause=error.message.about(name_of(project))),)
        raise
    return ByLanguage({project.job.target_language: done for project, done in updated.items()})


def remove_documents(library: Library, languages: Sequence[Project], name: str) -> Changed:
    """Take the document of this name out of each language that has it. Each can undo that."""
    with library.transaction():
        changes = [remove_document(library, each) for each in _named(library, languages, name).values()]
    return changes[0]


def bring_documents_back(library: Library, project: Project) -> Changed:
    """Undo the removal of a document, which must be this language's latest step, and in the others where it is."""
    with library.transaction():
        others = undo_in(library, all_languages(library, project.id), "projects.step.remove-document")
        if any(each.id == project.id for each in others):
            raise DragomanError("languages.later-steps")
        return log_in_languages(library, project.id)


def models_to_offer(library: Library, jobs: Sequence[Job]) -> list[CatalogueEntry]:
    """Return the models that these jobs would download."""
    from dragoman.operations import delivery

    return list(dict.fromkeys(entry for job in jobs for entry in delivery.models_to_offer(library, job)))


def pretranslate(
    context: JobContext,
    project: Project,
    allowed: list[CatalogueEntry],
    job: Job | None = None,
    *,
    redo: bool = False,
    first: int | None = None,
) -> "ByLanguage[Drafted | list[CatalogueEntry]]":
    """Pre-translate every language, this one first and from `first`. See `delivery.pretranslate_with_consent`.

    `job` chooses the engine and the preset of them all, for this once.
    """
    from dragoman.operations import delivery

    languages = sorted(all_languages(context.library, project.id), key=lambda each: each.id != project.id)

    def draft(each: Project) -> "Drafted | list[CatalogueEntry]":
        if job:
            chosen = replace(each.job, engine=job.engine, preset=job.preset, correct_source=job.correct_source)
            each = replace(each, job=chosen)
        start = first if each.id == project.id else None
        return delivery.pretranslate_with_consent(context, each, allowed, redo=redo, first=start)

    return in_each_language(context, languages, draft)


def check(context: JobContext, project: Project) -> "ByLanguage[Problems]":
    """Run every check on every language."""
    from dragoman.operations import delivery

    languages = all_languages(context.library, project.id)
    return in_each_language(
        context, languages, lambda each: delivery.check_project(context, each), merging_notices=True
    )


def export(
    context: JobContext,
    languages: Sequence[Project],
    output: Path | None,
    kinds: Sequence[ExportKind] = (ExportKind.DELIVERY,),
    *,
    replace: bool = False,
    tracked: bool = False,
) -> "ByLanguage[Exported]":
    """Write each language into a folder of its own. A document in which the languages differ is named in a notice."""
    from dragoman.operations import delivery

    folders = {each: language_folder(output, each) for each in languages}
    for difference in differences(context.library, languages):
        context.notify(difference)
    return in_each_language(
        context,
        languages,
        lambda each: delivery.export(context, each, folders[each], kinds, replace=replace, tracked=tracked),
        merging_notices=True,
    )


def _earlier_versions(
    library: Library, languages: Sequence[Project], path: Path, name: str | None
) -> dict[Project, ProjectDocument]:
    """Return the document that a file replaces in each language: the named one, the only one, or its namesake."""
    if name:
        # A language that an earlier, broken attempt has updated knows the document by its new name.
        named = _named(library, languages, name)
        if rest := [each for each in languages if each not in named]:
            with suppress(DragomanError):
                named |= _named(library, rest, path.name)
        return other_versions(library, languages, name) | named
    held = {each: list_documents(library, each.id) for each in languages}
    if max(map(len, held.values())) == 1:
        return {each: documents[0] for each, documents in held.items() if documents}
    return other_versions(library, languages, path.name) | _named(library, languages, path.name)


def _named(library: Library, languages: Sequence[Project], name: str) -> dict[Project, ProjectDocument]:
    """Find a document in each language that has it, and fail if none has."""
    found, errors = {}, []
    for project in languages:
        try:
            found[project] = find_document(library, project.id, name)
        except DragomanError as error:
            if error.code != "projects.no-such-document":
                raise
            errors.append(error)
    if not found:
        raise errors[0]
    return found
