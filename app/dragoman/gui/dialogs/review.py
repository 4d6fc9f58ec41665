"""Sending a project to a reviewer, and accepting their changes."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from dragoman.gui.background import tasks
from dragoman.gui.badges import Sign
from dragoman.gui.cards import Card, Cards
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.dialogs.delivery import export
from dragoman.gui.editor.filter_bar import COMMENTED
from dragoman.gui.marks import Look, tracked, whole
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import button, label, row
from dragoman.gui.wording import counted, joined
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench
    from dragoman.projects.review.reviewing import Change, Returned

_TAKEN, _LEFT = Sign("Accepted", "accent", "checkbox-marked"), Sign("Not accepted", "muted", "checkbox-blank-outline")


def send_for_review(bench: "Workbench") -> None:
    def send(kind: str) -> None:
        if folder := files.choose_folder(bench, "Save the file for review in"):
            export(bench, [kind], folder)

    question = "A Word table suits a reviewer who has only Word, and XLIFF one with a translation tool. "
    question += "Either can come back under any name, with tracked changes or without."
    ask(
        bench,
        "Send for review",
        question,
        "Word table",
        partial(send, "review"),
        [Offer("XLIFF", partial(send, "xliff"))],
    )


class Review(Dialog):
    def __init__(self, bench: "Workbench", returned: "Returned") -> None:
        super().__init__(bench, "The reviewer's changes", 1000, 620)
        self._bench, self._changes = bench, returned.changes
        self._has_comments = any(change.comments for change in returned.changes)
        self._cards: list[Card] = []
        self._taken = {at for at, change in enumerate(returned.changes) if not change.conflict}
        self.cards: Cards[int] = Cards("Changes", id, gutter=16, side_by_side=True)
        self.cards.clicked.connect(lambda index: self._switch(index.row()))
        self.cards.installEventFilter(self)
        self.go = self.primary("Accept", self._accept)
        everything = range(len(returned.changes))
        choosing = button("All", lambda: self._take(set(everything))), button("None", lambda: self._take(set()))
        advice = label("Click a change, or press Space, to accept it or not. Accepted targets are confirmed.", "muted")
        self.lay_out(row(advice, None, *choosing), self.cards, buttons=[self.go])
        self.go.setEnabled(False)
        # Thousands of differences take a while to find.
        bench.desk.reader.ask(self, "changes", lambda _: list(map(self._card, returned.changes)), self._show)
        self.cards.setFocus()
        for line in returned.unusable:
            self.banner.say(f"Not used, as {line}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_space = (
            event.type() is QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        )
        if is_space and self._cards:
            self._switch(max(self.cards.currentRow(), 0))
        return is_space

    def _show(self, cards: list[Card]) -> None:
        self._cards = cards
        self._take(self._taken)
        self.cards.setCurrentRow(0)

    def _switch(self, at: int) -> None:
        self._take(self._taken ^ {at})

    def _take(self, taken: set[int]) -> None:
        self._taken = taken
        cards = [(card._replace(badge=_TAKEN if at in taken else _LEFT), at) for at, card in enumerate(self._cards)]
        self.cards.fill(cards, "The reviewer changed nothing.")
        self.go.setText(f"Accept {counted(len(taken), 'change')}")
        self.go.setEnabled(bool(taken))

    def _card(self, change: "Change") -> Card:
        segment, job = change.segment, self._bench.session.project.job
        target = segment.target if change.target is None else change.target
        caption = joined(
            f"Segment {self._bench.grid.segments.number_of(segment.id)}",
            change.conflict and "conflict: you too have changed it since it was sent",
            change.target is None and change.finished and "confirmed as it is",
            change.target is not None and _change_of_tags(segment.target, target),
        )
        source = whole(segment.source, Look.MUTED, job.source_language)
        comments = "\n".join(f"{author or 'Comment'}: {text}" for text, author in change.comments)
        lines = [source, tracked(segment.target, target, job.target_language)]
        return Card([*lines, whole(comments)] if self._has_comments else lines, caption)

    def _accept(self) -> None:
        bench, changes = self._bench, [self._changes[at] for at in sorted(self._taken)]
        task = tasks.Call(
            "dragoman.projects.review.reviewing:accept", project_id=bench.session.project.id, changes=changes
        )
        told = f"Accepted {counted(len(changes), 'change')}"
        if commented := sum(bool(change.comments) for change in changes):
            show = Offer("Show the comments", partial(_show_comments, bench))
            tell = partial(bench.banner.say, f"{told}, {commented:,} of them with a comment", show)
        else:
            tell = partial(bench.banner.say, told, Offer("Undo", bench.editor.undo), brief=True)
        bench.rewrite("Accepting", task, lambda _: tell())


def _change_of_tags(old: Text, new: Text) -> str:
    """The tracked difference shows only words."""
    before, after = (Counter((tag.kind, tag.number) for tag in text.tags) for text in (old, new))
    if lost := before - after:
        return f"{counted(lost.total(), 'tag')} lost, to put back before delivery"
    return "its tags were changed" * (old.plain == new.plain)


def _show_comments(bench: "Workbench") -> None:
    bench.filter_bar.kind.choose(COMMENTED)
    bench.panels.show_comments(focus=False)
