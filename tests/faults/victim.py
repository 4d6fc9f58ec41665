"""Work that goes on until its process is killed. Each step is reported once the product has acknowledged it."""

import itertools
import os

from dragoman.glossary.importing import import_glossary
from dragoman.glossary.store import create_glossary
from dragoman.library.database import Library
from dragoman.memory.importing import import_memory
from dragoman.memory.store import create_memory
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits.editing import confirm, save_target
from dragoman.projects.files import ExportKind
from dragoman.projects.filtering import segment_ids
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import create_project, find_project
from dragoman.text.tagged import Text

EDITED = 6  # the first segments of the project are the translator's; the rest are left to the drafts


def edit(library, project, folder, name):
    """Nothing more than the edits that go with every kind of work."""


def import_files(library, project, folder, name):
    import_memory(library, create_memory(library, name).id, folder / "memory.tmx")
    import_glossary(library, create_glossary(library, name).id, folder / "terms.csv")
    add_file(library, create_project(library, name, project.job), folder / "a.txt")


def draft(library, project, folder, name):
    pretranslate(library, project, job=Job("en", "de", EngineChoice.PSEUDO), redo=True)


def export(library, project, folder, name):
    for kind in (ExportKind.DELIVERY, ExportKind.XLIFF):
        (outcome,) = export_project(library, project, folder / "out", kind=kind, replace=True).outcomes
        assert outcome.is_file()


def work(task, folder, turn, reports):
    os.environ["DRAGOMAN_HOME"] = str(folder / "home")
    reports.send("begun")
    with Library() as library:
        reports.send("open")
        project = find_project(library, "job")
        ids = segment_ids(library, project.id)[:EDITED]
        for number in itertools.count():
            segment_id, is_confirmed = ids[number % len(ids)], bool((turn + number) % 3)
            (confirm if is_confirmed else save_target)(library, segment_id, Text(f"{turn} {number}"))
            reports.send((segment_id, (turn, number), is_confirmed))
            task(library, project, folder, f"{turn} {number}")
            reports.send("done")
