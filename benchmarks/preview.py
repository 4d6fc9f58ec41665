"""The preview in the real window: opening, showing an edit, stalls, and confirming with it closed and open.

The two texts have 120,000 words, which is 300 pages of 400. The deck has 60 slides, and the workbook 4,300 rows.
They are those of benchmarks.formats, with pseudo-translated targets, and the cursor is in their middle. Times are by
the clock. Opening is from the key, with no background process running, until all that is in view is painted with its
formatting. An edit is from the key until it is painted. A stall is the longest gap in a 5 ms timer, from the opening
on, while ten letters a second are typed and the preview is scrolled and sent to distant segments. Confirming is timed
as in benchmarks.window, but with no memory or glossary. `python -m benchmarks.preview docx` takes one format.
"""

import gc
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from benchmarks import format_files
from benchmarks.driving import pause, until, window_and_library
from benchmarks.figures import Figure, show
from benchmarks.window import confirming, milliseconds
from dragoman.library import preferences
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import create_project

WORDS = {"docx": 120_000, "odt": 120_000, "pptx": 5_000, "xlsx": 120_000}


def open_drafted(window, library, kind):
    project = create_project(library, kind, Job("en", "de", EngineChoice.PSEUDO))
    (path := library.folder / f"a.{kind}").write_bytes(
        format_files.MAKERS[kind.upper()](format_files.paragraphs(WORDS[kind]))
    )
    add_file(library, project, path)
    pretranslate(library, project)
    window.close_project()
    window.background.close()
    bench = window.open_project(project.id)
    pause(3)
    return bench


def until_painted(panel):
    until(lambda: panel.view and panel.view.is_complete)
    panel.view.viewport().repaint()


def using(bench, kind):
    grid, panel, ticks = bench.grid, bench.panels.preview, []

    def opening():
        QTest.keyClick(grid.target, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
        until_painted(panel)

    def editing():
        QTest.keyClicks(grid.target, "a")
        until_painted(panel)

    count = len(grid.segments.all.ids)
    grid.go(count // 2)
    clock, typist = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer), QTimer(interval=100)
    clock.timeout.connect(lambda: ticks.append(time.perf_counter()))
    typist.timeout.connect(lambda: QTest.keyClicks(grid.target, "a" if len(ticks) % 5 else " "))
    clock.start()
    pause(0.3)
    yield Figure(f"{kind}, {count:,} segments: opening", milliseconds(opening), "ms", at_most=2000)
    rest = milliseconds(until, lambda: panel.view.preview.is_whole)
    yield Figure("  from then until the whole document can be scrolled through", rest, "ms")
    edits = []
    for _ in range(20):
        edits.append(milliseconds(editing))
        pause(0.15)
    yield Figure("  showing an edit, the longest of 20", max(edits), "ms", at_most=200)
    typist.start()
    for turn in range(10):
        grid.go(count * (turn * 7 % 10) // 10)
        pause(0.3)
        bar = panel.view.verticalScrollBar()
        bar.setValue(bar.maximum() * turn // 9)
        pause(0.2)
    yield Figure("  longest stall", 1000 * max(after - before for before, after in pairwise(ticks)), "ms", at_most=100)


def measure(kinds: Sequence[str] = tuple(WORDS)) -> Iterator[Figure]:
    gc.set_threshold(100_000)  # as the application's own start does
    with window_and_library() as (window, library):
        for preference in (preferences.LIVE_DRAFTS, preferences.COMPLETION, preferences.ALIGNED_WORDS):
            preference.set(False)
        preferences.EXAMPLES_BY_MEANING.set(False)
        for kind in kinds:
            bench = open_drafted(window, library, kind)
            yield from using(bench, kind)
            for state in ("open", "closed"):
                if kind == "docx":
                    _, slowest, _ = confirming(bench)
                    yield Figure(f"  confirming with it {state}, 95th percentile", slowest.value, "ms", at_most=50)
                if state == "open":
                    QTest.keyClick(bench.grid.target, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)


if __name__ == "__main__":
    show(measure(sys.argv[1:] or tuple(WORDS)))
