"""Keeping repeats in line with a project: they show a translation only while a confirmed segment has it."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from dragoman.library.database import Library
from dragoman.projects.segments import CONFIRMED_SQL

# The confirmed segments whose target repeats may take. A context match says nothing of other contexts.
_LEADERS = f"""
SELECT s.digest, s.target, s.target_tags FROM segments AS s CROSS JOIN documents AS d ON d.id = s.document_id
WHERE repeat = ?1 AND touched = 1 AND d.shown AND {CONFIRMED_SQL} AND NOT exception AND digest
    AND (digest = ?2 OR remembered IS NOT NULL AND NOT (origin = 'memory' AND coalesce(match, 0) > 100))
"""


class OutdatedTranslation(NamedTuple):
    """A row of the table `propagated` whose translation no confirmed segment has any more."""

    repeat: int
    suspended_by: int | None
    successor: dict[str, Any] | None  # the target that was last confirmed elsewhere for the same source


def is_propagated(library: Library, repeat: int, digest: object) -> bool:
    """Tell whether the repeats of a source show the target with this digest."""
    query = "SELECT 1 FROM propagated WHERE repeat = ? AND digest = ? AND suspended_by IS NULL"
    return library.connection.execute(query, (repeat, digest)).fetchone() is not None


def propagate(library: Library, project_id: int, repeat: int, target_columns: Mapping[str, object]) -> None:
    """Make the untouched repeats of a source show this target."""
    library.connection.execute(
        "INSERT OR REPLACE INTO propagated VALUES (:repeat, :project, :digest, :target, :target_tags, NULL)",
        {"repeat": repeat, "project": project_id, **target_columns},
    )


def segments_with_source(library: Library, repeat: int, condition: str = "1", *values: object) -> list[int]:
    """Return the ids of the project's segments that have this source and meet an SQL condition."""
    query = f"""
        SELECT s.id FROM segments AS s CROSS JOIN documents AS d ON d.id = s.document_id
        WHERE repeat = ? AND d.shown AND {condition}
    """
    return [segment_id for (segment_id,) in library.connection.execute(query, (repeat, *values))]


def outdated_translations(library: Library, repeats: Collection[int]) -> list[OutdatedTranslation]:
    """Return the propagated translations of these sources that no confirmed segment has any more."""
    execute = library.connection.execute
    query = "SELECT repeat, digest, suspended_by FROM propagated WHERE repeat IN (SELECT value FROM json_each(?))"
    outdated = []
    for repeat, digest, suspended_by in execute(query, (json.dumps(list(repeats)),)).fetchall():
        if suspended_by or not execute(f"{_LEADERS} AND digest = ?2 LIMIT 1", (repeat, digest)).fetchone():
            latest = execute(f"{_LEADERS} ORDER BY edited DESC LIMIT 1", (repeat, digest)).fetchone()
            successor = latest and dict(zip(("digest", "target", "target_tags"), latest, strict=True))
            outdated.append(OutdatedTranslation(repeat, suspended_by, successor))
    return outdated


def propagated_repeats(library: Library, project_id: int) -> list[int]:
    """Return the digests of the project's sources that have a propagated translation."""
    query = "SELECT repeat FROM propagated WHERE project_id = ?"
    return [repeat for (repeat,) in library.connection.execute(query, (project_id,))]


def copies_from_memory(library: Library, repeat: int, digest: int) -> list[int]:
    """Return the untouched segments that got this translation as a match, unless a confirmed segment still has it."""
    copies = segments_with_source(library, repeat, "touched = 0 AND origin = 'memory' AND digest = ?", digest)
    confirmed = f"touched = 1 AND {CONFIRMED_SQL} AND digest = ?"
    return [] if copies and segments_with_source(library, repeat, confirmed, digest) else copies


def kept_drafts(library: Library, repeat: int) -> list[int]:
    """Return the untouched repeats that have an earlier translation as their own draft."""
    return segments_with_source(library, repeat, "touched = 0 AND origin = 'repeat'")


def followers(library: Library, repeat: int) -> list[int]:
    """Return the segments that show whatever is propagated for this source."""
    return segments_with_source(library, repeat, "touched = 0 AND coalesce(match, 0) <= 100")
