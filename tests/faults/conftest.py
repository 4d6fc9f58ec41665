import pytest

from dragoman.library.database import Library
from tests.memory.helpers import many
from tests.projects.jobs import Work


@pytest.fixture
def work(tmp_path):
    """A project with one segment confirmed, and beside it a memory file and a glossary file. The library is closed."""
    with Library() as library:
        work = Work.start(
            library, tmp_path, [f"Check the pump p{number} and valve v{number} now" for number in range(40)]
        )
        work.confirm(0, "Bleibt erhalten")
    work.file("memory.tmx", many(1500))
    work.file("terms.csv", "en,de\npump,Pumpe\nvalve,Ventil\n")
    return work
