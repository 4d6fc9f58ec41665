"""The field for a new project's target language, and for further ones if the translator asks for them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.language import tr
from dragoman.gui.widgets import column, page, row, tool


class TargetLanguages(QWidget):
    changed = Signal()

    def __init__(self, first: LanguageBox) -> None:
        super().__init__()
        self.boxes = [first]
        self._allowed: Sequence[str] = ()
        self.adding = tool("plus", tr("Add a target language"), self.add)
        self._rows = column(row(first, self.adding, spacing=2, stretch=[1]), spacing=6)
        self.setLayout(self._rows)
        first.currentTextChanged.connect(self.changed)

    @property
    def known(self) -> list[str]:
        """The tags of the fields that name a language so far."""
        return list(dict.fromkeys(filter(None, (box.known for box in self.boxes))))

    @property
    def tags(self) -> list[str]:
        """The languages' tags. Reading them fails if the first field is empty, or a text names no language."""
        return list(dict.fromkeys(filter(None, [self.boxes[0].tag, *(box.optional_tag for box in self.boxes[1:])])))

    def allow_only(self, tags: Sequence[str]) -> None:
        """Let further fields offer only these, which are all that a package has."""
        self._allowed = tags

    def add(self) -> None:
        box = LanguageBox(tr("Another language"))
        if rest := [tag for tag in self._allowed if tag not in self.known]:
            box.allow_only(self._allowed)
            box.choose(rest[0])
        dropping = tool("close", tr("Take this language out"), partial(self._drop, box))
        self._rows.addWidget(page(row(box, dropping, spacing=2, stretch=[1])))
        # The button that adds comes after the last field, so that Tab and Space ask for one more.
        self.setTabOrder(self.boxes[-1], box)
        self.setTabOrder(box, self.adding)
        self.setTabOrder(self.adding, dropping)
        self.boxes.append(box)
        box.currentTextChanged.connect(self.changed)
        box.setFocus()
        self.changed.emit()

    def _drop(self, box: LanguageBox) -> None:
        self.boxes.remove(box)
        self.adding.setFocus()
        if line := box.parentWidget():
            line.deleteLater()
        self.changed.emit()
