"""Sending a project to a reviewer, and accepting their changes."""

from collections import Counter
from collections.abc import Sequence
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
from dragoman.gui.marks import Line, Look, Mark, tracked, whole
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import button, label, row
from dragoman.gui.wording import counted, joined, sentence
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench
    from dragoman.projects.review.accepting import Accepted
    from dragoman.projects.review.changes import Change
    from dragoman.projects.review.reviewing import Returned

_TAKEN, _LEFT = Sign("Accepted", "accent", "checkbox-marked"), Sign("Not accepted", "muted", "checkbox-blank-outline")
_AS_COMMENT = Sign("Kept as a comment", "accent", "comment-text-outline")
_TO_READ = Sign("Belongs to no segment", "caution", "alert-outline")
_ACCEPTING = "dragoman.projects.review.accepting"
_NAMED = 10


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
        # What needs a decision comes first, or it would be overlooked among the rest.
        self._bench, self._changes = bench, sorted(returned.changes, key=lambda change: change.is_clear)
        self._has_remarks = any(change.comments or change.doubts for change in self._changes)
        self._cards: list[Card] = []
        self._clear = {at: _TAKEN for at, change in enumerate(self._changes) if change.is_clear}
        self._chosen = self._clear
        self.cards: Cards[int] = Cards("Changes", id, gutter=16, side_by_side=True)
        self.cards.clicked.connect(lambda index: self._switch(index.row()))
        self.cards.installEventFilter(self)
        self.go = self.primary("Accept", self._accept)
        choosing = button("All", self._choose_all), button("None", lambda: self._choose({}))
        advice = label("Click a change, or press Space, to accept it or not. Accepted targets are confirmed.", "muted")
        self.lay_out(row(advice, None, *choosing), self.cards, buttons=[self.go])
        self.go.setEnabled(False)
        # Thousands of differences take a while to find.
        bench.desk.reader.ask(self, "changes", lambda _: list(map(self._card, self._changes)), self._show)
        self.cards.setFocus()
        if undecided := len(self._changes) - len(self._clear):
            self.banner.say(f"{undecided:,} to decide on, at the top. A second click keeps a text as a comment")
        if returned.absent:
            self.banner.say(f"The file has no row for segment {_some(returned.absent)}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_space = (
            event.type() is QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        )
        if is_space and self._cards:
            self._switch(max(self.cards.currentRow(), 0))
        return is_space

    def _show(self, cards: list[Card]) -> None:
        self._cards = cards
        self._choose(self._chosen)
        self.cards.setCurrentRow(0)

    def _switch(self, at: int) -> None:
        change, chosen = self._changes[at], dict(self._chosen)
        if change.segment is None:
            return
        if (was := chosen.pop(at, None)) is None:
            # A segment has one target, so another that was chosen for it is let go.
            rivals = [it for it, other in enumerate(self._changes) if other.segment is change.segment and other.target]
            chosen = {
                it: sign for it, sign in chosen.items() if not (change.target and sign is _TAKEN and it in rivals)
            }
            chosen[at] = _TAKEN
        elif was is _TAKEN and change.doubts and change.target and not change.target.is_blank:
            chosen[at] = _AS_COMMENT
        self._choose(chosen)
        self.cards.setCurrentRow(at)

    def _choose_all(self) -> None:
        """All that need no decision. The decisions stay as they are."""
        self._choose(self._chosen | self._clear)

    def _choose(self, chosen: dict[int, Sign]) -> None:
        self._chosen = chosen
        cards = [
            (card._replace(badge=chosen.get(at, _LEFT if change.segment else _TO_READ)), at)
            for at, (card, change) in enumerate(zip(self._cards, self._changes, strict=False))
        ]
        for at, sign in chosen.items():
            if sign is _AS_COMMENT:
                cards[at] = self._card(self._changes[at].as_comment())._replace(badge=sign), at
        self.cards.fill(cards, "The reviewer changed nothing.")
        self.go.setText(f"Accept {counted(len(chosen), 'change')}")
        self.go.setEnabled(bool(chosen))

    def _card(self, change: "Change") -> Card:
        job = self._bench.session.project.job
        now = change.segment.target if change.segment else Text()
        target = now if change.target is None else change.target
        caption = joined(
            change.number and (f"Segment {change.number}" if change.segment else f"No. {change.number} in the file"),
            change.target is None and change.finished and "confirmed as it is",
            change.target is not None and _change_of_tags(now, target),
            change.repeats and f"repeated with another translation in segment {_some(change.repeats)}",
        )
        said = [f"{comment.author or 'Comment'}: {comment.text}" for comment in change.comments]
        doubts = "\n".join(map(sentence, change.doubts))
        remarks = Line(Text("\n".join(filter(None, [doubts, *said]))), marks=(Mark(0, len(doubts), Look.STRONG),))
        lines = [whole(change.source, Look.MUTED, job.source_language), tracked(now, target, job.target_language)]
        return Card([*lines, remarks] if self._has_remarks else lines, caption)

    def _accept(self) -> None:
        bench = self._bench
        changes = [
            self._changes[at] if sign is _TAKEN else self._changes[at].as_comment()
            for at, sign in sorted(self._chosen.items())
        ]
        task = tasks.Call(f"{_ACCEPTING}:accept", project_id=bench.session.project.id, changes=changes)
        bench.rewrite("Accepting", task, partial(_tell_of_accepted, bench, sum(bool(it.comments) for it in changes)))


def _tell_of_accepted(bench: "Workbench", commented: int, done: "Accepted") -> None:
    told = f"Accepted {counted(done.changes, 'change')}" + f", {commented:,} of them with a comment" * bool(commented)
    if done.differing:
        offer = Offer("Change them too", partial(_change_repeats, bench, done.leaders)) if done.leaders else None
        bench.banner.say(f"{told}. Repeats that now differ: segment {_some(done.differing)}", offer)
    elif commented:
        bench.banner.say(told, Offer("Show the comments", partial(_show_comments, bench)))
    else:
        bench.banner.say(told, Offer("Undo", bench.editor.undo), brief=True)


def _change_repeats(bench: "Workbench", leaders: Sequence[int]) -> None:
    def tell(done: "Accepted") -> None:
        left = f". Locked, reviewed or exceptions: segment {_some(done.differing)}" * bool(done.differing)
        told = f"Changed {counted(done.repeats_changed, 'repeat')}{left}"
        bench.banner.say(told, Offer("Undo", bench.editor.undo), brief=not left)

    task = tasks.Call(f"{_ACCEPTING}:change_repeats", project_id=bench.session.project.id, leaders=leaders)
    bench.rewrite("Changing the repeats", task, tell)


def _some(numbers: Sequence[str]) -> str:
    return ", ".join(numbers[:_NAMED]) + f" and {len(numbers) - _NAMED:,} more" * (len(numbers) > _NAMED)


def _change_of_tags(old: Text, new: Text) -> str:
    """The tracked difference shows only words."""
    before, after = (Counter((tag.kind, tag.number) for tag in text.tags) for text in (old, new))
    if lost := before - after:
        return f"{counted(lost.total(), 'tag')} lost, to put back before delivery"
    return "its tags were changed" * (old.plain == new.plain)


def _show_comments(bench: "Workbench") -> None:
    bench.filter_bar.kind.choose(COMMENTED)
    bench.panels.show_comments(focus=False)
