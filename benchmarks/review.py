"""The effort report and the scorecard of 50,000 confirmed segments, through the command line.

Sources and targets are real, from ../shared/data/tm-*. Each target begins as an NMT draft, and two in three are then
edited by a seeded swap of two words. One segment in fifty has a mark. Times are wall time, start-up included.
"""

import os
import random
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, show
from benchmarks.projects import COMMAND, milliseconds, real_pairs, write_document
from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.rows import update
from dragoman.pipeline.job import Job
from dragoman.projects.filtering import segment_ids
from dragoman.projects.intake.adding import add_file
from dragoman.projects.offers import OfferedText, pack_offers
from dragoman.projects.project import create_project
from dragoman.projects.review.marking import add_mark
from dragoman.projects.steps import target_columns
from dragoman.quality.mqm import CATEGORIES, MqmSeverity
from dragoman.text.tagged import Text

SIZE = 50_000


def fill(library, folder):
    pairs, chance = real_pairs(), random.Random(1)
    project = create_project(library, "job", Job("en", "de"))
    add_file(library, project, write_document(folder / "a.txt", pairs, SIZE))
    with library.transaction():
        for at, segment_id in enumerate(segment_ids(library, project.id)):
            source, draft = pairs[at % len(pairs)]
            words = draft.split()
            if at % 3:
                one, other = chance.choices(range(len(words)), k=2)
                words[one], words[other] = words[other], words[one]
            offered = pack_offers([OfferedText(draft, Origin.NMT, None, len(source.split()))])
            state = {"touched": True, "status": Status.REVIEWED, "edited": 1, "offered": offered}
            update(library, "segments", segment_id, target_columns(Text(" ".join(words))) | state)
            if at % 50 == 0:
                add_mark(library, segment_id, CATEGORIES["grammar"], MqmSeverity.MINOR, wording=words[0])


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        os.environ["DRAGOMAN_HOME"] = name
        with Library() as library:
            fill(library, Path(name))
        for report in ("effort", "scorecard"):
            for output in ("--json", "-o a.html", "-o a.xlsx"):
                command = [*COMMAND, "project", report, "job", "--force", *output.split()]
                run = partial(subprocess.run, command, cwd=name, capture_output=True, check=True)
                yield Figure(
                    f"project {report} {output}, {SIZE:,} segments", milliseconds(lambda _, run=run: run()), "ms"
                )


if __name__ == "__main__":
    show(measure())
