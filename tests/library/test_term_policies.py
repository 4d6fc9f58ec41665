"""Terms that an earlier release added get the policy of the projects that they may have been taken from."""

import json
import sqlite3
from contextlib import closing

import pytest

from dragoman.glossary.store import all_concepts
from dragoman.library.database import FILE_NAME, Library
from dragoman.library.policies import Policy, Provenance
from tests.library.test_formats import frozen


@pytest.mark.parametrize("version", [1, 2, 3])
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
        if version == 3:  # as the upgrade from format 2 left it
            old.execute("UPDATE project_policies SET policy = ?", (policy,))
            old.execute("UPDATE origins SET uid = NULL")
        old.execute("DELETE FROM project_glossaries WHERE NOT ?", (is_attached,))
        glossary_id, content = old.execute("SELECT glossary_id, content FROM concepts").fetchone()
        content = json.loads(content)
        content[0] = [[text, *term[1:]] for text, term in zip(terms, content[0], strict=False)]
        old.execute("UPDATE concepts SET imported_as = NULL, content = ?", (json.dumps(content),))
    with Library() as library:
        concept = next(iter(all_concepts(library, glossary_id)))
    assert [(term.text, term.provenance) for term in concept.terms] == [(it, Provenance(0, expected)) for it in terms]


@pytest.mark.parametrize(("uid", "provenance"), [("ab12", None), (None, Provenance(1, Policy.LOCAL))])
def test_a_term_that_format_3_added_stays_as_it_is(home, uid, provenance):
    (home / FILE_NAME).write_bytes(frozen(3))
    with closing(sqlite3.connect(home / FILE_NAME)) as old, old:
        old.execute("UPDATE project_policies SET policy = 'no-machine'")
        old.execute("UPDATE origins SET uid = ?", (uid,))
        content = json.loads(old.execute("SELECT content FROM concepts").fetchone()[0])
        if provenance:
            content[0] = [[*term, {"provenance": provenance}] for term in content[0]]
        old.execute("UPDATE concepts SET imported_as = NULL, content = ?", (json.dumps(content),))
    with Library() as library:
        (concept,) = all_concepts(library, 1)
    assert {term.provenance for term in concept.terms} == {provenance or Provenance()}
