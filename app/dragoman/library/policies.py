"""What a client allows models to see, and which stored text that holds for.

A project's policy is recorded apart from the project, so that it stays with the project's text once that is removed.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from dragoman.library.file import OpenFile


class Policy(StrEnum):
    """What the client allows, the strictest first. It outranks the choice of engine."""

    NO_MACHINE = "no-machine"
    LOCAL = "local"
    SERVER = "server"

    def allows(self, needed: "Policy") -> bool:
        """Tell whether text under this policy may go to models for which `needed` is the least permission."""
        return _STRICTEST_FIRST.index(self) >= _STRICTEST_FIRST.index(needed)


_STRICTEST_FIRST = list(Policy)
ENTRY_FIELD = "x-dragoman-policy"  # states a memory entry's policy, also in a TMX file
_STATED = 0  # in place of a project's id, for the strictest policy that any memory entry has stated


def strictest(policies: Iterable[Policy]) -> Policy:
    """Return the strictest of the policies. Text that has none is open to every model."""
    return min(policies, key=_STRICTEST_FIRST.index, default=Policy.SERVER)


def stated_policy(packed_details: str) -> Policy:
    """Return the policy that a memory entry's fields state."""
    if ENTRY_FIELD not in packed_details:
        return Policy.SERVER
    stated = {value for name, value in json.loads(packed_details).get("fields", ()) if name == ENTRY_FIELD}
    return next((policy for policy in Policy if policy in stated), Policy.SERVER)


class Provenance(NamedTuple):
    """The text that a term was taken from. The term keeps that text's policy, and is purged with its project."""

    project_id: int = 0
    stated: Policy = Policy.SERVER  # by a TMX file

    def allows(self, library: OpenFile, needed: Policy) -> bool:
        """Tell whether the term may go to models for which `needed` is the least permission."""
        query = "SELECT policy FROM project_policies WHERE project_id = ?"
        found = library.connection.execute(query, (self.project_id,)) if self.project_id else ()
        return self.stated.allows(needed) and all(Policy(policy).allows(needed) for (policy,) in found)


NO_PROVENANCE = Provenance()


def record_policy(library: OpenFile, project_id: int, policy: Policy) -> None:
    """Make this the policy of all that the project has confirmed, and of the memories and glossaries made for it."""
    library.connection.execute("INSERT OR REPLACE INTO project_policies VALUES (?, ?)", (project_id, policy))


def record_stated(library: OpenFile, policy: Policy) -> None:
    """Note that a memory has got an entry which states this policy, as finding one would mean reading them all."""
    if not policy.allows(strictest_held(library, _STATED)):
        record_policy(library, _STATED, policy)


def strictest_held(library: OpenFile, project_id: int | None = None) -> Policy:
    """Return the strictest policy that a project's text, or any in the library's memories, may have."""
    query = "SELECT DISTINCT policy FROM project_policies WHERE ?1 IS NULL OR project_id = ?1"
    return strictest(Policy(policy) for (policy,) in library.connection.execute(query, (project_id,)))


def glossary_policy(library: OpenFile, glossary_id: int) -> Policy:
    """Return the policy of the project that a glossary was made for. Any other glossary is open to every model."""
    query = "SELECT policy FROM origins JOIN project_policies USING (project_id) WHERE glossary_id = ?"
    found = library.connection.execute(query, (glossary_id,)).fetchone()
    return Policy(found[0]) if found else Policy.SERVER


def record_made_for(library: OpenFile, column: str, resource_id: int, project_id: int) -> None:
    """Give a new memory or glossary the policy of its project. The column is memory_id or glossary_id."""
    library.connection.execute(f"UPDATE origins SET project_id = ? WHERE {column} = ?", (project_id, resource_id))


def copy_policies(library: OpenFile, glossary_id: int, scratch: OpenFile, copy_id: int) -> None:
    """Give a glossary's copy in a job's scratch library, and the terms in it, the policies of the original."""
    policies = library.connection.execute("SELECT project_id, policy FROM project_policies")
    scratch.connection.executemany("INSERT OR REPLACE INTO project_policies VALUES (?, ?)", policies)
    query = "SELECT project_id FROM origins WHERE glossary_id = ?"
    (made_for,) = library.connection.execute(query, (glossary_id,)).fetchone()
    record_made_for(scratch, "glossary_id", copy_id, made_for)


def policies_by_uid(connection: sqlite3.Connection, version: int) -> dict[str, Policy]:
    """Read the projects' policies from a library or a backup of any format."""
    query = "SELECT uid, json_extract(job, '$.policy') FROM projects"
    if version >= 3:
        query += " UNION ALL SELECT uid, policy FROM former_projects JOIN project_policies ON project_id = id"
    return {uid: Policy(policy) for uid, policy in connection.execute(query)}


def tighten_policies(connection: sqlite3.Connection, version: int, policies: Mapping[str, Policy]) -> None:
    """Give each project in a library of any format its policy among these, if that is stricter than its own."""
    # A project's languages have one policy, also those that were not there when it was tightened.
    query = "SELECT uid, group_uid FROM (SELECT id, uid FROM projects UNION SELECT id, uid FROM former_projects) "
    groups = dict(connection.execute(f"{query} JOIN project_languages ON project_id = id")) if version >= 5 else {}
    for uid, own in policies_by_uid(connection, version).items():
        uids = [uid, *(other for other, group in groups.items() if group == groups.get(uid))]
        if (policy := strictest(policies.get(each, own) for each in uids)).allows(own):
            continue
        connection.execute("UPDATE projects SET job = json_set(job, '$.policy', ?) WHERE uid = ?", (policy, uid))
        if version >= 3:
            ids = "SELECT id FROM projects WHERE uid = ?2 UNION ALL SELECT id FROM former_projects WHERE uid = ?2"
            connection.execute(f"UPDATE project_policies SET policy = ?1 WHERE project_id IN ({ids})", (policy, uid))
