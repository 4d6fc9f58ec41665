"""Terms that an earlier release added get the policy of the projects that they may have been taken from."""

import json
import sqlite3
from contextlib import closing

import pytest

from dragoman.glossary.store import all_concepts
from dragoman.library.database import FILE_NAME, Library
from dragoman.library.policies import Policy, Provenance
from tests.library.test_formats import frozen


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("policy", "terms", "is_attached", "expected"),
    [
        ("no-machine", ("Valve", "Schieber"), True, Policy.NO_MACHINE),
        ("local", ("valve", "Ventil"), True, Policy.LOCAL),
        ("server", ("valve", "Ventil"), True, Policy.SERVER),
        ("no-machine", ("pump", "Pumpe"), True, Policy.SERVER),
        ("no-machine", ("valve", "Ventil"), False, Policy.NO_MACHINE),
        ("no-machine", ("valve", "Schieber"), False, Policy.SERVER),
    ],
)
def test_an_added_term_gets_a_policy_in_the_upgrade(home, version, policy, terms, is_attached, expected):
    (home / FILE_NAME).write_bytes(frozen(version))
    with closing(sqlite3.connect(home / FILE_NAME)) as old, old:
        old.execute("UPDATE projects SET job = json_set(job, '$.policy', ?)", (policy,))
        old.execute("DELETE FROM project_glossaries WHERE NOT ?", (is_attached,))
        glossary_id, content = old.execute("SELECT glossary_id, content FROM concepts").fetchone()
        content = json.loads(content)
        content[0] = [[text, *term[1:]] for text, term in zip(terms, content[0], strict=False)]
        old.execute("UPDATE concepts SET imported_as = NULL, content = ?", (json.dumps(content),))
    with Library() as library:
        concept = next(iter(all_concepts(library, glossary_id)))
    assert [(term.text, term.provenance) for term in concept.terms] == [(it, Provenance(0, expected)) for it in terms]
