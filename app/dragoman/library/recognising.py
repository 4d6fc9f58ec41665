"""Recognising a project's text when it comes back in a file, such as a client's, that cannot state its policy."""

import json
import re
import sqlite3
from collections.abc import Iterable

from dragoman.library.policies import Policy, stated_policy, strictest

_SENTENCE_END = re.compile(r"[.!?…:;][\"'”’»)\]]*(?=\s)|[。！？]|\n")
_MOST_JOINED = 4  # sentences in one segment, as by merging or after an abbreviation
_SHORTEST_PART = 12  # characters; a shorter part, such as "Note:", is in everybody's text
_CONFIRMED = " UNION ".join(
    f"""SELECT e.source, e.target, e.details, policy FROM json_each(?1) AS wanted
    CROSS JOIN {table} AS e ON e.source = wanted.value AND e.segment_id IS NOT NULL
    CROSS JOIN memory_changes AS c ON c.id = e.change_id CROSS JOIN project_policies USING (project_id)
    WHERE instr(?2, e.target)"""
    for table in ("memory_entries", "superseded_entries")
)
# Documents with over twice the file's units cannot be half in it, so their units are not read.
_SAME_DOCUMENTS = """
    SELECT DISTINCT policy FROM documents AS d CROSS JOIN project_policies USING (project_id)
    WHERE policy != 'server' AND (SELECT max(number) FROM units WHERE document_id = d.id) BETWEEN ?2 / 2 AND ?3 * 2
    AND (
        SELECT 2 * count(DISTINCT source) FILTER (WHERE source IN (SELECT value FROM json_each(?1)))
            > max(?2, count(DISTINCT source))
        FROM units WHERE document_id = d.id
    )
"""


def confirmed_under(connection: sqlite3.Connection, source: str, target: str) -> Policy:
    """Return the strictest policy under which this translation, or a sentence of it, was confirmed into any memory.

    A file may have it the other way round, and may hold a paragraph that the project had as several segments.
    """
    policies: list[Policy] = []
    for one, other in ((source, target), (target, source)):
        found = connection.execute(_CONFIRMED, (json.dumps(_stretches(one)), other))
        for its_source, its_target, details, policy in found:
            if its_source.strip() != one.strip() or its_target.strip() == other.strip():
                policies += Policy(policy), stated_policy(details)
    return strictest(policies)


def document_policy(connection: sqlite3.Connection, sources: Iterable[str]) -> Policy:
    """Return the strictest policy of the projects that have a document with mostly these units, in any version."""
    every = list(sources)
    distinct = list(set(every))
    found = connection.execute(_SAME_DOCUMENTS, (json.dumps(distinct), len(distinct) - 1, len(every)))
    return strictest(Policy(policy) for (policy,) in found)


def _stretches(plain: str) -> list[str]:
    """Return the text itself, its sentences and short runs of them."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(plain)), len(plain)]
    runs = (plain[start:end].strip() for at, start in enumerate(cuts) for end in cuts[at + 1 : at + 1 + _MOST_JOINED])
    return list({plain, plain.strip(), *(run for run in runs if len(run) >= _SHORTEST_PART)})
