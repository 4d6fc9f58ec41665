"""Putting a project's results on disk."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dragoman.formats.reading import naming
from dragoman.formats.saving import check_writable, free_name, save_bytes
from dragoman.formats.table import FORMATS
from dragoman.library.database import Library
from dragoman.projects.delivery.translations import translated
from dragoman.projects.documents import Document, list_documents
from dragoman.projects.files import Role, file_bytes, files_of, safe_name
from dragoman.projects.project import Project
from dragoman_models.errors import DragomanError
from dragoman_models.progress import Progress, no_progress


class Kind(StrEnum):
    DELIVERY = "delivery"  # each document in its own format, and a return package for those that came in a package
    DOCUMENTS = "documents"  # each document in its own format, even those of a package
    XLIFF = "xliff"
    REVIEW = "review"  # a two-column Word table
    TMX = "tmx"  # the confirmed segments of this job alone
    REFERENCES = "references"


class _Result(NamedTuple):
    name: PurePosixPath
    save: Callable[[Path, bool], None]  # takes the path, and whether to replace a file there


def export_project(
    library: Library,
    project: Project,
    output: Path | None = None,
    progress: Progress = no_progress,
    *,
    kind: Kind = Kind.DELIVERY,
    documents: Sequence[Document] | None = None,
    replace: bool = False,
) -> list[Path | DragomanError]:
    """Each file that was written, or what kept it from being so. One's failure never stops the others.

    `output` is a folder or, for a single result, a name with an extension. Without it, the results take free names in
    the current folder.
    """
    documents = documents or list_documents(library, project.id)
    results = list(_results(library, project, kind, documents))
    if not results:
        raise DragomanError(f"the project has no {'reference files' if kind is Kind.REFERENCES else 'documents'}")
    outcomes: list[Path | DragomanError] = []
    taken: set[Path] = set()
    for done, result in enumerate(results):
        progress("Exporting", done, len(results))
        if output and output.suffix and len(results) == 1 and len(result.name.parts) == 1 and not output.is_dir():
            path = output
        else:
            path = (output or Path()).joinpath(*map(safe_name, result.name.parts))
            path = path if (output or replace) and path not in taken else free_name(path, taken)
        taken.add(path)
        try:
            check_writable(path, replace=replace)
            result.save(path, replace)
        except DragomanError as error:
            outcomes.append(error)
        else:
            outcomes.append(path)
    progress("Exporting", len(results), len(results))
    return outcomes


def _results(library: Library, project: Project, kind: Kind, documents: Sequence[Document]) -> Iterator[_Result]:
    language = project.job.target_language
    stem = f"{safe_name(project.name)}.{language}"
    if kind is Kind.REFERENCES:
        for stored in files_of(library, project.id, Role.REFERENCE):
            yield _of_bytes(stored.name, stored.name, partial(file_bytes, library, stored.id))
    elif kind in (Kind.DELIVERY, Kind.DOCUMENTS):
        packages = {each.package.file_id for each in documents if each.package and kind is Kind.DELIVERY}
        for stored in files_of(library, project.id, Role.PACKAGE):
            if stored.id in packages:
                from dragoman.projects.intake.packages import return_package

                name = f"{PurePosixPath(stored.name).stem}.{language}.sdlrpx"
                yield _of_bytes(name, stored.name, partial(return_package, library, project, stored.id))
        for document in documents:
            if document.package is None or kind is Kind.DOCUMENTS:
                make = partial(translated, library, project, document)
                yield _of_bytes(_delivered_name(document, language), document.name, make)
    elif documents and kind is Kind.TMX:
        from dragoman.projects.delivery.job_memory import save_job_tmx

        yield _Result(PurePosixPath(f"{stem}.tmx"), partial(save_job_tmx, library, project, documents))
    elif documents:
        from dragoman.projects.review.reviewing import project_xliff, review_table

        ending, maker = ("xlf", project_xliff) if kind is Kind.XLIFF else ("review.docx", review_table)
        yield _of_bytes(f"{stem}.{ending}", project.name, partial(maker, library, project, documents))


def _of_bytes(name: PurePosixPath | str, about: str, make: Callable[[], bytes]) -> _Result:
    def save(path: Path, replace: bool) -> None:
        with naming(about):
            data = make()
        save_bytes(path, data, replace=replace)

    return _Result(PurePosixPath(name), save)


def _delivered_name(document: Document, language: str) -> PurePosixPath:
    """manual.de.docx; or site.de/help/index.html, as files that came in a folder may link to each other."""
    name = PurePosixPath(document.name)
    suffix = next((row.delivered_as for row in FORMATS if row.name == document.format), None) or name.suffix
    if len(name.parts) == 1:
        return PurePosixPath(f"{name.stem}.{language}{suffix}")
    return PurePosixPath(f"{name.parts[0]}.{language}", *name.parts[1:-1], name.stem + suffix)
