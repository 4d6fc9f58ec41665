"""A reviewer's marks on the current segment."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from dragoman.gui.badges import StateIcon
from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs.marking import ERROR_SEVERITIES, MarkDialog
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, past_time, tr, tr_name
from dragoman.gui.messages import guarded
from dragoman.gui.panels.docks import raise_panel
from dragoman.gui.widgets import button, column, row
from dragoman.operations.editor.highlights import Look, styled_line
from dragoman.projects.review import marking
from dragoman.projects.segments import Row
from dragoman.quality.mqm import CATEGORIES, Category, ErrorMark, MqmSeverity

_ICONS = {
    MqmSeverity.NEUTRAL: StateIcon(ERROR_SEVERITIES[MqmSeverity.NEUTRAL], "muted", "numeric-0-box-outline"),
    MqmSeverity.MINOR: StateIcon(ERROR_SEVERITIES[MqmSeverity.MINOR], "caution", "numeric-1-box-outline"),
    MqmSeverity.MAJOR: StateIcon(ERROR_SEVERITIES[MqmSeverity.MAJOR], "bad", "numeric-2-box-outline"),
    MqmSeverity.CRITICAL: StateIcon(ERROR_SEVERITIES[MqmSeverity.CRITICAL], "bad", "numeric-3-box"),
}


class MarksPanel(QWidget):
    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session, self._keymap = grid, grid.session, keymap
        keymap.handle(ActionScope.SEGMENT, mark_error=self.add)
        self.cards: CardList[ErrorMark] = CardList(tr("Marks"), lambda _: self._change(), gutter=16)
        self._buttons = button(tr("Change…"), self._change, "quiet"), button(tr("Remove"), self._remove, "quiet")
        foot = row(button(tr("Mark…"), self.add, "quiet"), None, *self._buttons, margin=(4, 0, 4, 0))
        self.setLayout(column(self.cards, foot, spacing=0))
        self.setFocusProxy(self.cards)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.cards, guarded(self, self._remove))
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)

    def show_segment(self, segment: Row | None) -> int:
        cards = [(self._card(mark, segment), mark) for mark in segment.marks] if segment else []
        self.cards.fill(cards, tr("To mark an error, select it and press {key}.", key=self._keymap.key("mark_error")))
        for each in self._buttons:
            each.setEnabled(bool(cards))
        return len(cards)

    def add(self) -> None:
        """Mark an error on the selection or, with none, on all of the side that the cursor is in."""
        grid = self._grid
        grid.session.check_not_busy()
        grid.session.begin_step()
        segment = grid.require_current()
        cell = grid.cell if segment.target.plain else grid.source
        in_source, selected = cell is grid.source, cell.selection.plain
        wording = selected.strip()
        start = cell.offset + selected.find(wording)

        def save(category: Category, severity: MqmSeverity, note: str) -> None:
            verdict = category, severity, note
            grid.session.do(marking.add_mark, segment.id, *verdict, in_source=in_source, wording=wording, start=start)

        likeliest = CATEGORIES["omission" if in_source else "mistranslation"]
        dialog = MarkDialog(grid, tr("Mark an error"), wording or cell.text.plain, save, likeliest)
        dialog.accepted.connect(lambda: raise_panel(self, focus=False))
        dialog.open()

    def _change(self) -> None:
        if not (mark := self.cards.value):
            return

        def save(category: Category, severity: MqmSeverity, note: str) -> None:
            self._session.do(marking.change_mark, mark.id, category, severity, note)

        title = tr("Change the mark")
        MarkDialog(self._grid, title, mark.wording, save, mark.category, mark.severity, mark.note).open()

    def _remove(self) -> None:
        if mark := self.cards.value:
            self._session.do(marking.remove_mark, mark.id)

    def _card(self, mark: ErrorMark, segment: Row) -> Card:
        job = self._session.project.job
        language = job.source_language if mark.in_source else job.target_language
        category, severity = tr_name(mark.category.name), _ICONS[mark.severity].name.lower()
        heading = tr("{category}, {severity}", category=category, severity=severity)
        lines = [styled_line(heading, Look.STRONG), styled_line(mark.wording, Look.MARKED, language)]
        if mark.note:
            lines.append(styled_line(mark.note))
        state = mark.is_changed_in(segment.target.plain) and tr("Edited since")
        caption = joined(state, mark.in_source and tr("In the source"), mark.author, past_time(mark.created))
        return Card(lines, caption, _ICONS[mark.severity])
