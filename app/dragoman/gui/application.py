"""Starting the window."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from dragoman.gui.messages import FAILURES, banner_of, tell_failure
from dragoman.gui.theme import IMAGES, theme
from dragoman.gui.window import Window
from dragoman.installation.display import has_display, starting_advice
from dragoman_messages.errors import DragomanError, is_out_of_memory


class Application(QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        # macOS hands a double-clicked file over in this way, and not as an argument.
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def run_window(paths: Sequence[Path]) -> int:
    if not has_display():
        raise DragomanError("There is no display to open the window on. See dragoman --help for the commands.")
    qInstallMessageHandler(_explain_failure_to_start)
    application = Application(["dragoman"])
    qInstallMessageHandler(None)
    window = open_window(application)
    application.file_opened.connect(lambda path: window.take_files([path]))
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
    application.setDesktopFileName("dragoman")  # by which Wayland finds the icon
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(IMAGES / "dragoman.svg")))
    application.styleHints().colorSchemeChanged.connect(theme.apply)
    theme.apply()
    window = Window()
    window.show()
    return window


def _explain_failure_to_start(kind: QtMsgType, context: object, message: str) -> None:
    """Qt would dump core, after blaming a library that is seldom the missing one."""
    if kind is QtMsgType.QtFatalMsg:
        print(f"The window cannot be opened. {starting_advice()}", file=sys.stderr, flush=True)
        os._exit(1)


def _apologise(window: Window, error: BaseException, trace: TracebackType | None) -> None:
    active = QApplication.activeModalWidget() or window
    if isinstance(error, FAILURES) or is_out_of_memory(error):
        tell_failure(active, error)
        return
    # Only the places are printed, as an exception's own text may quote the document.
    print(*traceback.format_tb(trace), type(error).__name__, sep="", file=sys.stderr)
    cause = f"That did not work, through a fault in Dragoman ({type(error).__name__}). Your work is saved."
    banner_of(active).say(f"{cause} If it happens again, close the project and open it again.", failure=True)
