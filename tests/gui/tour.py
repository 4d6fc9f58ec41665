"""A tour of the whole window that looks for English. test_translation.py runs it in a pseudo-translated window.

The user's texts and names are in Cyrillic and Greek, so a word in plain Latin letters is one of ours.
With PICTURES set to a folder, it saves a picture of each stop there.
"""

import getpass
import os
import re
from pathlib import Path

import docx
from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QAction, QPainter, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QTabBar, QTabWidget, QWidget

from dragoman.gui.actions import ACTIONS
from dragoman.gui.language import tr
from dragoman.gui.widgets import label
from dragoman.quality.dictionary_downloads import list_downloads
from dragoman_models.catalogue import catalogue

NAMES = "Dragoman Trados memoQ OmegaT HTML XLIFF MB GB ru el"
KEYS = "Ctrl Shift Alt Enter Return Tab Esc Backspace Home End Del Ins"
TAG_LABEL = "bold"  # it is stored with the document's text
PATH = r"\S*[/\\]\S*|\.[a-z]+\b"
PROPERTIES = "text", "title", "windowTitle", "toolTip", "placeholderText", "accessibleName", "plainText", "suffix"
ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole

SOURCE = """<p>Откройте <b>клапан</b> на 40 секунд.</p><p>Закройте клапан.</p><p>Закройте клапан.</p>
<p>Откройте клапан на 15 секунд.</p><p>Насос работает.</p>"""
MEMORY = """<tmx version="1.4"><header srclang="ru"/><body><tu>
<tuv xml:lang="ru"><seg>Откройте клапан на 20 секунд.</seg></tuv>
<tuv xml:lang="el"><seg>Ανοίξτε τη βαλβίδα για 20 δευτερόλεπτα.</seg></tuv></tu></body></tmx>"""


class Tour:
    def __init__(self, me, monkeypatch):
        self.me, self.texts, self.place, self.dialogs = me, {}, "", set()
        draw = QPainter.drawText

        def draw_and_note(painter, *arguments):
            self.note(*arguments)
            return draw(painter, *arguments)

        monkeypatch.setattr(QPainter, "drawText", draw_and_note)

    def note(self, *texts):
        for text in texts:
            if isinstance(text, str):
                self.texts.setdefault(text, self.place)

    def look(self, place):
        """Note every text of the window in front, shown or hidden."""
        self.place = place
        QApplication.processEvents()
        top = QApplication.activePopupWidget() or self.me.dialog or self.me.window
        self.dialogs.add(top.windowTitle())
        picture = top.grab()
        if folder := os.environ.get("PICTURES"):
            picture.save(str(Path(folder, f"{place}.png")))
        for part in (top, *top.findChildren(QWidget), *top.findChildren(QAction)):
            self.note(*map(part.property, PROPERTIES))
            if isinstance(part, QTabBar):
                self.note(*map(part.tabText, range(part.count())))
            elif isinstance(part, QAbstractItemView | QComboBox) and part.model():
                self.note_cells(part.model())

    def note_cells(self, model):
        # A list's model keeps its count of columns private.
        for column in range(1 if isinstance(model, QAbstractListModel) else model.columnCount()):
            self.note(model.headerData(column, Qt.Orientation.Horizontal))
            for at in range(model.rowCount()):
                self.note(*(model.index(at, column).data(role) for role in ROLES))

    def take(self, action):
        """Take an action, and look at all that it opens."""
        self.me.window.keymap.actions[action].trigger()
        self.explore(action)

    def explore(self, place, behind=None):
        """Look at what is in front, and at what its buttons with an ellipsis open. Then close it."""
        if self.me.window.background.running:
            self.look(place)  # with its progress
        self.me.rest()
        self.look(place)
        if popup := QApplication.activePopupWidget():
            popup.close()
        if (dialog := self.me.dialog) is behind:
            return
        for tabs in dialog.findChildren(QTabWidget):
            for at in range(tabs.count()):
                tabs.setCurrentIndex(at)
                self.look(f"{place}-tab-{at}")
        for at, button in enumerate(dialog.findChildren(QAbstractButton) if behind is None else ()):
            if self.me.dialog is dialog and button.text().endswith("…"):
                button.click()
                self.explore(f"{place}-button-{at}", dialog)
        while self.me.dialog not in (behind, None):
            self.me.dialog.reject()

    def english(self):
        """Return a line for each text with a word in plain Latin letters, but for names and paths."""
        known = {*NAMES.split(), *KEYS.split(), TAG_LABEL, getpass.getuser()}
        models = [name for model in catalogue() for name in (model.id.rpartition("/")[2], model.licence)]
        names = {*models, *(dictionary.licence for dictionary in list_downloads())}
        passed_over = re.compile("|".join([*map(re.escape, sorted(names, key=len, reverse=True)), PATH]))
        found = []
        for text, place in self.texts.items():
            plain = QTextDocumentFragment.fromHtml(text).toPlainText() if text.startswith("<p") else text
            if words := set(re.findall(r"\b[A-Za-z]{2,}\b", passed_over.sub("", plain))) - known:
                found.append(f"{place}: {sorted(words)} in {plain!r}")
        return found


def test_no_english_is_shown(me, monkeypatch, tmp_path):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "модели"))
    tour = Tour(me, monkeypatch)
    tour.explore("start")
    files = {"клапан.html": SOURCE, "память.tmx": MEMORY, "термины.csv": "ru;el\nнасос;αντλία\n"}
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    me.drop(*(tmp_path / name for name in files))
    me.rest()
    me.dialog.source.choose("ru")
    me.dialog.target.choose("el")
    tour.look("new-project")
    me.press("Return")
    tour.look("importing")
    me.until(lambda: me.bench)
    me.until(lambda: me.panels.matches.cards)

    me.type("Ανοίξτε  τη βαλβίδα για 50 δευτερόλεπτα")
    me.press("Ctrl+Return")
    me.type("Κλείστε τη βαλβίδα.")
    me.select(me.grid.source, "клапан")
    me.select(me.grid.target, "βαλβίδα")
    tour.take("add_term")
    me.press("Ctrl+Return", "Ctrl+Home", "Ctrl+M")
    me.type("Проверить")
    me.press("Return", "Ctrl+Shift+M", "Return")
    tour.take("check_all")
    me.until(lambda: me.grid.current.findings)
    tour.look("editor")

    for action in ACTIONS.values():
        if (action.name.startswith("show_") or action.title.endswith("…")) and action.name != "show_doctor":
            me.grid.jump(me.grid.segments.all.ids[0])
            tour.take(action.name)
    for action in ("copy_source", "undo", "toggle_lock", "merge", "undo", "toggle_reading", "concordance"):
        tour.take(action)

    for action, name in (("show_memories", "память.tmx"), ("show_glossaries", "термины.csv")):
        me.window.keymap.actions[action].trigger()
        me.will_choose(tmp_path / name)
        manager = me.dialog
        me.click(tr("Import…"))
        tour.explore(f"{action}-import", manager)
        manager.reject()
    me.will_choose(tmp_path)
    me.window.keymap.actions["send_for_review"].trigger()
    me.click(tr("Word table"))
    me.rest()
    table = docx.Document(path := next(tmp_path.glob("*.review.docx")))
    table.tables[0].rows[2].cells[2].paragraphs[0].text = "Κλείστε 7 βαλβίδες."
    table.save(path)
    me.will_choose(path)
    tour.take("take_review")

    (broken := tmp_path / "сломан.docx").write_text("нет", "utf-8")
    me.bench.project.add([broken])
    tour.explore("error")
    assert me.window.banner.property("failure")
    tour.take("close_project")
    # The doctor's report is left out: it takes long, and is full of this machine's own names.
    me.window.keymap.actions["show_doctor"].trigger()
    tour.look("show_doctor")

    assert len(tour.dialogs) > 25
    assert tr("Deliver") in tour.dialogs
    english = "\n".join(tour.english())
    assert not english, english
    label("Left out").setParent(me.dialog)
    tour.look("proof")
    assert tour.english() == ["proof: ['Left', 'out'] in 'Left out'"]
