"""Save a library of the newest format for test_formats.py: python -m tests.library.freeze

Run it for each new format version. The file of a version that has been released must never change.
"""

import gzip
import os
import tempfile
from pathlib import Path

from dragoman.library import preferences
from dragoman.library.database import Library
from dragoman.library.migrations import newest_version
from dragoman.pipeline.job import EngineChoice, Formality, Job, TranslationBrief
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits.comments import add_comment
from dragoman.projects.intake.attaching import attach_glossary_file, attach_memory_file
from dragoman.projects.review.marking import add_mark
from dragoman.quality.mqm import CATEGORIES, MqmSeverity
from tests.projects.jobs import Work

FROZEN = Path(__file__).with_name("formats")
PAGE = "<p>Open the <b>valve</b>. Wait here.</p><p>Open the <i>valve</i>.</p>"
JOB = Job("en", "de", EngineChoice.COPY, brief=TranslationBrief(Formality.FORMAL, "fitters"))

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["DRAGOMAN_HOME"] = name
        preferences.AUTHOR.set("translator")
        with Library(folder) as library:
            work = Work.start(library, folder, PAGE, file="a.html", job=JOB, client="Acme")
            attach_memory_file(library, work.project, work.file("old.csv", "en,de\nGo home.,Geh heim.\n"), penalty=2)
            attach_glossary_file(library, work.project, work.file("terms.csv", "en,de\nvalve,Ventil\n"))
            pretranslate(library, work.project)
            add_comment(library, work.ids[0], "Which one?", for_client=True)
            add_mark(
                library, work.ids[0], CATEGORIES["untranslated"], MqmSeverity.MAJOR, "Why?", wording="valve", start=9
            )
            work.confirm(0, "<1>Ventil</1> öffnen.")
            library.connection.execute("VACUUM")
        packed = gzip.compress(library.path.read_bytes(), mtime=0)
    (FROZEN / f"{newest_version()}.sqlite.gz").write_bytes(packed)
