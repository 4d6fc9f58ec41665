"""Keeping the memory in line with a project: it holds what a person has confirmed, for as long as that stands.

A segment's column `remembered` has the target that it gave to the memory. Steps and undo change that column, and this
module then changes the memory to match. A sentence that leaves the project with its document stays in the memory.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from dragoman.library.database import Library
from dragoman.library.policies import Policy, strictest, strictest_held
from dragoman.library.preferences import author
from dragoman.memory.confirmations import Confirmation, forget_segments, remember, segments_with_wording
from dragoman.memory.entries import Context, Pair
from dragoman.projects.project import Project, get_project
from dragoman.projects.resources import kept_memories, written_memory
from dragoman.projects.segments import CONFIRMED_SQL, neighbours_sql
from dragoman.text.pseudo_letters import pseudo_word
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text

Columns = Mapping[str, Any]

_LEAST_MATCH = 50  # of a match that a translation may have been built on
_LEAST_SHARED = 50  # the score between such a translation and the match's own

# The segment has been edited, emptied, recut or unconfirmed since it gave its target to the memory.
OUTDATED_SQL = f"remembered IS NOT NULL AND NOT ({CONFIRMED_SQL} AND remembered = json_array(target, target_tags))"
_CONFIRMATIONS = f"""
SELECT coalesce(first_id, s.id), remembered, author, s.source, s.source_tags,
    coalesce({neighbours_sql("source", after=False)}, ''), coalesce({neighbours_sql("source", after=True)}, ''), u.key
FROM json_each(?) AS wanted CROSS JOIN segments AS s ON s.id = wanted.value
CROSS JOIN documents AS d ON d.id = s.document_id AND d.shown
CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit
WHERE remembered IS NOT NULL AND origin != 'pseudo'
"""


def give_to_memory(library: Library, project_id: int, ids: Collection[int]) -> None:
    """Write what these segments have as `remembered` into the project's memory, unless it is pseudo-text."""
    confirmations = [
        Confirmation(
            unpack_text(plain, tags), unpack_text(*json.loads(target)), Context(*rest), name or author(), first
        )
        for first, target, name, plain, tags, *rest in library.connection.execute(
            _CONFIRMATIONS, (json.dumps(list(ids)),)
        )
    ]
    if confirmations := [each for each in confirmations if not pseudo_word(each.source.plain, each.target.plain)]:
        project = get_project(library, project_id)
        pair = Pair(project.job.source_language, project.job.target_language)
        memory_id = written_memory(library, project)
        if not strictest_held(library).allows(project.job.policy):
            confirmations = [each._replace(inherited=_inherited(library, project, each)) for each in confirmations]
        remember(library, memory_id, pair, project_id, confirmations)


def withdraw_from_memory(library: Library, project_id: int, segments: Collection[Columns]) -> None:
    """Take back what these segments gave. They are given as they were then.

    The same wording goes too where it came from a twin of the segment that a new version of the document has dropped.
    """
    wordings = {(each["source"], json.loads(each["remembered"])[0]) for each in segments}
    _withdraw(library, project_id, {_first_id(segment) for segment in segments}, wordings)


def withdraw_overruled(library: Library, project_id: int, ids: Collection[int]) -> None:
    """These segments were confirmed with another text than a repeat or a match had offered.

    Where that wording came from a twin which the project no longer has, nobody can correct it there, so it goes.
    """
    query = """
        SELECT DISTINCT s.source, h.target FROM json_each(?) AS wanted CROSS JOIN segments AS s ON s.id = wanted.value
        CROSS JOIN history AS h ON h.segment_id = s.id
        WHERE h.origin IN ('repeat', 'memory') AND h.target != s.target AND NOT s.exception
    """
    if ids:
        _withdraw(library, project_id, set(), library.connection.execute(query, (json.dumps(list(ids)),)).fetchall())


def _withdraw(library: Library, project_id: int, withdrawn: set[int], wordings: Iterable[tuple[str, str]]) -> None:
    for source, target in wordings:
        if twins := set(segments_with_wording(library, project_id, source, target)) - withdrawn:
            withdrawn |= twins - _standing(library, project_id, twins)
    if withdrawn:
        forget_segments(library, project_id, list(withdrawn))


def follow_versions(library: Library, project_id: int, hidden: Iterable[int], shown: Iterable[int]) -> None:
    """Update the memory after these documents were replaced by those, as by a new version or by undoing that."""
    before, after = (_remembering(library, documents) for documents in (hidden, shown))
    gone = [old for first, old in before.items() if old["remembered"] and not after.get(first, old)["remembered"]]
    withdraw_from_memory(library, project_id, gone)
    back = [new for first, new in after.items() if new["remembered"] != before.get(first, {}).get("remembered")]
    give_to_memory(library, project_id, [segment["id"] for segment in back])


def _inherited(library: Library, project: Project, confirmation: Confirmation) -> Policy:
    """Return the policy of the matches whose wording a translation has taken, if it is stricter than the project's."""
    from dragoman.memory.score import similarity

    memories, language = kept_memories(library, project), project.job.target_language
    policy = strictest(
        memories.policy_of(match.entry)
        for match in memories.search(confirmation.source, minimum=_LEAST_MATCH)
        if similarity(Text(confirmation.target.spaced()), Text(match.stored_target.spaced()), language) >= _LEAST_SHARED
    )
    return Policy.SERVER if policy.allows(project.job.policy) else policy


def _first_id(segment: Columns) -> int:
    """Return the id by which the memory knows a segment through all versions of its document."""
    return int(segment["first_id"] or segment["id"])


def _standing(library: Library, project_id: int, first_ids: Collection[int]) -> set[int]:
    """Return those of the segments that the project still has."""
    query = """
        SELECT wanted.value FROM json_each(?) AS wanted
        CROSS JOIN segments AS s ON s.id = wanted.value OR s.first_id = wanted.value
        CROSS JOIN documents AS d ON d.id = s.document_id AND d.shown AND d.project_id = ?
    """
    return {first for (first,) in library.connection.execute(query, (json.dumps(list(first_ids)), project_id))}


def _remembering(library: Library, document_ids: Iterable[int]) -> dict[int, Columns]:
    names = "id", "first_id", "source", "remembered"
    query = f"SELECT {', '.join(names)} FROM segments WHERE document_id IN (SELECT value FROM json_each(?))"
    found = library.connection.execute(query, (json.dumps(list(document_ids)),))
    segments = (dict(zip(names, values, strict=True)) for values in found)
    return {_first_id(segment): segment for segment in segments}
