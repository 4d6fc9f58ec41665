"""What an open project holds in memory, with all its processes, and what it costs while nobody is at the keys.

The job is client_job.py's of the usual size, with t5-base and every aid turned on. The translator types in a few
segments, and then goes on typing during a pre-translation. Memory is the highest sum of the proportional set sizes,
in which a page that several processes share counts once; where the system has no such figure, it is the sum of the
resident sizes. The idle minutes are skipped, by making their timers run out.
`python -m benchmarks.footprint processes` lists the processes.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import psutil
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

from benchmarks.client_job import USUAL
from benchmarks.driving import client_project, pause, until, window_and_library
from benchmarks.figures import Figure, show
from dragoman.gui.background.work import MILLISECONDS_KEPT_IDLE
from dragoman.library import preferences
from dragoman.pipeline.job import Job
from tests.support import T5_BASE


def processes():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def megabytes():
    sizes = {}
    for process in processes():
        with suppress(psutil.Error):
            held = process.memory_full_info()
            sizes[f"{process.ppid()} > {process.pid}"] = getattr(held, "pss", held.rss) / 1e6
    return sizes


def typing(bench, segments):
    for _ in range(segments):
        bench.grid.target.selectAll()
        for letter in "Die Stadt wurde ":
            QTest.keyClicks(bench.grid.target, letter)
            pause(0.15)
        pause(2.5)
        yield megabytes()
        bench.editor.confirm()
        pause(1)


def peak(name, weighings, listed):
    sizes = max(weighings, key=lambda sizes: sum(sizes.values()))
    yield Figure(f"Memory {name}, in {len(sizes)} processes", sum(sizes.values()), "MB")
    yield from (Figure(f"  {process}", size, "MB") for process, size in sizes.items() if listed)


def idle_share():
    def worked():
        return sum(sum(process.cpu_times()[:2]) for process in processes())

    began, before = time.monotonic(), worked()
    pause(10)
    return 100 * (worked() - before) / (time.monotonic() - began)


def measure(listed: bool = False) -> Iterator[Figure]:
    with window_and_library() as (window, library):
        bench = window.open_project(client_project(library, USUAL, Job("en", "de", models=(T5_BASE,))).id)
        yield from peak("while typing", typing(bench, 5), listed)
        bench.project.start_drafting([])
        yield from peak("while typing during a pre-translation", typing(bench, 5), listed)
        window.stop_jobs()
        until(lambda: not window.background.running)
        # The memory would take minutes to index.
        preferences.EXAMPLES_BY_MEANING.set(False)
        bench.examples.restart()
        pause(8)
        yield Figure("Processor time of an idle window and its helpers, of one core", idle_share(), "%", at_most=1)
        for timer in chain(window.findChildren(QTimer), *(each.findChildren(QTimer) for each in bench.services.all)):
            if timer.interval() == MILLISECONDS_KEPT_IDLE and timer.isActive():
                timer.start(0)
        pause(2)
        yield from peak("after five idle minutes", [megabytes()], listed)


if __name__ == "__main__":
    show(measure(*map(bool, sys.argv[1:])))
