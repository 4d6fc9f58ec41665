"""Starting Qt for the doctor, as a runner for a worker process."""

from PySide6.QtCore import qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from dragoman_messages.progress import Notify


class Probe:
    def __init__(self, notify: Notify) -> None:
        self._application = QApplication(["dragoman"])

    def describe(self) -> tuple[str, str, int]:
        """Return Qt's version, the window system, and the number of fonts."""
        return str(qVersion()), self._application.platformName(), len(QFontDatabase.families())
