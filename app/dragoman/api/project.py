"""Running a project of the library from a program."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, Unpack

from dragoman.api.arguments import Files, JobOptions, StrPath, api_context, choice_of, job_of, names_of
from dragoman.api.results import SegmentResult, segment_result
from dragoman.operations import delivery, projects, segments
from dragoman.operations.context import JobContext, file_or_name
from dragoman.projects.edits.editing import confirm_segments
from dragoman.projects.files import ExportKind
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import Project, find_project, list_projects
from dragoman.projects.segments import rows
from dragoman_messages.errors import DragomanError, UsageError


class ProjectHandle:
    """A project in the library. Each call is saved at once, and the window shows it. There is nothing to close."""

    def __init__(self, project: Project) -> None:
        self.name, self._uid = project.name, project.uid

    def add(self, files: Files) -> None:
        """Add documents, folders or packages. If one is refused, the others are added, and its failure is raised."""
        with self._opened() as (context, project):
            _raise_failures(context, projects.add_files(context, project, _paths(files)))

    def pretranslate(self, *, redo: bool = False) -> None:
        """Draft the empty segments. `redo` also replaces the drafts that no person has touched."""
        with self._opened() as (context, project):
            delivery.pretranslate(context, project, redo=redo)

    def segments(self) -> list[SegmentResult]:
        """Return all segments in reading order, with what their latest check found."""
        with self._opened(writing=False) as (context, project):
            return _results(context, segment_ids(context.library, project.id))

    def edit(self, segment_id: int, target: str, *, confirm: bool = False) -> SegmentResult:
        """Set a segment's target, as a draft or confirmed, and return the segment as checked.

        Untouched drafts follow the words that were changed in a confirmed one.
        """
        with self._opened() as (context, project):
            segments.edit_segment(context, project, segment_id, target, confirm=confirm)
            if confirm:
                segments.follow_confirmations(context, project)
            return _results(context, [segment_id])[0]

    def confirm(self, ids: Sequence[int]) -> None:
        """Confirm segments as they stand: they enter the memory, and fill their repeats."""
        with self._opened() as (context, project):
            own = [segments.segment_of(context.library, project, each).id for each in ids]
            confirm_segments(context.library, project.id, own)
            segments.follow_confirmations(context, project)

    def check(self) -> list[SegmentResult]:
        """Run every check, and return the segments that are left to look at, the gravest first."""
        with self._opened() as (context, project):
            problems = delivery.check_project(context, project)
            if problems.unwritable:
                raise DragomanError(problems.unwritable[0])
            return _results(context, problems.ids)

    def export(
        self,
        output: StrPath,
        *,
        kind: Literal["delivery", "documents", "xliff", "review", "tmx", "references"] = "delivery",
        replace: bool = False,
        allow_errors: bool = False,
    ) -> list[Path]:
        """Write the project into a folder, and return the files.

        If what goes to the client has segments that are empty, pseudo-text or in error, the files are written and then
        a failure is raised, unless `allow_errors` is set.
        """
        with self._opened() as (context, project):
            outcomes, problems = delivery.export(
                context, project, Path(output), [choice_of(ExportKind, kind)], replace=replace
            )
        for outcome in outcomes:
            if isinstance(outcome, DragomanError):
                raise outcome
        written = [outcome for outcome in outcomes if isinstance(outcome, Path)]
        if problems and not problems.is_fit_to_deliver and not allow_errors:
            count = len({*problems.empty, *problems.pseudo, *problems.faulty})
            raise DragomanError("operations.not-fit-to-deliver", paths=written, count=count)
        return written

    @contextmanager
    def _opened(self, *, writing: bool = True) -> Iterator[tuple[JobContext, Project]]:
        with api_context(writing=writing) as context:
            # Its name and its id may be another project's by now.
            project = next((each for each in list_projects(context.library) if each.uid == self._uid), None)
            if not project:
                raise DragomanError("operations.project-removed", project=self.name)
            yield context, project


def create_project(
    name: str,
    files: Files = (),
    *,
    to: str | None = None,
    source: str | None = None,
    client: str = "",
    tm: Files = (),
    glossary: Files = (),
    **options: Unpack[JobOptions],
) -> ProjectHandle:
    """Start a project. Languages that are not given are taken from the first file."""
    paths, job = _paths(files), job_of(source, to, options)
    if not (paths or (source and to)):
        raise UsageError("operations.no-languages")
    with api_context(writing=True) as context:
        source, to = projects.languages_for(context, paths, job.source_language or None, job.target_language or None)
        new = projects.NewProject(
            name,
            replace(job, source_language=source, target_language=to),
            paths,
            client,
            memories=[file_or_name(each) for each in names_of(tm)],
            glossaries=[file_or_name(each) for each in names_of(glossary)],
        )
        project, added = projects.start_project(context, new)
        _raise_failures(context, added)
    return ProjectHandle(project)


def open_project(name: str) -> ProjectHandle:
    """Return the library's project of this name."""
    with api_context() as context:
        return ProjectHandle(find_project(context.library, name))


def _paths(files: Files) -> list[Path]:
    return [Path(name) for name in names_of(files)]


def _results(context: JobContext, ids: Sequence[int]) -> list[SegmentResult]:
    checked = (row.as_checked() for row in rows(context.library, ids))
    return [segment_result(row, row.findings) for row in checked]


def _raise_failures(context: JobContext, added: projects.Added) -> None:
    for failure in added.failures[1:]:
        context.notify(failure)
    if added.failures:
        raise DragomanError(added.failures[0])
