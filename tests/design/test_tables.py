"""The SQL that changes a table stands in one module. A query may join any tables, and rows.py writes plain rows."""

import ast
import re
from collections import defaultdict

from tests.design.source import modules

WRITE = re.compile(r"\b(?:INTO|UPDATE|DELETE FROM) ([a-z_]+)\b")
# These speak of earlier formats, and never change once they are released.
MIGRATIONS = ("dragoman.library.migrations", "dragoman.library.upgrades")
SECOND_HOMES = {
    "projects": "dragoman.library.policies",  # a restore tightens policies, in a file of any format
    "concepts": "dragoman.glossary.unfinished_imports",  # the marks that hide an import
    "memory_entries": "dragoman.memory.confirmations",  # entries move to and from superseded_entries
}


def test_a_table_is_written_by_the_sql_of_one_module():
    homes = defaultdict(set)
    for module in modules():
        texts = (node.value for node in module.nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        for table in WRITE.findall("\n".join(texts)):
            if not module.name.startswith(MIGRATIONS) and module.name != SECOND_HOMES.get(table):
                homes[table].add(module.name)
    assert homes["steps"] == {"dragoman.projects.steps"}
    assert {table: found for table, found in homes.items() if len(found) > 1} == {}
