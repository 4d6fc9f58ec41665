"""What is kept beside the current segment: its comments, and its earlier targets."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Origin
from dragoman.gui.badges import ORIGINS, STATUSES, Sign
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import tracked, whole
from dragoman.gui.messages import FAILURES
from dragoman.gui.widgets import column, field, row, tick
from dragoman.gui.wording import joined, when
from dragoman.projects.edits.comments import Comment, add_comment, change_comment, comments_on
from dragoman.projects.edits.editing import save_target
from dragoman.projects.history import history_of
from dragoman.projects.segments import Row
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_PRIVATE, _FOR_CLIENT = Sign("Private", "muted", "lock-outline"), Sign("For the client", "accent", "send-outline")
_OF_THE_FILE = Sign("From the file", "muted", "file-outline")


class CommentsPanel(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench = bench
        self._segment_id: int | None = None
        self._editing: Comment | None = None
        self.cards: Cards[Comment | None] = Cards("Comments", self._edit, gutter=16)
        self.text = field("Comment", hint="Add a comment")
        self.text.returnPressed.connect(bench.guarded(self._enter))
        self.for_client = tick("For the client")
        self.setLayout(column(self.cards, row(self.text, self.for_client, margin=6), spacing=0))
        self.setFocusProxy(self.text)

    def show_row(self, segment: Row | None) -> None:
        if (segment and segment.id) != self._segment_id:
            self.keep()
        self._segment_id = segment.id if segment else None
        cards: list[tuple[Card, Comment | None]] = []
        if segment:
            notes = [*segment.notes, *([f"Key: {segment.key}"] if segment.key else [])]
            cards += [(Card([whole(note)], _OF_THE_FILE.name, _OF_THE_FILE), None) for note in notes]
            for comment in comments_on(self._bench.session.library, segment.id) if segment.comments else ():
                sign = _FOR_CLIENT if comment.for_client else _PRIVATE
                caption = joined(sign.name, comment.author, when(comment.created))
                cards.append((Card([whole(comment.text)], caption, sign), comment))
        self.cards.fill(cards, "Comments stay private unless they are marked for the client.")

    def keep(self) -> bool:
        """A comment that was typed and never entered is saved too. One that cannot be is quoted in a message."""
        text, editing, for_client = self.text.text(), self._editing, self.for_client.isChecked()
        library = self._bench.session.library
        self._editing = None
        self.text.clear()
        self.text.setPlaceholderText("Add a comment")
        self.for_client.setChecked(False)
        try:
            if editing:
                change_comment(library, editing.id, text, for_client=for_client)
            elif text.strip() and self._segment_id:
                add_comment(library, self._segment_id, text, for_client=for_client)
        except FAILURES as error:
            self._bench.banner.say(f"{error}. You had typed: {text}", failure=True)
            return False
        return True

    def _enter(self) -> None:
        self._bench.session.end_typing()
        self.keep()
        self._bench.session.catch_up()
        self._bench.grid.setFocus()

    def _edit(self, comment: Comment | None) -> None:
        if comment:
            self.keep()
            self._editing = comment
            self.text.setText(comment.text)
            self.text.setPlaceholderText("Press Enter to delete it")
            self.for_client.setChecked(comment.for_client)
            self.text.setFocus()


class HistoryPanel(Cards[Text]):
    """Each earlier target is shown with what was changed in it next."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__("History", self._restore, gutter=16)
        self._bench = bench

    def show_row(self, segment: Row | None) -> None:
        session, cards = self._bench.session, []
        later = segment.target if segment else Text()
        for earlier in history_of(session.library, segment.id)[:50] if segment else ():
            made = earlier.origin is not Origin.PERSON and ORIGINS[earlier.origin][1]
            caption = joined(earlier.author, made, earlier.edited and when(earlier.edited))
            line = tracked(earlier.target, later, session.project.job.target_language)
            cards.append((Card([line], caption, STATUSES[earlier.status]), earlier.target))
            later = earlier.target
        self.fill(cards, "Earlier translations of this segment are kept here. Enter brings one back.")

    def _restore(self, target: Text) -> None:
        self._bench.session.do(partial(save_target, joining=False), self._bench.editable().id, target)
        self._bench.grid.setFocus()
