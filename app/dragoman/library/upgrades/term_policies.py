"""Giving a policy to the terms that were added before format 3, which recorded no origin for them."""

import json
import sqlite3
from functools import cache

_PLAIN_TERM = 6  # items in a stored term that has no provenance
# A glossary that was made in format 3 has a uid, and none of these terms.
_ADDED = """
    SELECT id, glossary_id, content FROM concepts JOIN origins USING (glossary_id)
    WHERE imported_as IS NULL AND uid IS NULL
"""
_TEXT = """
    SELECT source, target FROM segments JOIN documents AS d ON d.id = document_id WHERE d.project_id = ?1
    UNION SELECT source, target FROM memory_entries JOIN memory_changes AS c ON c.id = change_id WHERE project_id = ?1
"""


def give_term_policies(connection: sqlite3.Connection) -> None:
    """Give each entry that was not imported the strictest policy of the projects that it may have been taken from.

    Those are the projects that use its glossary and have one of its terms, and any others that have all of them. As
    that is a guess, no project is recorded: a purge would erase the entry with it. A term that has a policy keeps it.
    """

    @cache
    def text_of(project_id: int) -> str:
        return "\n".join(side for pair in connection.execute(_TEXT, (project_id,)) for side in pair).casefold()

    query = "SELECT project_id, policy FROM project_policies WHERE policy != 'server' ORDER BY policy != 'no-machine'"
    projects = connection.execute(query).fetchall()
    uses = set(connection.execute("SELECT project_id, glossary_id FROM project_glossaries"))
    added = connection.execute(_ADDED).fetchall()
    for concept_id, glossary_id, content in added:
        terms, *rest = json.loads(content)
        for project_id, policy in projects:
            enough = any if (project_id, glossary_id) in uses else all
            if enough(text.casefold() in text_of(project_id) for text, *_ in terms):
                marked = [term if len(term) > _PLAIN_TERM else [*term, {"provenance": [0, policy]}] for term in terms]
                content = json.dumps([marked, *rest], ensure_ascii=False, separators=(",", ":"))
                connection.execute("UPDATE concepts SET content = ? WHERE id = ?", (content, concept_id))
                break
