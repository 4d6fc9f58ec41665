"""A real window on an empty library, for the benchmarks that drive one."""

import os
import sys
import tempfile
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.client_job import client_files
from dragoman.gui.application import open_window
from dragoman.library.database import Library
from dragoman.projects.intake.adding import add_file
from dragoman.projects.intake.attaching import attach_glossary_file, attach_memory_file
from dragoman.projects.project import create_project
from tests.support import CACHE, MODELS


def until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


@contextmanager
def window_and_library():
    """On the display if there is one, and otherwise off screen, at 1366x768."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        # It warns of all that it cannot do, at every dialog.
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "default.warning=false"}
    with tempfile.TemporaryDirectory(dir=CACHE) as home:
        os.environ |= {"DRAGOMAN_HOME": home, "DRAGOMAN_MODELS": str(MODELS)}
        window = open_window(QApplication.instance() or QApplication([]))
        window.resize(1366, 768)
        try:
            with Library() as library:
                yield window, library
        finally:
            window.leave()
            pause(0.2)


def client_project(library, size, job):
    files, project = client_files(size), create_project(library, size.name, job, client="Acme")
    add_file(library, project, files / "manual.docx")
    attach_memory_file(library, project, files / "memory.tmx")
    attach_glossary_file(library, project, files / "terms.csv")
    return project
