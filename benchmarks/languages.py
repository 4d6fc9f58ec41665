"""Several target languages: taking a document in, and switching language in the window.

The document is that of benchmarks.projects, with 10,000 segments unless a number is given. A switch is timed from the
key until the grid is painted, at the middle of the document. Times are the processor's, of this process alone.
"""

import statistics
import sys
import time

from PySide6.QtWidgets import QApplication

from benchmarks.driving import pause, window_and_library
from benchmarks.figures import Figure, show
from benchmarks.projects import real_pairs, write_document
from dragoman.operations.context import JobContext
from dragoman.operations.projects import NewProject, start_project
from dragoman.pipeline.job import Job


def milliseconds(action):
    started = time.process_time()
    action()
    return 1000 * (time.process_time() - started)


def measure(size=10_000):
    with window_and_library() as (window, library), JobContext() as context:
        path, projects = write_document(library.folder / "a.txt", real_pairs(), size), []

        def start(*targets):
            job, *more = (Job("en", tag) for tag in targets)
            projects.append(start_project(context, NewProject(str(len(projects)), job, [path], more_jobs=more))[0])

        def painted(action):
            action()
            QApplication.processEvents()
            window.workbench.grid.viewport().repaint()

        def median(action):
            taken = []
            for _ in range(5):
                pause(0.3)
                taken.append(milliseconds(lambda: painted(action)))
            return statistics.median(taken)

        start("de")  # this one loads the libraries
        yield Figure(f"Taking in {size:,} segments, for one language", milliseconds(lambda: start("de")), "ms")
        yield Figure("  for three", milliseconds(lambda: start("de", "fr", "it")), "ms")
        yield Figure("Opening a project with one language", median(lambda: window.open_project(projects[1].id)), "ms")
        window.open_project(projects[2].id).grid.go(size // 2)
        yield Figure("Switching language", median(window.keymap.actions["next_language"].trigger), "ms")


if __name__ == "__main__":
    show(measure(*map(int, sys.argv[1:])))
