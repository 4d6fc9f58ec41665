"""A reviewer's marks on the current segment."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from dragoman.gui.badges import Sign
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import Look, whole
from dragoman.gui.widgets import button, column, row
from dragoman.gui.wording import joined, when
from dragoman.projects.review import marking
from dragoman.projects.segments import Row
from dragoman.quality.mqm import CATEGORIES, Category, ErrorMark, Gravity

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_SIGNS = {
    Gravity.NEUTRAL: Sign("Neutral", "muted", "numeric-0-box-outline"),
    Gravity.MINOR: Sign("Minor", "caution", "numeric-1-box-outline"),
    Gravity.MAJOR: Sign("Major", "bad", "numeric-2-box-outline"),
    Gravity.CRITICAL: Sign("Critical", "bad", "numeric-3-box"),
}


class MarksPanel(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench = bench
        self.cards: Cards[ErrorMark] = Cards("Marks", lambda _: self._change(), gutter=16)
        self._buttons = button("Change…", self._change, "quiet"), button("Remove", self._remove, "quiet")
        foot = row(button("Mark…", self.add, "quiet"), None, *self._buttons)
        foot.setContentsMargins(4, 0, 4, 0)
        self.setLayout(column(self.cards, foot, spacing=0))
        self.setFocusProxy(self.cards)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.cards, bench.guarded(self._remove))
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)

    def show_row(self, segment: Row | None) -> None:
        cards = [(self._card(mark, segment), mark) for mark in segment.marks] if segment else []
        self.cards.fill(cards, f"To mark an error, select it and press {self._bench.desk.keymap.key('mark_error')}.")
        for each in self._buttons:
            each.setEnabled(bool(cards))

    def add(self) -> None:
        """On the selection or, with none, on all of the side that the cursor is in."""
        from dragoman.gui.dialogs.marking import MarkDialog

        bench, grid = self._bench, self._bench.grid
        bench.check_free()
        bench.session.begin_step()
        segment = bench.current()
        cell = grid.cell if segment.target.plain else grid.source
        in_source, selected = cell is grid.source, cell.selection.plain
        wording = selected.strip()
        start = cell.offset + selected.find(wording)

        def save(category: Category, severity: Gravity, note: str) -> None:
            verdict = category, severity, note
            bench.session.do(marking.add_mark, segment.id, *verdict, in_source=in_source, wording=wording, start=start)

        likeliest = CATEGORIES["omission" if in_source else "mistranslation"]
        dialog = MarkDialog(bench, "Mark an error", wording or cell.text.plain, save, likeliest)
        dialog.accepted.connect(lambda: bench.panels.show_marks(focus=False))
        dialog.open()

    def _change(self) -> None:
        from dragoman.gui.dialogs.marking import MarkDialog

        if not (mark := self.cards.value):
            return

        def save(category: Category, severity: Gravity, note: str) -> None:
            self._bench.session.do(marking.change_mark, mark.id, category, severity, note)

        MarkDialog(self._bench, "Change the mark", mark.wording, save, mark.category, mark.severity, mark.note).open()

    def _remove(self) -> None:
        if mark := self.cards.value:
            self._bench.session.do(marking.remove_mark, mark.id)

    def _card(self, mark: ErrorMark, segment: Row) -> Card:
        job = self._bench.session.project.job
        language = job.source_language if mark.in_source else job.target_language
        lines = [
            whole(f"{mark.category.name}, {mark.severity}", Look.STRONG),
            whole(mark.wording, Look.MARKED, language),
        ]
        state = mark.is_changed_in(segment.target.plain) and "Edited since"
        caption = joined(state, mark.in_source and "In the source", mark.author, when(mark.created))
        return Card(lines + [whole(mark.note)] * bool(mark.note), caption, _SIGNS[mark.severity])
