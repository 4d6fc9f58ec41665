"""Putting a project's results on disk."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dragoman.formats.paired_files import source_file, target_file
from dragoman.formats.reading import naming
from dragoman.formats.saving import check_writable, free_name, save_bytes
from dragoman.formats.table import WORD_PAIR, all_formats
from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.memory.entries import Context, row_of, with_policy
from dragoman.memory.exporting import export_rows
from dragoman.projects.delivery.problems import Problems, check_documents
from dragoman.projects.delivery.translations import Rendered, render
from dragoman.projects.documents import ProjectDocument, list_documents
from dragoman.projects.files import ExportKind, FileRole, file_bytes, files_of, safe_name
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.intake.packages import return_package
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import Project
from dragoman.projects.review.reviewing import project_xliff, review_table
from dragoman.projects.segments import in_contexts, rows
from dragoman.text.markup import xml_safe
from dragoman.text.pseudo_letters import pseudo_word
from dragoman.text.tracking import ChangeAuthor
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress


class Exported(NamedTuple):
    outcomes: list[Path | DragomanError]  # each file that was written, or what kept it from being so
    problems: Problems | None = None  # of the text that was written, where it goes to the client


class _Result(NamedTuple):
    name: PurePosixPath
    save: Callable[[Path, bool], None]  # takes the path, and whether to replace a file there


def export_project(
    library: Library,
    project: Project,
    output: Path | None = None,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    kind: ExportKind = ExportKind.DELIVERY,
    documents: Sequence[ProjectDocument] | None = None,
    replace: bool = False,
    tracked: bool = False,
) -> Exported:
    """Check what goes to the client, and write it. One file's failure never stops the others.

    `output` is a folder or, for a single result, a name with an extension. Without it, the results take free names in
    the current folder. With `tracked`, the changes to what the client's files came with are tracked in the user's name.
    """
    everything = list_documents(library, project.id)
    documents = documents or everything
    if kind is ExportKind.DELIVERY:
        documents = _with_packed(documents, everything)
    problems, files = None, dict[str, Rendered]()
    if kind not in (ExportKind.REVIEW, ExportKind.REFERENCES) and documents:
        problems, files = check_documents(library, project, documents, progress, notify)
        names = {document.name for document in documents}
        documents = [document for document in list_documents(library, project.id) if document.name in names]
    if problems and kind is ExportKind.TMX:
        problems = problems.of_confirmed(library)
    reviser = ChangeAuthor(xml_safe(author()), datetime.now(UTC).replace(microsecond=0)) if tracked else None
    results = list(_results(library, project, kind, documents, files, reviser, notify))
    if not results:
        raise DragomanError("projects.no-references" if kind is ExportKind.REFERENCES else "projects.no-documents")
    is_named = bool(output and output.suffix and len(results) == 1 and len(results[0].name.parts) == 1)
    named = output if output and is_named and not output.is_dir() else None
    if named and (suffix := results[0].name.suffix.lower()) != named.suffix.lower():
        notify(Message("projects.other-extension", path=named, suffix=suffix))
    folder = named.parent if named else output or Path()
    if kind in (ExportKind.DELIVERY, ExportKind.DOCUMENTS) and (comments := _comments_file(library, project, files)):
        # Documents that are delivered one by one must not replace each other's comments.
        title = project.name if len(documents) == len(everything) else documents[0].name
        stem = named.stem if named else f"{safe_name(title)}.{project.job.target_language}"
        results.append(_of_bytes(f"{stem}.comments.txt", project.name, lambda: comments))
    outcomes: list[Path | DragomanError] = []
    taken: set[Path] = set()
    for done, result in enumerate(results):
        progress(Message("projects.exporting"), done, len(results))
        if named and not done:
            path = named
        else:
            path = folder.joinpath(*map(safe_name, result.name.parts))
            path = path if (output or replace) and path not in taken else free_name(path, taken)
        taken.add(path)
        try:
            check_writable(path, replace=replace)
            if replace and path == named and _is_an_original(library, documents, path):
                raise DragomanError("projects.is-the-original", path=path)
            result.save(path, replace)
        except DragomanError as error:
            outcomes.append(error)
        else:
            outcomes.append(path)
    progress(Message("projects.exporting"), len(results), len(results))
    return Exported(outcomes, problems)


def _is_an_original(library: Library, documents: Sequence[ProjectDocument], path: Path) -> bool:
    namesakes = [each for each in documents if PurePosixPath(each.name).name == path.name]
    if not namesakes or not path.exists():
        return False
    with naming(path):
        data = path.read_bytes()
    stored = (file_bytes(library, each.id) for each in namesakes)
    return any(data in (source_file(path.name, own).data, target_file(own)) for own in stored)


def _with_packed(chosen: Sequence[ProjectDocument], everything: Sequence[ProjectDocument]) -> list[ProjectDocument]:
    """Add the documents that share a package with the chosen ones, as a return package holds them all."""
    names = {each.name for each in chosen}
    packages = {each.package.file_id for each in chosen if each.package}
    return [each for each in everything if each.name in names or (each.package and each.package.file_id in packages)]


def _results(
    library: Library,
    project: Project,
    kind: ExportKind,
    documents: Sequence[ProjectDocument],
    files: Mapping[str, Rendered],
    reviser: ChangeAuthor | None,
    notify: Notify,
) -> Iterator[_Result]:
    def checked(document: ProjectDocument) -> bytes:
        if reviser:
            file = render(library, project, document, reviser=reviser)
            for notice in file.notices:
                notify(notice.about(document.name))
            return file.data
        # One that could not be written for the checks fails again here, and gives its cause.
        return (files.get(document.name) or render(library, project, document)).data

    language = project.job.target_language
    stem = f"{safe_name(project.name)}.{language}"
    if kind is ExportKind.REFERENCES:
        for stored in files_of(library, project.id, FileRole.REFERENCE):
            yield _of_bytes(stored.name, stored.name, partial(file_bytes, library, stored.id))
    elif kind in (ExportKind.DELIVERY, ExportKind.DOCUMENTS):
        packages = {each.package.file_id for each in documents if each.package and kind is ExportKind.DELIVERY}
        for stored in files_of(library, project.id, FileRole.PACKAGE):
            if stored.id in packages:
                name = f"{PurePosixPath(stored.name).stem}.{language}.sdlrpx"
                yield _of_bytes(name, stored.name, partial(return_package, library, project, stored.id, reviser))
        for document in documents:
            if document.package is None or kind is ExportKind.DOCUMENTS:
                yield _of_bytes(_delivered_name(document, language), document.name, partial(checked, document))
    elif documents and kind is ExportKind.TMX:
        yield _Result(PurePosixPath(f"{stem}.tmx"), partial(save_job_tmx, library, project, documents))
    elif documents:
        ending, maker = ("xlf", project_xliff) if kind is ExportKind.XLIFF else ("review.docx", review_table)
        yield _of_bytes(f"{stem}.{ending}", project.name, partial(maker, library, project, documents))


def _of_bytes(name: PurePosixPath | str, about: str, make: Callable[[], bytes]) -> _Result:
    def save(path: Path, replace: bool) -> None:
        with naming(about):
            data = make()
        save_bytes(path, data, replace=replace)

    return _Result(PurePosixPath(name), save)


def _delivered_name(document: ProjectDocument, language: str) -> PurePosixPath:
    """Return a name like manual.de.docx, or site.de/help/index.html, as files in a folder may link to each other."""
    name = PurePosixPath(document.name)
    suffix = next((row.delivered_as for row in all_formats() if row.name == document.format), None) or name.suffix
    # A pair has its translation's name, which often has the language in it already.
    revised = ".revised" if document.format == WORD_PAIR.name else ""
    if len(name.parts) == 1:
        return PurePosixPath(name.stem + (revised or f".{language}") + suffix)
    return PurePosixPath(f"{name.parts[0]}.{language}", *name.parts[1:-1], name.stem + revised + suffix)


def _comments_file(library: Library, project: Project, files: Mapping[str, Rendered]) -> bytes:
    """Return a text file of the comments for the client that their documents have no place for, or nothing."""
    numbering, blocks = Numbering(library, project.id), []
    for name, file in files.items():
        for segment in rows(library, list(file.comments_left_out)):
            remarks = file.comments_left_out[segment.id]
            lines = [
                f"{name}, segment {numbering.number_of(segment.id)}",
                f"Source: {segment.source.spaced()}",
                f"Translation: {segment.target.spaced()}",
                *(f"{remark.author or 'Comment'}: {remark.text}" for remark in remarks),
            ]
            blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks).encode("utf-8-sig") if blocks else b""


def save_job_tmx(
    library: Library, project: Project, documents: Sequence[ProjectDocument], path: Path, replace: bool
) -> None:
    """Save the confirmed segments as they stand now, in context, with nothing else of the project's memories."""
    finished = (Status.CONFIRMED, Status.REVIEWED)
    with library.snapshot():
        ids = [each for document in documents for each in segment_ids(library, project.id, Filter(document.id))]
        segments = [row for row in rows(library, ids) if (row.unlocked_status or row.status) in finished]
        contexts = in_contexts(library, segments)
    entries = {}
    for row, found in zip(segments, contexts, strict=True):
        before, after = (side.plain if side else None for side in (found.before, found.after))
        context = Context(before, after, row.key)
        when = datetime.fromtimestamp(row.edited, UTC) if row.edited else None
        if not (row.target.is_blank or pseudo_word(row.source.plain, row.target.plain)):
            entries[row.source, row.target, context] = row_of(
                row.source, row.target, context, created=(row.author, when), fields=with_policy((), project.job.policy)
            )
    if not entries:
        raise DragomanError("projects.nothing-confirmed", project=project.name)
    export_rows(entries.values(), project.job.languages, path, replace=replace)
