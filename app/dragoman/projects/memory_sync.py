"""Keeping the memory in line with a project: it holds what a person has confirmed, for as long as that stands.

A segment's column `remembered` has the target that it gave to the memory. Steps and undo change that column, and this
module then changes the memory to match. A sentence that leaves the project with its document stays in the memory.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal

from dragoman.library.database import Library
from dragoman.library.policies import Policy, strictest, strictest_held
from dragoman.library.preferences import author
from dragoman.library.rows import named_rows
from dragoman.memory.confirmations import Confirmation, forget_segments, remember, segments_with_wording
from dragoman.memory.entries import Context, LanguagePair
from dragoman.projects.project import Project, get_project
from dragoman.projects.resources import kept_memories, written_memory
from dragoman.projects.segments import CONFIRMED_SQL, neighbours_sql
from dragoman.text.pseudo_letters import pseudo_word
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text

Columns = Mapping[str, Any]

_LEAST_MATCH = 50  # of a match that a translation may have been built on
_LEAST_SHARED = 50  # the score between such a translation and the match's own

_CONFIRMATIONS = f"""
SELECT s.id, first_id, remembered, author, s.source, s.source_tags, u.key,
    {neighbours_sql("source", after=False)} AS before, {neighbours_sql("source", after=True)} AS after
FROM json_each(?) AS wanted CROSS JOIN segments AS s ON s.id = wanted.value
CROSS JOIN documents AS d ON d.id = s.document_id AND d.shown
CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit
WHERE remembered IS NOT NULL AND origin != 'pseudo'
"""


def mark_remembered(library: Library, ids: Iterable[int]) -> None:
    """Record these segments' present targets as what they give to the memory."""
    statement = "UPDATE segments SET remembered = json_array(target, target_tags) WHERE id = ?"
    library.connection.executemany(statement, [(each,) for each in ids])


def unmark_outdated(library: Library, column: Literal["id", "document_id"], ids: Iterable[int]) -> None:
    """Clear `remembered` where these segments, or documents, were edited, emptied, recut or unconfirmed since."""
    statement = f"""
        UPDATE segments SET remembered = NULL WHERE {column} IN (SELECT value FROM json_each(?))
        AND remembered IS NOT NULL AND NOT ({CONFIRMED_SQL} AND remembered = json_array(target, target_tags))
    """
    library.connection.execute(statement, (json.dumps(list(ids)),))


def give_to_memory(library: Library, project_id: int, ids: Collection[int]) -> None:
    """Write these segments' confirmed targets into the project's memory, unless they are pseudo-text."""
    confirmations = []
    for found in named_rows(library.connection.execute(_CONFIRMATIONS, (json.dumps(list(ids)),))):
        source = unpack_text(found["source"], found["source_tags"])
        target = unpack_text(*json.loads(found["remembered"]))
        if not source.is_blank and not pseudo_word(source.plain, target.plain):
            context = Context(found["before"] or "", found["after"] or "", found["key"])
            confirmations.append(Confirmation(source, target, context, found["author"] or author(), _first_id(found)))
    if confirmations:
        project = get_project(library, project_id)
        memory_id = written_memory(library, project)
        if not strictest_held(library).allows(project.job.policy):
            confirmations = [each._replace(inherited=_inherited(library, project, each)) for each in confirmations]
        remember(library, memory_id, LanguagePair(*project.job.languages), project_id, confirmations)


def withdraw_from_memory(library: Library, project_id: int, segments: Collection[Columns]) -> None:
    """Take out of the memory what these segments put in. Pass their columns as they were before the change.

    The same wording goes too where it came from a repeat of the segment that a new version of the document has dropped.
    """
    wordings = {(each["source"], json.loads(each["remembered"])[0]) for each in segments}
    _withdraw(library, project_id, {_first_id(segment) for segment in segments}, wordings)


def withdraw_overruled(library: Library, project_id: int, ids: Collection[int]) -> None:
    """Withdraw the wordings that a repeat or a match offered these segments, which were confirmed otherwise.

    Only a wording goes that came from a segment which the project no longer has, as nobody can correct it there.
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
    """Return what the documents' segments gave to the memory, by the ids under which it knows them."""
    query = (
        "SELECT id, first_id, source, remembered FROM segments WHERE document_id IN (SELECT value FROM json_each(?))"
    )
    found = library.connection.execute(query, (json.dumps(list(document_ids)),))
    return {_first_id(segment): segment for segment in named_rows(found)}
