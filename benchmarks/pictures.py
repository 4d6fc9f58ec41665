"""Take the guide's pictures, by doing the example job in the real window, off screen.

Run it with `python -m benchmarks.pictures`, once the tests have installed t5-small and the encoder. It works in a
temporary library, and finds everything by the words that a translator sees. The pictures are set in the system's
sans-serif font; the committed ones are in Noto Sans.
"""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import docx
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QWidget

from benchmarks.driving import pause
from dragoman.gui.application import open_window
from tests.learning.client import add_pairs
from tests.support import MODELS, ROOT

EXAMPLES, IMAGES = ROOT / "examples", ROOT / "docs/images"
PATIENCE = 90  # seconds
Widget = TypeVar("Widget", bound=QWidget)


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"The window never showed {what}.")
        pause(0.1)


def answer_file_dialogs(path: Path) -> None:
    """Have the system's file dialogs, which cannot be driven, return this path."""
    QFileDialog.getOpenFileName = QFileDialog.getSaveFileName = lambda *_, **__: (str(path), "")
    QFileDialog.getExistingDirectory = lambda *_, **__: str(path)


class Translator:
    """Works the window by keys and clicks."""

    def __init__(self, window: QWidget) -> None:
        self.window = window

    @property
    def front(self) -> QWidget:
        return QApplication.activeModalWidget() or self.window

    def visible(self, kind: type[Widget]) -> list[Widget]:
        return [widget for widget in self.front.findChildren(kind) if widget.isVisible()]

    def named(self, name: str) -> QWidget:
        """Return the visible widget that a screen reader calls by this name."""
        return next(widget for widget in self.visible(QWidget) if widget.accessibleName() == name)

    def wait_for(self, words: str) -> None:
        wait_until(lambda: any(words in label.text() for label in self.visible(QLabel)), words)

    def focused(self) -> QWidget:
        pause(0.05)
        if popup := QApplication.activePopupWidget():
            return popup.focusWidget() or popup
        self.front.activateWindow()
        wait_until(self.front.isActiveWindow, "itself")
        return self.front.focusWidget() or self.front

    def press(self, *keys: str) -> None:
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focused(), combination.key(), combination.keyboardModifiers())

    def type(self, text: str) -> None:
        widget = self.focused()
        for letter in text:
            QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter))

    def fill(self, name: str, text: str) -> None:
        self.focused()
        self.named(name).setFocus()
        self.press("Ctrl+A")
        self.type(text)

    def click(self, title: str) -> None:
        def found() -> list[QAbstractButton]:
            buttons = self.visible(QAbstractButton)
            return [button for button in buttons if button.isEnabled() and button.text().strip().startswith(title)]

        wait_until(found, title)
        QTest.mouseClick(found()[0], Qt.MouseButton.LeftButton, pos=QPoint(8, found()[0].height() // 2))
        pause(0.3)

    def command(self, words: str) -> None:
        self.press("Ctrl+Shift+P")
        self.type(words)
        self.press("Return")
        pause(0.5)

    def go_to(self, number: int) -> None:
        self.press("Ctrl+G")
        self.type(str(number))
        self.press("Return")

    def retype(self, number: int, target: str) -> None:
        self.go_to(number)
        self.press("Ctrl+A")
        self.type(target)

    def drop(self, *paths: Path) -> None:
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for event in (QDragEnterEvent(QPointF(300, 300), *rest), QDropEvent(QPointF(300, 300), *rest)):
            QApplication.sendEvent(self.window.windowHandle(), event)

    def photograph(self, name: str, part: QRect | None = None) -> None:
        """Save the front window, or a part of it, once it has stood still for two seconds."""

        def is_still() -> bool:
            before = self.front.grab().toImage()
            pause(2)
            return self.front.grab().toImage() == before

        wait_until(is_still, "a still picture")
        path = IMAGES / f"{name}.png"
        self.front.grab(part or self.front.rect()).save(str(path))


def open_example_window(folder: Path) -> Translator:
    screen = {"name": "screen", "x": 0, "y": 0, "width": 1600, "height": 1000, "logicalDpi": 96, "dpr": 1}
    (folder / "screen.json").write_text(json.dumps({"screens": [screen]}), encoding="utf-8")
    os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={folder / 'screen.json'}"
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"
    os.environ["DRAGOMAN_HOME"] = str(folder / "library")
    os.environ["DRAGOMAN_MODELS"] = str(MODELS)
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    application = QApplication([])
    application.setCursorFlashTime(0)
    window = open_window(application)
    window.resize(1240, 720)
    return Translator(window)


def start_and_quote(me: Translator, folder: Path) -> None:
    me.photograph("start", QRect(50, 44, 1140, 470))
    me.drop(folder / "manual.docx", folder / "memory.tmx", folder / "glossary.csv")
    wait_until(lambda: me.front is not me.window, "the new project")
    me.fill("Client", "Acme")
    me.photograph("new-project")
    me.click("Start translating")
    me.wait_for("drafted")
    me.press("Esc")
    me.click("Analysis")
    me.wait_for("weighted")
    me.fill("Price of a new word", "0.12 EUR")
    me.photograph("quote")
    me.click("Close")
    me.click("Resources")
    me.photograph("resources")
    me.click("Close")
    me.press("F5")
    me.photograph("pre-translate")
    me.click("Cancel")


def edit_and_check(me: Translator) -> None:
    me.press(*["Ctrl+Return"] * 4)
    me.retype(5, "Eine blaue Pumpe mit dem Einlass links und dem Auslass oben")
    me.press(*["Ctrl+Return"] * 9)
    me.retype(14, "Wenn das Kabel beschädigt ist, lassen Sie es von einem Elektriker ersetzen.")
    me.wait_for("error")
    me.photograph("editor")

    me.press("Ctrl+R")
    pause(4)
    me.photograph("preview")
    me.press("Ctrl+R")

    me.retype(49, "Der Betrieb ohne ")
    me.wait_for("Grey text")
    pause(3)
    cell = me.focused()
    me.photograph("grey-text", QRect(0, cell.mapTo(me.window, QPoint()).y() - 1, 880, cell.height() + 2))
    me.press("Ctrl+A")
    me.type("Der Betrieb ohne Wasser beschädigt die Dichtungen.")

    me.retype(52, "Warten Sie 10 Minuten, bevor Sie ihn wieder starten.")
    me.press("Ctrl+F7")
    me.wait_for("Findings in")
    me.photograph("check")
    me.press("Ctrl+Shift+X", "Esc")


def deliver(me: Translator, folder: Path) -> None:
    me.press("Ctrl+E")
    me.wait_for("unconfirmed")
    me.fill("Folder", "/Jobs/Acme")
    me.front.resize(900, 400)
    me.photograph("deliver")
    me.fill("Folder", str(folder))
    me.click("Deliver")
    me.wait_for("Saved manual.de.docx")


def take_back_review(me: Translator, folder: Path) -> None:
    answer_file_dialogs(folder)
    me.command("send for review")
    me.click("Word table")
    me.wait_for("review.docx")
    path = folder / "manual.de.review.docx"
    review = docx.Document(str(path))
    targets = [row.cells[2].paragraphs[0] for row in review.tables[0].rows]
    targets[43].text = "4 Bedienung"
    targets[51].text = "Der Motor hält an, wenn er zu heiß wird, und die rote Leuchte blinkt."
    targets[78].text = "Senden Sie Ihre Fragen an service@example.com und bewahren Sie den Kaufbeleg auf."
    review.add_comment(targets[43].runs, text="As in the last manual.", author="Reviewer")
    review.save(str(path))
    answer_file_dialogs(path)
    me.command("take back a review")
    me.wait_for("Click a change")
    me.front.resize(me.front.width(), 400)
    me.photograph("review")
    me.click("Accept")
    me.wait_for("Accepted 3 changes")


def build_resources(me: Translator, folder: Path) -> None:
    me.command("align past translations")
    me.fill("Original", str(folder / "manual.docx"))
    me.fill("Translation", str(folder / "manual.de.docx"))
    me.click("Align")
    me.wait_for("pairs")
    me.front.resize(1100, 460)
    me.click("Next doubtful")
    me.photograph("align")
    me.click("Close")

    me.command("extract terms")
    me.wait_for("accepted")
    me.press("F2", "Ctrl+A")
    me.type("Pumpe")
    me.press("Return", "Up")
    me.photograph("extract-terms")
    me.click("Add the accepted terms")
    me.wait_for("added to")
    me.click("Close")


def offer_learning(me: Translator, folder: Path) -> None:
    add_pairs(folder, name="Service manuals")  # the example's memory is too small to learn from
    me.command("learn from a memory")
    me.wait_for("has not yet learnt")
    me.photograph("learning")
    me.click("Cancel")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        me = open_example_window(folder)
        try:
            start_and_quote(me, folder)
            edit_and_check(me)
            deliver(me, folder)
            take_back_review(me, folder)
            build_resources(me, folder)
            offer_learning(me, folder)
        finally:
            while dialog := QApplication.activeModalWidget():
                dialog.hide()
            me.window.close()
            pause(1)


if __name__ == "__main__":
    main()
