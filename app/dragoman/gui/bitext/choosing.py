"""Choosing a document and its translation to align."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from dragoman.bitext.pairs import Bitext
from dragoman.gui.background.work import Background
from dragoman.gui.bitext.view import AlignmentDialog
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError
from dragoman.gui.dialogs.choices import download_notice, language_boxes
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import tr
from dragoman.gui.widgets import button, check_box, field, form, label, row
from dragoman.operations.aligning import align_documents
from dragoman.operations.models import missing_companions


class NewAlignmentDialog(Dialog):
    saved = Signal(str)  # in the memory of that name

    def __init__(self, parent: QWidget, background: Background, keymap: Keymap, memory: str = "") -> None:
        super().__init__(parent, tr("Align past translations"), 720)
        self._background, self._keymap, self._memory = background, keymap, memory
        self.files = field(tr("Original"), hint=tr("A document")), field(tr("Translation"), hint=tr("In any format"))
        self.source, self.target = language_boxes()
        fields = form()
        for box in self.files:
            fields.addRow(box.accessibleName(), row(box, button(tr("Choose…"), partial(self._choose, box))))
        note = label(tr("or detected"), "muted")
        fields.addRow(tr("Languages"), row(self.source, label("→", "muted"), self.target, note, None))
        self.trusting = check_box(tr("Trust these languages, whatever the texts look like"))
        fields.addRow("", self.trusting)
        downloads = [label(download_notice(model), "muted", wrap=True) for model in missing_companions()]
        self._aligning = self.primary(tr("Align"), self._align, closes=False)
        self.lay_out(fields, *downloads, buttons=[self._aligning])
        self.files[0].setFocus()

    def _choose(self, box: QLineEdit) -> None:
        if path := files.choose_file(self, box.accessibleName()):
            box.setText(str(path))

    def _align(self) -> None:
        for box, request in zip(self.files, (tr("Choose the original"), tr("Choose the translation")), strict=True):
            if not box.text().strip():
                box.setFocus()
                raise InputError(request)
        source, target = (Path(box.text().strip().strip('"')).expanduser() for box in self.files)
        languages = self.source.optional_tag, self.target.optional_tag
        align = partial(align_documents, trust_languages=self.trusting.isChecked())
        self._aligning.setEnabled(False)
        job = self._background.job(self, tr("Aligning"), align, source, target, *languages)
        job.then(self._show).always(partial(self._aligning.setEnabled, True)).tied_to(self)

    def _show(self, bitext: Bitext) -> None:
        view = AlignmentDialog(self.parentWidget() or self, self._background, self._keymap, bitext, self._memory)
        for notice in self.banner.lines:
            view.banner.say(notice)
        # Whoever opened this waits for the end of the whole task.
        view.saved.connect(self.saved)
        view.finished.connect(self.done)
        self.hide()
        view.open()
