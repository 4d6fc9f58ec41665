"""The window: launch, 50,000 segments, confirming against a million-segment memory, and stalls during long work.

It runs on the display if there is one, and otherwise off screen, at 1366x768. All times are by the clock.

Launch is from starting the process until the recent projects are painted, against a bare QMainWindow's first paint;
the two take turns, and medians are compared. Opening, scrolling and filtering end when the grid has been painted. The
documents are those of benchmarks.projects, with targets. The memory is that of benchmarks.memory, imported through the
window; confirming is timed from the key until the next segment's matches and terms are painted. A stall is the longest
gap in a 5 ms timer while ten letters a second are typed. `python -m benchmarks.window 100000` takes a smaller memory.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.driving import pause, until, window_and_library
from benchmarks.figures import Figure, show
from benchmarks.memory import grown_tmx, queries
from benchmarks.projects import real_pairs, write_document
from dragoman.gui.editor.filter_bar import UNCONFIRMED
from dragoman.pipeline.job import EngineChoice, Job, Preset
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.intake.adding import add_file
from dragoman.projects.intake.attaching import attach_glossary_file
from dragoman.projects.project import create_project
from tests.support import T5_SMALL

_EMPTY = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event):
        os._exit(0)
application, window = QApplication([]), Window()
window.resize(1366, 768)
window.show()
application.exec()
"""
_OURS = """
import os
from dragoman.cli.main import main
from dragoman.gui import start
start._ProjectPainter.paint = lambda *_: os._exit(0)
main()
"""


def milliseconds(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - started)


def launch():
    def run(program):
        # With a timeout, Python would look for the end only every 50 ms.
        return milliseconds(lambda: subprocess.run([sys.executable, "-c", program], check=True))

    empty, ours = map(statistics.median, zip(*((run(_EMPTY), run(_OURS)) for _ in range(9)), strict=True))
    yield Figure("Launch, until the recent projects show", ours, "ms")
    yield Figure("  against an empty PySide6 window", ours / empty, "times", at_most=3)


def drafted_project(library, pairs, size):
    project = create_project(library, f"{size} segments", Job("en", "de", EngineChoice.PSEUDO))
    add_file(library, project, write_document(library.folder / "a.txt", pairs, size))
    pretranslate(library, project)
    return project


def browsing(window, project):
    def opening():
        bench = window.open_project(project.id)
        QApplication.processEvents()
        bench.grid.viewport().repaint()

    def scrolling(value):
        grid.verticalScrollBar().setValue(value)
        grid.viewport().repaint()

    def filtering(text):
        bar.search.setText(text)
        bar.kind.choose(None if text else UNCONFIRMED)
        bar.apply()
        until(lambda: grid.segments.filter == bar.wanted)
        grid.viewport().repaint()

    openings = []
    for _ in range(5):
        window.close_project()
        pause(0.3)
        openings.append(milliseconds(opening))
    pause(3)
    grid, bar = window.workbench.grid, window.workbench.filter_bar
    whole = grid.verticalScrollBar().maximum()
    times = {"open": openings, "scroll to anywhere": [milliseconds(scrolling, whole * at // 21) for at in range(20)]}
    for name, texts in {"by text": ("the", "shall apply", "ţĥé", "member", "patient"), "by status": [""] * 5}.items():
        for text in texts:
            bar.clear()
            pause(0.5)
            times.setdefault(f"filter {name}", []).append(milliseconds(filtering, text))
    return {name: statistics.median(taken) for name, taken in times.items()}


def longest_stall(window, start):
    ticks = []
    clock, typist = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer), QTimer(interval=100)
    clock.timeout.connect(lambda: ticks.append(time.perf_counter()))
    typist.timeout.connect(lambda: QTest.keyClicks(window.workbench.grid.target, "a" if len(ticks) % 5 else " "))
    for timer in (clock, typist):
        timer.start()
    pause(0.05)
    start()
    until(lambda: not window.background.running)
    pause(1)
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def confirming(bench):
    def confirm():
        QTest.keyClick(bench.grid.target, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
        until(lambda: bench.services.lookups.is_idle)
        QApplication.processEvents()

    bench.grid.go(1)
    until(lambda: bench.services.lookups.is_idle)
    waits, with_matches = [], 0
    for turn in range(100):
        bench.grid.target.selectAll()
        QTest.keyClicks(bench.grid.target, f"Der Satz {turn}")
        pause(0.3)
        waits.append(milliseconds(confirm))
        with_matches += any(each.source for each in bench.panels.matches.values)
        pause(0.1)
    yield Figure("Confirm, until the next segment's matches and terms show, median", statistics.median(waits), "ms")
    yield Figure("  95th percentile", statistics.quantiles(waits, n=20)[-1], "ms", at_most=50)
    yield Figure("  segments with a match", with_matches, "%")


def large_documents(window, library, pairs):
    small, large = (drafted_project(library, pairs, count) for count in (500, 50_000))
    yield from launch()
    before = browsing(window, small)
    for name, taken in browsing(window, large).items():
        yield Figure(f"500 segments: {name}", before[name], "ms")
        yield Figure(f"50,000 segments: {name}", taken, "ms", at_most=round(max(100, 2 * before[name])))


def long_work(window, library, pairs, size):
    project = create_project(library, "job", Job("en", "de", preset=Preset.FAST, models=(T5_SMALL,)))
    (document := library.folder / "job.txt").write_text("\n\n".join(queries()), encoding="utf-8")
    add_file(library, project, document)
    words = sorted({word for query in queries() for word in query.split() if word.isalpha() and len(word) > 7})
    (terms := library.folder / "terms.tsv").write_text("en\tde\n" + "".join(f"{a}\t{a}e\n" for a in words), "utf-8")
    bench = window.open_project(project.id)
    pause(3)
    for name, start in {
        "pre-translation with t5-small": lambda: bench.project.start_drafting([]),
        f"the import of {size:,} units": lambda: bench.project.take_files([grown_tmx(size)]),
    }.items():
        yield Figure(f"Longest stall during {name}", longest_stall(window, start), "ms", at_most=100)
    attach_glossary_file(library, project, terms)
    pause(3)
    yield from confirming(bench)

    large_document = write_document(library.folder / "b.txt", pairs, 50_000)
    job = replace(project.job, engine=EngineChoice.PSEUDO)
    for name, start in {
        "the import of 50,000 segments": lambda: bench.project.add([large_document]),
        "filling them with pseudo-text": lambda: bench.project.start_drafting([], job=job),
    }.items():
        yield Figure(f"Longest stall during {name}", longest_stall(window, start), "ms", at_most=100)


def measure(size: int = 1_000_000) -> Iterator[Figure]:
    grown_tmx(size)
    with window_and_library() as (window, library):
        pairs = real_pairs()
        yield from large_documents(window, library, pairs)
        yield from long_work(window, library, pairs, size)


if __name__ == "__main__":
    show(measure(*map(int, sys.argv[1:])))
