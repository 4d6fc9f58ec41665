"""Sending a project to a reviewer, and accepting their changes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.badges import StateIcon
from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask, bind_keys
from dragoman.gui.dialogs.delivery import export
from dragoman.gui.editor.session import Session
from dragoman.gui.language import joined, sentence, tr
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import button, label, row
from dragoman.operations.editor.highlights import Highlight, Line, Look, styled_line, tracked_changes
from dragoman.pipeline.job import Job
from dragoman.projects.files import ExportKind
from dragoman.projects.review.changes import Change
from dragoman.projects.review.reviewing import Returned
from dragoman.text.tagged import Text

_TAKEN = StateIcon(tr("Accepted"), "accent", "checkbox-marked")
_LEFT = StateIcon(tr("Not accepted"), "muted", "checkbox-blank-outline")
_AS_COMMENT = StateIcon(tr("Kept as a comment"), "accent", "comment-text-outline")
_TO_READ = StateIcon(tr("Belongs to no segment"), "caution", "alert-outline")
_NAMED = 10


def send_for_review(parent: QWidget, background: Background, session: Session) -> None:
    """Ask which kind of file the reviewer needs and where to save it, and export it."""

    def send(kind: ExportKind) -> None:
        if folder := files.choose_folder(parent, tr("Save the file for review in")):
            export(parent.window(), background, session, [kind], folder)

    question = tr(
        "A Word table suits a reviewer who has only Word, and XLIFF one with a translation tool. "
        "Either can come back under any name, with tracked changes or without."
    )
    xliff = Offer(tr("XLIFF"), partial(send, ExportKind.XLIFF))
    ask(parent, tr("Send for review"), question, tr("Word table"), partial(send, ExportKind.REVIEW), [xliff])


class ReviewDialog(Dialog):
    """Lists a reviewer's changes, and gives those that the translator chooses to `accept`."""

    def __init__(
        self,
        parent: QWidget,
        background: Background,
        job: Job,
        returned: Returned,
        accept: Callable[[list[Change]], object],
    ) -> None:
        super().__init__(parent, tr("The reviewer's changes"), 1000, 620)
        self._job, self._take_changes = job, accept
        # What needs a decision comes first, or it would be overlooked among the rest.
        self._changes = sorted(returned.changes, key=lambda change: change.is_clear)
        self._has_remarks = any(change.comments or change.doubts for change in self._changes)
        self._cards: list[Card] = []
        self._clear = {at: _TAKEN for at, change in enumerate(self._changes) if change.is_clear}
        self._chosen = self._clear
        self.cards: CardList[int] = CardList(tr("Changes"), gutter=16, side_by_side=True)
        self.cards.clicked.connect(lambda index: self._switch(index.row()))
        bind_keys(self.cards, lambda: self._switch(max(self.cards.currentRow(), 0)), "Space")
        self.go = self.primary(tr("Accept"), self._accept)
        choosing = button(tr("All"), self._choose_all), button(tr("None"), lambda: self._choose({}))
        advice = tr("Click a change, or press Space, to accept it or not. Accepted targets are confirmed.")
        self.lay_out(row(label(advice, "muted"), None, *choosing), self.cards, buttons=[self.go])
        self.go.setEnabled(False)
        # Thousands of differences take a while to find.
        background.query(self, lambda _: list(map(self._card, self._changes))).then(self._show)
        self.cards.setFocus()
        if undecided := len(self._changes) - len(self._clear):
            told = tr("{count:,} to decide on, at the top. A second click keeps a text as a comment", count=undecided)
            self.banner.say(told)
        if returned.absent:
            self.banner.say(tr("The file has no row for segment {numbers}", numbers=some_of(returned.absent)))

    def _show(self, cards: list[Card]) -> None:
        self._cards = cards
        self._choose(self._chosen)
        self.cards.setCurrentRow(0)

    def _switch(self, at: int) -> None:
        """Give a change its next state: accepted, kept as a comment if it is in doubt, or not accepted."""
        if not self._cards or self._changes[at].segment is None:
            return
        change, chosen = self._changes[at], dict(self._chosen)
        was = chosen.pop(at, None)
        if was is None:
            # A segment has one target, so another that was chosen for it is let go.
            for other_at, other in enumerate(self._changes):
                is_rival = other.segment is change.segment and other.target and change.target
                if is_rival and chosen.get(other_at) is _TAKEN:
                    del chosen[other_at]
            chosen[at] = _TAKEN
        elif was is _TAKEN and change.doubts and change.target and not change.target.is_blank:
            chosen[at] = _AS_COMMENT
        self._choose(chosen)
        self.cards.setCurrentRow(at)

    def _choose_all(self) -> None:
        """Choose all the changes that need no decision, and leave the decisions as they are."""
        self._choose(self._chosen | self._clear)

    def _choose(self, chosen: dict[int, StateIcon]) -> None:
        self._chosen = chosen
        cards = [
            (card._replace(badge=chosen.get(at, _LEFT if change.segment else _TO_READ)), at)
            for at, (card, change) in enumerate(zip(self._cards, self._changes, strict=False))
        ]
        for at, sign in chosen.items():
            if sign is _AS_COMMENT:
                cards[at] = self._card(self._changes[at].as_comment())._replace(badge=sign), at
        self.cards.fill(cards, tr("The reviewer changed nothing."))
        self.go.setText(tr("Accept {count:# change|# changes}", count=len(chosen)))
        self.go.setEnabled(bool(chosen))

    def _card(self, change: Change) -> Card:
        source_language, target_language = self._job.languages
        now = change.segment.target if change.segment else Text()
        target = now if change.target is None else change.target
        unnamed = tr("Comment")
        said = [f"{comment.author or unnamed}: {comment.text}" for comment in change.comments]
        doubts = "\n".join(map(sentence, change.doubts))
        bold = Highlight(0, len(doubts), Look.STRONG)
        remarks = Line(Text("\n".join([doubts, *said] if doubts else said)), highlights=(bold,))
        lines = [styled_line(change.source, Look.MUTED, source_language), tracked_changes(now, target, target_language)]
        return Card([*lines, remarks] if self._has_remarks else lines, joined(*_caption(change, now)))

    def _accept(self) -> None:
        changes = [
            self._changes[at] if sign is _TAKEN else self._changes[at].as_comment()
            for at, sign in sorted(self._chosen.items())
        ]
        self._take_changes(changes)


def some_of(numbers: Sequence[str]) -> str:
    """List the first few of some segments' numbers."""
    if len(numbers) > _NAMED:
        return tr("{numbers} and {count:,} more", numbers=list(numbers[:_NAMED]), count=len(numbers) - _NAMED)
    return ", ".join(numbers)


def _caption(change: Change, now: Text) -> Iterator[str]:
    if change.number and change.segment:
        yield tr("Segment {number}", number=change.number)
    elif change.number:
        yield tr("No. {number} in the file", number=change.number)
    if change.target is not None:
        yield _change_of_tags(now, change.target)
    elif change.finished:
        yield tr("confirmed as it is")
    if change.repeats:
        yield tr("repeated with another translation in segment {numbers}", numbers=some_of(change.repeats))


def _change_of_tags(old: Text, new: Text) -> str:
    """Describe a change of tags, which the tracked difference does not show."""
    before, after = (Counter((tag.kind, tag.number) for tag in text.tags) for text in (old, new))
    if lost := before - after:
        return tr("{count:# tag|# tags} lost, to put back before delivery", count=lost.total())
    return tr("its tags were changed") if old.plain == new.plain else ""
