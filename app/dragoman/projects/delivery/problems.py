"""Checking a project as it would be delivered, and saying what is left to do."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dragoman.formats.reading import naming
from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.projects.checks.checking import (
    check_segments,
    checker_of,
    failures_by_check,
    record_job_findings,
)
from dragoman.projects.checks.comparing import check_consistency, check_usage, compared_segments, usage_checker
from dragoman.projects.checks.fitting import check_fit
from dragoman.projects.delivery.translations import Rendered, heading_links, original_of, render, written_into
from dragoman.projects.documents import ProjectDocument, list_documents, tally
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.intake.rereading import reads_as_stored
from dragoman.projects.project import Project
from dragoman.projects.segments import rows, select_in_project
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

_UNLOCKED = frozenset(Status) - {Status.LOCKED}
_UNFINISHED = frozenset({Status.NEW, Status.DRAFT})
_SMALL_DOCUMENT = 1000  # segments
_TRIES = 3  # for a translator who goes on typing while it is checked


@dataclass(frozen=True, slots=True)
class Problems:
    """The ids of the segments that stand in the way of delivery, in reading order. Locked empty ones do not."""

    empty: list[int]
    unconfirmed: list[int]
    faulty: list[int]  # with an error that is not dismissed
    pseudo: list[int] = field(default_factory=list)  # these are in no other list
    warned: list[int] = field(default_factory=list)  # with no error, but an undismissed warning or misspelling
    unwritable: list[Message] = field(default_factory=list)  # why a document cannot be written at all
    cleared: list[int] = field(default_factory=list)  # of the empty, those whose file loses the translation that it had

    @property
    def is_fit_to_deliver(self) -> bool:
        return not (self.empty or self.pseudo or self.faulty or self.unwritable)

    @property
    def ids(self) -> list[int]:
        """Every segment that is left to look at, the gravest first."""
        return list(dict.fromkeys([*self.faulty, *self.pseudo, *self.empty, *self.warned, *self.unconfirmed]))

    def of_confirmed(self, library: Library) -> "Problems":
        """Return only the problems of confirmed segments, which are all that a memory takes."""
        faulty, pseudo, warned = (
            [each.id for each in rows(library, ids) if (each.unlocked_status or each.status) not in _UNFINISHED]
            for ids in (self.faulty, self.pseudo, self.warned)
        )
        return Problems([], [], faulty, pseudo, warned)


def problems(
    library: Library,
    project: Project,
    document_id: int | None = None,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    rescore: bool = False,
) -> Problems:
    """Run every check on the project, or on one document. `rescore` also replaces the risks that are known."""
    documents = [each for each in list_documents(library, project.id) if document_id in (None, each.id)]
    return check_documents(library, project, documents, progress, notify, rescore=rescore)[0]


def check_documents(
    library: Library,
    project: Project,
    documents: Sequence[ProjectDocument],
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    rescore: bool = False,
) -> tuple[Problems, dict[str, Rendered]]:
    """Write the documents in memory and run every check. Return the problems, and by name the files that have them."""
    names = {document.name for document in documents}
    with checker_of(library, project, notify) as checker:
        checker.rescores = rescore
        checker.tell_if_spelling_is_unchecked(notify)
        for _ in range(_TRIES):
            last_edit = _last_edit(library, project.id)
            files, unwritable = _rendered(library, project, names, progress, notify)
            # Writing reads the original again, and that may have replaced a document.
            ids = [each.id for each in list_documents(library, project.id) if each.name in names]
            check_segments(library, project, _having(library, project, ids, checkable=True), progress, checker)
            if _last_edit(library, project.id) == last_edit:
                break
        segments = compared_segments(library, project)
        due = set(_having(library, project, ids, checkable=True))
        check_usage(library, project, usage_checker(library, project, checker, progress), segments, due)
    check_consistency(library, project, segments)
    faults = {segment_id: found for file in files.values() for segment_id, found in file.findings.items()}
    record_job_findings(library, project.id, ids, "file", faults)
    for document in list_documents(library, project.id):
        if document.name in files:
            check_fit(library, project, document, files[document.name].data, notify)
    found, cleared = _listed(library, project, ids, unwritable), {it for file in files.values() for it in file.cleared}
    return replace(found, cleared=[each for each in found.empty if each in cleared]), files


def check_small_files(library: Library, project: Project, document_ids: Collection[int]) -> None:
    """Check these documents as they would be written, if that is quick enough for a pause in the typing."""
    for document in list_documents(library, project.id):
        if document.id in document_ids and tally(library, project.id, document.id).segments.total() <= _SMALL_DOCUMENT:
            # A failure is told by the full check, which also brings a document that reads otherwise up to date.
            with suppress(DragomanError):
                original = original_of(library, project, document)
                if reads_as_stored(library, project, document, original):
                    file = written_into(library, project, document, original)
                    record_job_findings(library, project.id, [document.id], "file", file.findings)
                    check_fit(library, project, document, file.data)


def _rendered(
    library: Library, project: Project, names: set[str], progress: Progress, notify: Notify
) -> tuple[dict[str, Rendered], list[Message]]:
    files, unwritable, links = {}, [], heading_links(library, project)
    for done, document in enumerate(each for each in list_documents(library, project.id) if each.name in names):
        progress(Message("projects.writing"), done, len(names))
        try:
            with naming(document.name):
                files[document.name] = render(library, project, document, progress, notify, links)
        except DragomanError as error:
            unwritable.append(error.message)
    progress(Message("projects.writing"), len(names), len(names))
    return files, unwritable


def _listed(library: Library, project: Project, documents: Sequence[int], unwritable: list[Message]) -> Problems:
    empty = _having(library, project, documents, statuses=_UNLOCKED, empty=True)
    erring = _having(library, project, documents, checkable=True, with_errors=True)
    trial = {each.id for each in rows(library, erring) if any(found.check == "pseudo" for found in each.findings)}
    trial.update(_having(library, project, documents, origins=frozenset({Origin.PSEUDO})))
    failing = set[int]().union(*failures_by_check(library, project.id).values())
    warned = [each for each in _having(library, project, documents, checkable=True) if each in failing]
    unfinished = _having(library, project, documents, statuses=_UNFINISHED)
    listed, with_errors = {*empty, *trial}, {*erring, *trial}
    return Problems(
        empty,
        [each for each in unfinished if each not in listed],
        [each for each in erring if each not in trial],
        [each for each in _having(library, project, documents) if each in trial] if trial else [],
        [each for each in warned if each not in with_errors],
        unwritable,
    )


def _having(library: Library, project: Project, documents: Sequence[int], **conditions: Any) -> list[int]:
    return [each for it in documents for each in segment_ids(library, project.id, Filter(it, **conditions))]


def _last_edit(library: Library, project_id: int) -> object:
    """Return something that differs after any change of a target, and not after a check."""
    return select_in_project(library, project_id, "max(s.revision), sum(s.revision)", table="segments").fetchone()
