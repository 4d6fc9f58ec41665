"""Places in a long document: the outline, finding those of an earlier release's project, and the cost of a key."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import docx

from benchmarks.figures import Figure, show
from dragoman.library.database import Library
from dragoman.operations.places import store_missing_places
from dragoman.pipeline.job import Job
from dragoman.projects.intake.adding import add_file
from dragoman.projects.places import outline_of, unplaced_documents
from dragoman.projects.project import create_project
from dragoman.text.as_you_type import autocorrected, with_typographic_marks

PAGES, PARAGRAPHS_ON_A_PAGE = 300, 10


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def measure(folder: Path) -> Iterator[Figure]:
    document = docx.Document()
    for page in range(PAGES):
        document.add_heading(f"Section {page}", 1 + page % 3)
        for number in range(PARAGRAPHS_ON_A_PAGE):
            document.add_paragraph(f"Check valve {page}.{number} before each start of the pump. " * 3)
    document.save(str(folder / "manual.docx"))
    with Library() as library:
        project = create_project(library, "manual", Job("en", "de"))
        add_file(library, project, folder / "manual.docx")
        asking = milliseconds(lambda: unplaced_documents(library, project.id))
        yield Figure("Asking whether a project lacks its places, at each opening", asking, "ms", at_most=5)
        outline = milliseconds(lambda: outline_of(library, project.id))
        yield Figure(f"The outline of {PAGES} pages", outline, "ms", at_most=100)
        with library.transaction() as connection:
            connection.execute("UPDATE units SET place = NULL")
        finding = milliseconds(lambda: store_missing_places(library, project))
        yield Figure(f"Finding the places of {PAGES} pages, once and in the background", finding, "ms")
    entries = {f"typo{number}": "word" for number in range(2000)}
    text = 'Er sagte, das Ventil sei "vor jedem Start" zu prüfen. ' * 4
    typed = [text[:end] for end in range(1, len(text))]
    keys = milliseconds(lambda: [with_typographic_marks(autocorrected(each, entries), "de") for each in typed])
    yield Figure(
        "Quotation marks and an AutoCorrect list of 2,000 entries, for a key", keys / len(typed), "ms", at_most=1
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["DRAGOMAN_HOME"] = temporary
        show(measure(Path(temporary)))
