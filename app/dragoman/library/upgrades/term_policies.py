"""Giving a policy to the terms that were added before format 3, which recorded no origin for them."""

import json
import sqlite3
from functools import cache

from dragoman.library.policies import Policy

_TEXT = """
    SELECT source, target FROM segments JOIN documents AS d ON d.id = document_id WHERE d.project_id = ?1
    UNION SELECT source, target FROM memory_entries JOIN memory_changes AS c ON c.id = change_id WHERE project_id = ?1
"""


def give_term_policies(connection: sqlite3.Connection) -> None:
    """Give each entry that was not imported the strictest policy of the projects that it may have been taken from.

    Those are the projects that use its glossary and have one of its terms, and any others that have all of them. As
    that is a guess, no project is recorded: a purge would erase the entry with it.
    """

    @cache
    def text_of(project_id: int) -> str:
        return "\n".join(side for pair in connection.execute(_TEXT, (project_id,)) for side in pair).casefold()

    query = "SELECT project_id, policy FROM project_policies WHERE policy != 'server' ORDER BY policy != 'no-machine'"
    projects = connection.execute(query).fetchall()
    uses = set(connection.execute("SELECT project_id, glossary_id FROM project_glossaries"))
    added = connection.execute("SELECT id, glossary_id, content FROM concepts WHERE imported_as IS NULL").fetchall()
    for concept_id, glossary_id, content in added:
        terms, *rest = json.loads(content)
        for project_id, policy in projects:
            enough = any if (project_id, glossary_id) in uses else all
            if enough(text.casefold() in text_of(project_id) for text, *_ in terms):
                marked = [[*term, {"provenance": [0, Policy(policy)]}] for term in terms]
                content = json.dumps([marked, *rest], ensure_ascii=False, separators=(",", ":"))
                connection.execute("UPDATE concepts SET content = ? WHERE id = ?", (content, concept_id))
                break
