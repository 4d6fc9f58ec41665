"""A library of every format version opens whole. See freeze.py for where they come from."""

import gzip

import pytest

from dragoman.library.database import FILE_NAME, Library
from dragoman.library.migrations import newest_version
from dragoman.projects.comments import comments_on, first_draft, history_of
from dragoman.projects.project import find_project
from dragoman.projects.resources import open_memories, open_terminology
from dragoman.projects.undoing import undo
from dragoman.text.tagged import Text
from tests.library.freeze import FROZEN, JOB
from tests.projects.jobs import Work


def layout(library):
    query = "SELECT m.name, c.name, c.type FROM sqlite_master AS m LEFT JOIN pragma_table_info(m.name) AS c"
    return set(library.connection.execute(query))


@pytest.mark.parametrize("version", range(1, newest_version() + 1))
def test_a_library_of_each_format_opens_whole(home, tmp_path, version):
    (home / FILE_NAME).write_bytes(gzip.decompress((FROZEN / f"{version}.sqlite.gz").read_bytes()))
    with Library() as library, Library(tmp_path) as new:
        assert layout(library) == layout(new), "a changed schema needs a migration, or freeze.py if it is unreleased"
        work = Work(library, find_project(library, "job"), tmp_path)
        assert (work.project.job, work.project.client) == (JOB, "Acme")
        assert work.delivered.endswith("<p><b>Ventil</b> öffnen. Wait here.</p><p><i>Ventil</i> öffnen.</p>")
        first = work.rows[0]
        assert comments_on(library, first.id)[0].text == "Which one?"
        assert history_of(library, first.id)[0].target == first_draft(library, first.id).target == first.source
        memories = open_memories(library, work.project)
        assert memories.search(first.source, before="", after="Wait here.")[0].score == 101
        assert memories.search(Text("Go home."))[0].score == 98
        assert open_terminology(library, work.project).find("two valves")[0].preferred.text == "Ventil"
        undo(library, work.project.id)
        assert (work.targets, work.remembered) == (work.sources, [])
        # Stored digests must still be those that are computed now.
        work.confirm(2, "<1>Ventil</1> auf.")
        assert work.targets[0] == "<1>Ventil</1> auf."
