"""How soon the editor shows what the checks find, with t5-base installed.

Twenty seeded sentences of NTREX are open in a project. Each translation is put in with a number that the source lacks.
Times run from the last key, and so include the second for which the editor waits in case more is typed.
"""

import statistics
import time
from collections.abc import Iterator

from PySide6.QtTest import QTest

from benchmarks.driving import pause, until, window_and_library
from benchmarks.figures import Figure, show
from benchmarks.flags import sample
from dragoman.pipeline.job import Job
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import create_project
from dragoman_engines.trial import trial_translation
from dragoman_models.installing import ensure
from tests.support import T5_BASE


def measure() -> Iterator[Figure]:
    rows = [row for row in sample("ntrex/en-de.dev", 60) if row["src"].count(".") == 1 and "?" not in row["src"]][:21]
    with window_and_library() as (window, library):
        ensure(T5_BASE, trial_translation)
        project = create_project(library, "News", Job("en", "de"))
        (path := library.folder / "a.txt").write_text("\n\n".join(row["src"] for row in rows), encoding="utf-8")
        add_file(library, project, path)
        grid, rules, meaning = window.open_project(project.id).grid, [], []
        for at, row in enumerate(rows):
            grid.go(at)
            pause(1.5)
            grid.target.insertPlainText(row["ref"])
            QTest.keyClicks(grid.target, " 4711")
            started = time.perf_counter()
            until(lambda: grid.current.findings)
            rules.append(time.perf_counter() - started)
            until(lambda: grid.current.is_meaning_checked)
            meaning.append(time.perf_counter() - started)
    yield Figure("The first segment, with the models loading: rules", rules[0], "s")
    yield Figure("  meaning and risk", meaning[0], "s")
    yield Figure("Later segments: rules, at most", max(rules[1:]), "s")
    yield Figure("  meaning and risk, median", statistics.median(meaning[1:]), "s")
    yield Figure("  at most", max(meaning[1:]), "s", at_most=2)


if __name__ == "__main__":
    show(measure())
