"""The current segment's insertions and deletions, and deciding on those that came with the file."""

from functools import partial

from PySide6.QtWidgets import QWidget

from dragoman.gui.badges import StateIcon
from dragoman.gui.cards import Card, CardList
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.revising import Revising
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, past_time, tr
from dragoman.gui.panels.docks import hide_panel, raise_panel
from dragoman.gui.widgets import button, column, row
from dragoman.operations.editor.highlights import Line, Look, styled_line
from dragoman.operations.editor.tracked_lines import tracked_line
from dragoman.projects.review.decisions import decide
from dragoman.projects.segments import Row
from dragoman.text.tracking import TrackedChange, changes_in

_INSERTED = StateIcon(tr("Inserted"), "good", "plus-box-outline")
_DELETED = StateIcon(tr("Deleted"), "bad", "minus-box-outline")


class ChangesPanel(QWidget):
    def __init__(self, grid: Grid, revising: Revising, keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session, self._revising, self._keymap = grid, grid.session, revising, keymap
        self._is_wanted: bool | None = None
        self.cards: CardList[TrackedChange | None] = CardList(tr("Changes"), gutter=16)
        accept, reject = partial(self._decide, accept=True), partial(self._decide, accept=False)
        keymap.handle(ActionScope.SEGMENT, accept_change=accept, reject_change=reject, next_change=self._next)
        self._buttons = button(tr("Accept"), accept, "quiet"), button(tr("Reject"), reject, "quiet")
        self.setLayout(column(self.cards, row(*self._buttons, None, margin=(4, 0, 4, 0)), spacing=0))
        self.setFocusProxy(self.cards)
        revising.changed.connect(self._follow_job)
        grid.typed.connect(lambda: self.show_segment(grid.current) if self.isVisible() else None)

    def show_segment(self, segment: Row | None) -> int:
        text = self._revising.changes_of(segment) if segment else ()
        language = self._session.project.job.target_language
        cards: list[tuple[Card, TrackedChange | None]] = []
        if segment and any(each.changes for each in text):
            cards.append((Card([tracked_line(text, Line(self._session.target_of(segment), language))]), None))
        changes = changes_in(text)
        for change, words in changes.items():
            icon, look = (_DELETED, Look.REMOVED) if change.is_deletion else (_INSERTED, Look.ADDED)
            caption = joined(icon.name, change.author, change.time and past_time(change.time))
            cards.append((Card([styled_line(words, look, language)], caption, icon), change))
        self.cards.fill(cards, tr("Nothing differs from the translation that came with the file."))
        if changes and self.cards.currentRow() < 1:
            self.cards.setCurrentRow(1)
        titles = tr("Accept ({key})", key=self._key("accept")), tr("Reject ({key})", key=self._key("reject"))
        for each, title in zip(self._buttons, titles, strict=True):
            each.setText(title)
            each.setVisible(bool(changes))
        return len(changes)

    def _key(self, verb: str) -> str:
        return self._keymap.key(f"{verb}_change")

    def _follow_job(self) -> None:
        """Come up for a revision job or for tracked changes, and stay out of the way in any other job."""
        changes = (each.changes for text in self._revising.received.values() for each in text)
        if (is_wanted := self._revising.is_on or any(changes)) != self._is_wanted:
            self._is_wanted = is_wanted
            if is_wanted:
                raise_panel(self, focus=False)
            else:
                hide_panel(self)
        self.show_segment(self._grid.current)

    def _decide(self, *, accept: bool) -> None:
        """Decide on the change that is chosen in the panel, which is the segment's first until another is."""
        segment = self._grid.require_editable()
        self.show_segment(segment)
        if change := self.cards.value:
            self._session.do(decide, segment.id, self._revising.received[segment.id], change.key, accept=accept)
        else:
            self._session.hint(tr("This segment has no tracked change to decide on"))

    def _next(self) -> None:
        grid, revising = self._grid, self._revising
        ids = grid.segments.shown.ids
        for step in range(1, len(ids) + 1):
            at = (grid.at + step) % len(ids)
            came_with_changes = any(each.changes for each in revising.received.get(ids[at], ()))
            if came_with_changes and (segment := grid.segments.row_at(at)) and changes_in(revising.base_of(segment)):
                grid.go(at)
                raise_panel(self, focus=False)
                return
        self._session.hint(tr("No tracked change is left to decide on"))
