"""Fixes and rewrites for a project's segments: proposing them, and taking them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.pipeline.job import Policy
from dragoman.projects.changes import Changed
from dragoman.projects.checks.checking import checker_of
from dragoman.projects.edits.editing import editable
from dragoman.projects.project import Project
from dragoman.projects.resources import open_memories
from dragoman.projects.segments import Row, row
from dragoman.projects.steps import step
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

if TYPE_CHECKING:
    from dragoman.assistance.revising import Proposal, Reviser
    from dragoman.assistance.versions import TranslationToChange


@contextmanager
def open_reviser(
    library: Library,
    project: Project,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    priority: Priority = Priority.BATCH,
) -> Iterator["Reviser"]:
    from dragoman.assistance.revising import Reviser
    from dragoman.pipeline.loaded_models import LoadedModels

    if project.job.policy is Policy.NO_MACHINE:
        raise DragomanError("projects.no-llm-by-policy")
    with checker_of(library, project, notify) as checker:
        models = LoadedModels(
            project.job, checker, priority, progress, notify, memories=open_memories(library, project)
        )
        try:
            yield Reviser(models)
        finally:
            models.close()


def translation_to_change(segment: Row) -> "TranslationToChange":
    """Return a segment's translation as the LLM is asked about it, or refuse one that cannot be changed."""
    from dragoman.assistance.versions import TranslationToChange

    if not editable(segment).target.plain.strip():
        raise DragomanError("projects.no-translation-yet")
    # What the client's profile turns off counts as dismissed, or the LLM would go on to fix that too.
    standing = [finding.key for finding in segment.findings]
    dismissed = tuple(finding for finding in segment.stored_findings if finding.key not in standing)
    return TranslationToChange(segment.source, segment.target, segment.max_length, segment.key, dismissed)


def is_as_it_was(then: Row, now: Row) -> bool:
    return (then.source, then.target, then.status) == (now.source, now.target, now.status)


def accept(library: Library, project_id: int, proposals: Sequence[tuple[Row, "Proposal"]]) -> Changed:
    """Take all the proposals as one step, or none. Each comes with its segment as it was when it was asked for."""
    with step(library, project_id, Message("projects.step.accept-llm")) as edit:
        for then, proposal in proposals:
            if not is_as_it_was(then, now := row(library, then.id)):
                raise DragomanError("projects.changed-since-proposal")
            edit.write(now, proposal.target, Origin.LLM, reason=proposal.reason)
    return edit.changed
