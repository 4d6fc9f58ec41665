"""Driving the real window by keys and clicks."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from dragoman.gui.editor.model import GridColumn
from dragoman.library.database import Library
from dragoman.operations.editor.highlights import Highlight, Look
from tests.projects.jobs import Work

PATIENCE = 120_000


class Translator:
    def __init__(self, window, qtbot, folder, monkeypatch):
        self.window, self.qtbot, self.folder, self.monkeypatch = window, qtbot, folder, monkeypatch
        self.library = Library()  # apart from the window's, so it sees only what has been saved
        self.work = None
        self.will_choose("")
        window.resize(1366, 768)
        self.until(window.isActiveWindow)

    @property
    def bench(self):
        return self.window.workbench

    @property
    def grid(self):
        return self.bench.grid

    @property
    def panels(self):
        return self.bench.panels

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def shown(self):
        return str(self.grid.target.text)

    @property
    def message(self):
        return " ".join((self.dialog or self.window).banner.lines)

    def open(self, content, **options):
        self.work = Work.start(self.library, self.folder, content, **options)
        self.window.open_project(self.work.project.id)
        QApplication.processEvents()
        return self.work

    def leave(self):
        while self.dialog:
            self.dialog.done(0)  # as `reject` may ask about unsaved work, without end
        if self.bench:
            self.bench.session.unsaved.clear()
        self.window.leave()
        self.until(lambda: not self.window.isVisible())
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.library.close()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def rest(self):
        """Until the jobs have ended and the library has answered."""
        self.until(lambda: self.window.background.is_idle)

    def focused(self):
        QApplication.processEvents()
        if popup := QApplication.activePopupWidget():
            return popup.focusWidget() or popup
        top = self.dialog or self.window
        top.activateWindow()
        self.until(top.isActiveWindow)
        return top.focusWidget() or top

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focused(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        widget = self.focused()
        for letter in text:
            QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter))

    def command(self, words):
        self.press("Ctrl+Shift+P")
        self.type(words)
        self.press("Return")

    def click(self, title):
        def found():
            buttons = (self.dialog or self.window).findChildren(QAbstractButton)
            return [each for each in buttons if each.isVisible() and each.text().strip().startswith(title)]

        self.until(found)
        button = found()[0]
        assert button.isEnabled(), title
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))

    def click_row(self, at, column=GridColumn.TARGET, held=Qt.KeyboardModifier.NoModifier):
        place = self.grid.visualRect(self.grid.segments.index(at, column)).center()
        QTest.mouseClick(self.grid.viewport(), Qt.MouseButton.LeftButton, held, place)

    def select(self, cell, words):
        start = cell.text.plain.index(words)
        cell.select(Highlight(start, start + len(words), Look.FOUND))
        cell.setFocus()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for event in (QDragEnterEvent(QPointF(300, 300), *rest), QDropEvent(QPointF(300, 300), *rest)):
            QApplication.sendEvent(self.window.windowHandle(), event)

    def will_choose(self, path):
        """The system's file dialogs are the only ones that are not driven."""
        for name, answer in {
            "getOpenFileName": (str(path), ""),
            "getSaveFileName": (str(path), ""),
            "getOpenFileNames": ([str(path)] if path else [], ""),
            "getExistingDirectory": str(path),
        }.items():
            self.monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer, **__: answer)
