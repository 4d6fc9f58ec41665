"""What a client allows models to see, and which stored text that holds for.

A project's policy is recorded apart from the project, so that it stays with the project's text once that is removed.
"""

import json
from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dragoman.library.database import Library


class Policy(StrEnum):
    """What the client allows, the strictest first. It outranks the choice of engine."""

    NO_MACHINE = "no-machine"
    LOCAL = "local"
    SERVER = "server"

    def allows(self, needed: "Policy") -> bool:
        """Whether text under this policy may go to models for which `needed` is the least permission."""
        return _STRICTEST_FIRST.index(self) >= _STRICTEST_FIRST.index(needed)


_STRICTEST_FIRST = list(Policy)


def record_policy(library: "Library", project_id: int, policy: Policy) -> None:
    """Make this the policy of all that the project has confirmed, and of the memories and glossaries made for it."""
    library.connection.execute("INSERT OR REPLACE INTO project_policies VALUES (?, ?)", (project_id, policy))


def glossary_policy(library: "Library", glossary_id: int) -> Policy:
    """Return the policy of the project that a glossary was made for. Any other glossary is open to every model."""
    query = "SELECT policy FROM origins JOIN project_policies USING (project_id) WHERE glossary_id = ?"
    found = library.connection.execute(query, (glossary_id,)).fetchone()
    return Policy(found[0]) if found else Policy.SERVER


def inherit_policy(
    library: "Library", glossary_id: int, *, project_id: int | None = None, memory_ids: Iterable[int] = ()
) -> None:
    """Give a new glossary the strictest policy of the project and the memories that its terms are taken from."""
    found = library.connection.execute(
        """SELECT project_id, policy FROM project_policies WHERE project_id IN (
            SELECT ?1 UNION SELECT project_id FROM origins WHERE memory_id IN (SELECT value FROM json_each(?2))
            UNION SELECT project_id FROM memory_pairs p JOIN memory_changes ON pair_id = p.id
            WHERE memory_id IN (SELECT value FROM json_each(?2))
        )""",
        (project_id, json.dumps(list(memory_ids))),
    )
    strictest, _ = min(found, key=lambda row: _STRICTEST_FIRST.index(row[1]), default=(None, None))
    with library.transaction() as connection:
        connection.execute("UPDATE origins SET project_id = ? WHERE glossary_id = ?", (strictest, glossary_id))


def restrict_copied_glossary(scratch: "Library", glossary_id: int, policy: Policy) -> None:
    """Give a glossary in a job's scratch library, which has no projects, the policy of its original."""
    record_policy(scratch, glossary_id, policy)
    scratch.connection.execute("UPDATE origins SET project_id = ?1 WHERE glossary_id = ?1", (glossary_id,))
