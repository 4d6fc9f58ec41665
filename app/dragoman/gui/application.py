"""Starting the window."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from dragoman.gui.messages import FAILURES, banner_of, tell_failure
from dragoman.gui.theme import IMAGES, theme
from dragoman.gui.window import Window
from dragoman_models.errors import DragomanError


def run_window(paths: Sequence[Path]) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(os.environ):
        raise DragomanError("There is no display to open the window on. See dragoman --help for the commands.")
    application = QApplication(["dragoman"])
    window = open_window(application)
    sys.excepthook = lambda kind, error, trace: _apologise(window, error, trace)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: window.leave())
    # Python hears a signal only when it next runs.
    waking = QTimer(window, interval=500)
    waking.timeout.connect(lambda: None)
    waking.start()
    if paths:
        window.start.listed.connect(lambda: window.take_files(paths), window.ONCE)
    return application.exec()


def open_window(application: QApplication) -> Window:
    # Threads that wait on the library or on a pipe give the interpreter back to the window this much sooner.
    sys.setswitchinterval(0.001)
    application.setApplicationName("Dragoman")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(IMAGES / "dragoman.svg")))
    application.styleHints().colorSchemeChanged.connect(theme.apply)
    theme.apply()
    window = Window()
    window.show()
    return window


def _apologise(window: Window, error: BaseException, trace: TracebackType | None) -> None:
    active = QApplication.activeModalWidget() or window
    if isinstance(error, FAILURES):
        tell_failure(active, error)
        return
    # Only the places are printed, as an exception's own text may quote the document.
    print(*traceback.format_tb(trace), type(error).__name__, sep="", file=sys.stderr)
    cause = f"That did not work, through a fault in Dragoman ({type(error).__name__}). Your work is saved."
    banner_of(active).say(f"{cause} If it happens again, close the project and open it again.", failure=True)
