"""The checks that compare a project's segments with each other, and with the memory."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.checks.checking import record_job_findings
from dragoman.projects.filtering import document_ids
from dragoman.projects.project import Project
from dragoman.projects.resources import attached_memories, kept_memories
from dragoman.quality.consistency import ComparedSegment, inconsistencies
from dragoman_messages.progress import Progress, no_progress

if TYPE_CHECKING:
    from dragoman.projects.checks.checker import ProjectChecker
    from dragoman.quality.usage.checker import UsageChecker


def compared_segments(library: Library, project: Project) -> list[ComparedSegment]:
    """Return the translated segments of all documents. It reads every target, so wait for a pause in the typing."""
    query = """
        SELECT s.id, s.source, target, key, origin, status
        FROM documents AS d CROSS JOIN shown_segments AS s ON s.document_id = d.id
        CROSS JOIN units AS u ON u.document_id = d.id AND u.number = s.unit
        WHERE d.project_id = ? AND d.shown AND digest ORDER BY d.position, unit, span_start
    """
    machines = {origin for origin in Origin if origin.is_machine}
    return [
        ComparedSegment(segment_id, source, target, key, origin in machines and status == Status.DRAFT)
        for segment_id, source, target, key, origin, status in library.connection.execute(query, (project.id,))
    ]


def check_consistency(library: Library, project: Project, segments: list[ComparedSegment] | None = None) -> Changed:
    found = inconsistencies(compared_segments(library, project) if segments is None else segments)
    return record_job_findings(library, project.id, document_ids(library, project.id), "consistency", found)


def check_usage(
    library: Library,
    project: Project,
    usage: "UsageChecker",
    segments: list[ComparedSegment],
    due: Collection[int] | None = None,
) -> Changed:
    """Compare the words of the due segments, or of all, with their precedents."""
    found = usage.findings(segments, due)
    return record_job_findings(library, project.id, document_ids(library, project.id), "usage", found, due)


def usage_checker(
    library: Library, project: Project, checker: "ProjectChecker", progress: Progress = no_progress
) -> "UsageChecker":
    """Return the check of usage, which shares the checker's encoder."""
    from dragoman.quality.usage.checker import UsageChecker

    memories = kept_memories(library, project) if attached_memories(library, project.id) else None
    return UsageChecker(project.job.languages, checker.aligner, memories, checker.terminology, progress, checker.notify)
