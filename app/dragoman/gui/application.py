"""Starting the window."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from dragoman.gui.language import tr, translate_qt
from dragoman.gui.messages import FAILURES, banner_of, tell_failure
from dragoman.gui.theme import IMAGES, theme
from dragoman.gui.window import Window
from dragoman.installation.display import has_display, starting_advice
from dragoman_messages.errors import DragomanError, is_out_of_memory
from dragoman_messages.message import Front, word


class Application(QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        # macOS hands a double-clicked file over in this way, and not as an argument.
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def run_window(paths: Sequence[Path]) -> int:
    if not has_display():
        raise DragomanError("editor.no-display")
    qInstallMessageHandler(_explain_failure_to_start)
    application = Application(["dragoman"])
    qInstallMessageHandler(None)
    window = open_window(application)
    application.file_opened.connect(lambda path: window.take_files([path]))
    sys.excepthook = lambda kind, error, trace: _report_fault(window, error, trace)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: window.leave())
    # Python hears a signal only when it next runs.
    waking = QTimer(window, interval=500)
    waking.timeout.connect(lambda: None)
    waking.start()
    if paths:
        window.start.listed.connect(lambda: window.take_files(paths), Qt.ConnectionType.SingleShotConnection)
    return application.exec()


def open_window(application: QApplication) -> Window:
    # Threads that wait on the library or on a pipe give the interpreter back to the window this much sooner.
    sys.setswitchinterval(0.001)
    application.setApplicationName("Dragoman")
    application.setDesktopFileName("dragoman")  # by which Wayland finds the icon
    translate_qt(application)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(IMAGES / "dragoman.svg")))
    application.styleHints().colorSchemeChanged.connect(theme.apply)
    theme.apply()
    window = Window()
    window.show()
    return window


def _explain_failure_to_start(kind: QtMsgType, context: object, message: str) -> None:
    """Say why Qt cannot start. Left alone it would dump core, and blame a library that is seldom the missing one."""
    if kind is QtMsgType.QtFatalMsg:
        print(tr("The window cannot be opened."), word(starting_advice(), Front.TERMINAL), file=sys.stderr, flush=True)
        os._exit(1)


def _report_fault(window: Window, error: BaseException, trace: TracebackType | None) -> None:
    active = QApplication.activeModalWidget() or window
    if isinstance(error, FAILURES) or is_out_of_memory(error):
        tell_failure(active, error)
        return
    # Only the places are printed, as an exception's own text may quote the document.
    print(*traceback.format_tb(trace), type(error).__name__, sep="", file=sys.stderr)
    message = tr(
        "That did not work, through a fault in Dragoman ({kind}). Your work is saved. "
        "If it happens again, close the project and open it again.",
        kind=type(error).__name__,
    )
    banner_of(active).say(message, failure=True)
