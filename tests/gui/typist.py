"""Types into a project's first segment until it is killed."""

import itertools
import sys

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dragoman.gui.application import open_window

application = QApplication([])
window = open_window(application)
target = window.open_project(int(sys.argv[1])).grid.target
counts = itertools.count(1)


def type_one():
    QTest.keyClicks(target, "a")
    print(next(counts), flush=True)


typing = QTimer(interval=100)
typing.timeout.connect(type_one)
typing.start()
application.exec()
