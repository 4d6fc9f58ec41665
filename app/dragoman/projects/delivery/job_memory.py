"""A TMX of one job alone, to go with the delivery."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.memory.entries import Context, row_of, with_policy
from dragoman.memory.exporting import export_rows
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import in_contexts, rows
from dragoman.text.pseudo_letters import pseudo_word
from dragoman_messages.errors import DragomanError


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
    export_rows(entries.values(), (project.job.source_language, project.job.target_language), path, replace=replace)
