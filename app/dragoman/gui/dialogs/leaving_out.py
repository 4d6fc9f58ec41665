"""Choosing what a new project leaves out, from what its files have."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from dragoman.formats.leaving_out import Omission
from dragoman.formats.table import FORMATS
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.language import capitalised, joined, tr, worded
from dragoman.gui.widgets import button, label, row, shrinkable
from dragoman.operations.places import OmissionChoice, omission_choices

_FORMATS = ("DOCX", "PPTX", "XLSX", "ODT", "ODS", "ODP", "IDML", "EPUB", "HTML", "Markdown")
_SUFFIXES = {extension for each in FORMATS if each.name in _FORMATS for extension in each.extensions}


class LeaveOutField(QWidget):
    """A button, and what has been chosen with it."""

    def __init__(self, background: Background, paths: Sequence[Path]) -> None:
        super().__init__()
        self.setAccessibleName(tr("Leave out"))
        self._background, self._paths = background, paths
        self._chosen: list[Omission] = []
        self._is_own = False  # the user has chosen, which outranks a client's template
        self._summary = shrinkable(label(tr("Nothing"), "muted"))
        self.setLayout(row(button(tr("Choose…"), self._choose), self._summary, stretch=[0, 1]))

    @property
    def is_of_use(self) -> bool:
        """Whether the files are of kinds that can have anything to leave out."""
        return any(path.is_dir() or path.suffix.lower() in _SUFFIXES for path in self._paths)

    @property
    def value(self) -> tuple[str, ...]:
        """The choices, as a job holds them."""
        return tuple(map(str, self._chosen))

    def suggest(self, written: Sequence[str]) -> None:
        """Take what a client's template leaves out, unless the user has chosen."""
        if not self._is_own:
            self._take(list(map(Omission.parse, written)))

    def _take(self, chosen: list[Omission]) -> None:
        self._chosen = chosen
        self._summary.setText(capitalised(", ".join(worded(it.description) for it in chosen)) or tr("Nothing"))

    def _choose(self) -> None:
        dialog = Dialog(self, tr("Leave out"), 680, 460)
        listed = QListWidget()
        listed.setAccessibleName(tr("Leave out"))
        listed.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        advice = tr("What you tick is not counted or drafted, and is delivered as it came. Space ticks a line.")
        note = label(advice, "muted", wrap=True)
        items: list[tuple[QListWidgetItem, Omission]] = []

        def fill(choices: list[OmissionChoice]) -> None:
            offered = {each.omission for each in choices}
            lacking = [OmissionChoice(each, 0, "") for each in self._chosen if each not in offered]
            for omission, words, sample in (*choices, *lacking):
                counted = tr("{count:# word|# words}", count=words) if words else ""
                item = QListWidgetItem(joined(capitalised(worded(omission.description)), counted, sample[:60]), listed)
                item.setCheckState(Qt.CheckState.Checked if omission in self._chosen else Qt.CheckState.Unchecked)
                items.append((item, omission))
            if items:
                listed.setCurrentItem(items[0][0])
            else:
                note.setText(tr("These files have no notes, comments, alt text, hidden slides, styles or columns."))

        def keep() -> None:
            if items:
                self._is_own = True
                self._take([omission for item, omission in items if item.checkState() is Qt.CheckState.Checked])

        dialog.lay_out(note, listed, buttons=[dialog.primary(tr("Leave these out"), keep)])
        listed.setFocus()
        dialog.open()
        reading = self._background.job(dialog, tr("Reading"), omission_choices, self._paths).then(fill)
        dialog.finished.connect(lambda: reading.stop())
