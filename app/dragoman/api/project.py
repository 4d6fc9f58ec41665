"""Running a project of the library from a program."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Unpack

from dragoman.api.arguments import Files, JobOptions, StrPath, api_context, choice_of, job_of, names_of, with_options
from dragoman.api.results import SegmentResult, segment_result
from dragoman.operations import delivery, languages, projects, segments
from dragoman.operations.context import JobContext, file_or_name
from dragoman.operations.each_language import in_each_language, raise_failures
from dragoman.projects.edits.editing import confirm_segments
from dragoman.projects.files import ExportKind
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import Project, find_languages, list_projects, one_language
from dragoman.projects.segments import rows
from dragoman.projects.templates import client_template, with_omissions
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_models.languages import parse_language


class ProjectHandle:
    """A project in the library. Each call is saved at once, and the window shows it. There is nothing to close."""

    def __init__(self, project: Project, *, one_language: bool = False) -> None:
        self.name, self._group_uid = project.name, project.group_uid
        self._uid = project.uid if one_language else None

    @property
    def languages(self) -> list[str]:
        """The target languages that this handle works on."""
        with self._in_languages(writing=False) as (_, found):
            return [each.job.target_language for each in found]

    def language(self, to: str) -> "ProjectHandle":
        """Return a handle on one target language. In a project with several, work on segments needs one."""
        with self._in_languages(writing=False) as (_, found):
            return ProjectHandle(one_language(found, parse_language(to)), one_language=True)

    def add_language(self, to: str, *, template: bool = False) -> "ProjectHandle":
        """Add a target language with the project's documents, and return a handle on it."""
        with self._in_languages() as (context, found):
            project, added = languages.add_language(context, found[0], parse_language(to), with_template=template)
            raise_failures(context, added.failures)
        return ProjectHandle(project, one_language=True)

    def remove_language(self, to: str) -> None:
        """Delete a target language with its translations. This cannot be undone."""
        with self._in_languages() as (context, found):
            languages.remove_language(context, one_language(found, parse_language(to)))

    def add(self, files: Files) -> None:
        """Add documents, folders or packages. If one is refused, the others are added, and its failure is raised."""
        with self._in_languages() as (context, found):
            added = projects.add_files(context, found[0], _paths(files), for_all=len(found) > 1)
            raise_failures(context, added.failures)

    def pretranslate(self, *, redo: bool = False) -> None:
        """Draft the empty segments. `redo` also replaces the drafts that no person has touched.

        If one language fails, the others are drafted, and then its failure is raised.
        """
        with self._in_languages() as (context, found):
            outcome = in_each_language(context, found, lambda each: delivery.pretranslate(context, each, redo=redo))
            raise_failures(context, outcome.failures)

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
        tracked: bool = False,
    ) -> list[Path]:
        """Write the project into a folder, and return the files. Several target languages get a folder each.

        If what goes to the client has segments that are empty, pseudo-text or in error, the files are written and then
        a failure is raised, unless `allow_errors` is set. `tracked` delivers the edits as tracked changes.
        """
        kinds = [choice_of(ExportKind, kind)]
        with self._in_languages() as (context, found):
            if len(found) > 1:
                outcome = languages.export(context, found, Path(output), kinds, replace=replace, tracked=tracked)
                raise_failures(context, outcome.failures)
                exports = list(outcome.done.values())
            else:
                exports = [delivery.export(context, found[0], Path(output), kinds, replace=replace, tracked=tracked)]
        outcomes = [each for exported in exports for each in exported.outcomes]
        for each in outcomes:
            if isinstance(each, DragomanError):
                raise each
        written = [each for each in outcomes if isinstance(each, Path)]
        unfit = [it.problems for it in exports if it.problems and not it.problems.is_fit_to_deliver]
        if unfit and not allow_errors:
            count = sum(len({*problems.empty, *problems.pseudo, *problems.faulty}) for problems in unfit)
            raise DragomanError("operations.not-fit-to-deliver", paths=written, count=count)
        return written

    @contextmanager
    def _opened(self, *, writing: bool = True) -> Iterator[tuple[JobContext, Project]]:
        with self._in_languages(writing=writing) as (context, found):
            yield context, one_language(found, None)

    @contextmanager
    def _in_languages(self, *, writing: bool = True) -> Iterator[tuple[JobContext, list[Project]]]:
        with api_context(writing=writing) as context:
            # Its name and its id may be another project's by now.
            own = (each for each in list_projects(context.library) if each.group_uid == self._group_uid)
            if not (found := [each for each in own if self._uid in (None, each.uid)]):
                raise DragomanError("operations.project-removed", project=self.name)
            yield context, found


def create_project(
    name: str,
    files: Files = (),
    *,
    to: str | Sequence[str] | None = None,
    source: str | None = None,
    client: str = "",
    tm: Files = (),
    glossary: Files = (),
    template: bool = False,
    leave_out: str | Sequence[str] | None = None,
    **options: Unpack[JobOptions],
) -> ProjectHandle:
    """Start a project, with one target language or several. Languages that are not given are taken from the first file.

    `template` takes the settings and resources of the client's earlier jobs. Options that are given outrank it.
    `leave_out` names the parts of the files that are not to be translated, such as "notes" or "style:Code".
    """
    paths, job = _paths(files), job_of(source, None, options)
    targets = [parse_language(each) for each in names_of(to or ())]
    if not (paths or (source and targets)):
        raise UsageError("operations.no-languages")
    with api_context(writing=True) as context:
        source, targets = projects.targets_for(context, paths, job.source_language or None, targets)
        usual = (client_template(context.library, client if template else "", source, each).job for each in targets)
        given = None if leave_out is None else names_of(leave_out)
        first, *more_jobs = (with_omissions(with_options(each, options), given) for each in usual)
        new = projects.NewProject(
            name,
            first,
            paths,
            client,
            memories=[file_or_name(each) for each in names_of(tm)],
            glossaries=[file_or_name(each) for each in names_of(glossary)],
            more_jobs=more_jobs,
            with_clients_resources=template,
            with_clients_settings=template,
        )
        project, added = projects.start_project(context, new)
        raise_failures(context, added.failures)
    return ProjectHandle(project)


def open_project(name: str, to: str | None = None) -> ProjectHandle:
    """Return the library's project of this name or, with `to`, one of its target languages."""
    with api_context() as context:
        handle = ProjectHandle(find_languages(context.library, name)[0])
    return handle.language(to) if to else handle


def _paths(files: Files) -> list[Path]:
    return [Path(name) for name in names_of(files)]


def _results(context: JobContext, ids: Sequence[int]) -> list[SegmentResult]:
    checked = (row.as_checked() for row in rows(context.library, ids))
    return [segment_result(row, row.findings) for row in checked]
