"""Choosing a document and its translation to align."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from dragoman.bitext.pairs import Bitext
from dragoman.gui.background import tasks
from dragoman.gui.bitext.view import AlignmentView
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.widgets import button, field, form, label, row, tick
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import readable_size
from dragoman_models.installing import companions


class NewAlignment(Dialog):
    saved = Signal(str)  # in the memory of that name

    def __init__(self, parent: QWidget, desk: Desk, memory: str = "") -> None:
        super().__init__(parent, "Align past translations", 720)
        self._desk, self._memory = desk, memory
        self.files = field("Original", hint="A document"), field("Translation", hint="In any format")
        self.languages = LanguageBox("Source language"), LanguageBox("Target language")
        lines = [(box.accessibleName(), row(box, button("Choose…", partial(self._choose, box)))) for box in self.files]
        languages = row(self.languages[0], label("→", "muted"), self.languages[1], label("or detected", "muted"), None)
        self.trusting = tick("Trust these languages, whatever the texts look like")
        downloads = [
            label(f"This needs a model of {readable_size(each.size)}, licence {each.licence}. It will be downloaded "
                  "once, and no text of yours is sent.", "muted", wrap=True)
            for each in companions()
        ]  # fmt: skip
        self._aligning = self.primary("Align", self._align, closes=False)
        self.lay_out(form(*lines, ("Languages", languages), ("", self.trusting)), *downloads, buttons=[self._aligning])
        self.files[0].setFocus()

    def _choose(self, box: QLineEdit) -> None:
        if path := files.choose_file(self, box.accessibleName()):
            box.setText(str(path))

    def _align(self) -> None:
        for box in self.files:
            if not box.text().strip():
                box.setFocus()
                raise DragomanError(f"Choose the {box.accessibleName().lower()}")
        source, target = (Path(box.text().strip().strip('"')).expanduser() for box in self.files)
        one, other = (box.tag if box.currentText().strip() else None for box in self.languages)
        options = {"source": source, "target": target, "source_language": one, "target_language": other}
        task = tasks.Call("dragoman.bitext.aligning:align_files", **options, trust_languages=self.trusting.isChecked())
        self._aligning.setEnabled(False)
        self._desk.jobs.ask(self, "Aligning", task, self._show, always=partial(self._aligning.setEnabled, True))

    def _show(self, bitext: Bitext) -> None:
        view = AlignmentView(self.parentWidget() or self, self._desk, bitext, self._memory)
        for notice in self.banner.lines:
            view.banner.say(notice)
        # Whoever opened this waits for the end of the whole task.
        view.saved.connect(self.saved)
        view.finished.connect(self.done)
        self.hide()
        view.open()
