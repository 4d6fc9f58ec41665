"""The current segment's insertions and deletions, and deciding on those that came with the file."""

from functools import partial

from PySide6.QtWidgets import QWidget

from dragoman.gui.badges import StateIcon
from dragoman.gui.cards import Card, CardList
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.revising import Revising, with_tags_named
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, past_time, tr
from dragoman.gui.panels.docks import hide_panel, raise_panel
from dragoman.gui.widgets import button, column, row
from dragoman.operations.editor.highlights import Line, Look, styled_line
from dragoman.operations.editor.tracked_lines import tracked_line
from dragoman.projects.review.decisions import decide
from dragoman.projects.segments import Row
from dragoman.text.tagged import Text
from dragoman.text.tracking import TrackedChange, changes_in, decided_together

_INSERTED = StateIcon(tr("Inserted"), "good", "plus-box-outline")
_DELETED = StateIcon(tr("Deleted"), "bad", "minus-box-outline")
_REPLACED = StateIcon(tr("Replaced"), "accent", "swap-horizontal")


class ChangesPanel(QWidget):
    def __init__(self, grid: Grid, revising: Revising, keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session, self._revising, self._keymap = grid, grid.session, revising, keymap
        self._is_wanted: bool | None = None
        self.cards: CardList[list[TrackedChange] | None] = CardList(tr("Changes"), gutter=16)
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
        cards: list[tuple[Card, list[TrackedChange] | None]] = []
        if segment and any(each.changes for each in text):
            whole = tracked_line(with_tags_named(text), Line(self._session.target_of(segment), language))
            cards.append((Card([whole]), None))
        base = self._revising.base_of(segment) if segment and text else ()
        contents, changes = changes_in(base), decided_together(base)
        for group in changes:
            icon = _REPLACED if len(group) > 1 else _DELETED if group[0].is_deletion else _INSERTED
            caption = joined(icon.name, group[0].author, group[0].time and past_time(group[0].time))
            lines = [
                styled_line(contents[it], Look.REMOVED if it.is_deletion else Look.ADDED, language) for it in group
            ]
            cards.append((Card(lines, caption, icon), group))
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
        if group := self.cards.value:
            contents = changes_in(self._revising.base_of(segment))
            self._session.do(decide, segment.id, self._revising.received[segment.id], group[0].key, accept=accept)
            raise_panel(self, focus=False)
            what = _described({change: contents[change] for change in group})
            told = tr("Accepted: {change}", change=what) if accept else tr("Rejected: {change}", change=what)
            self._session.hint(joined(told, group[0].author))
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


def _described(changes: dict[TrackedChange, Text]) -> str:
    old, new = (
        "".join(text.plain or str(text) for change, text in changes.items() if change.is_deletion is side).strip()
        for side in (True, False)
    )
    if len(changes) > 1:
        return tr("replacing '{old}' with '{new}'", old=old, new=new)
    return tr("deleting '{old}'", old=old) if next(iter(changes)).is_deletion else tr("inserting '{new}'", new=new)
