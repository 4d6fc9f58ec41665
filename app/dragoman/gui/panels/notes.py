"""What is kept beside the current segment: its comments, and its earlier targets."""

from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Origin
from dragoman.gui.badges import ORIGINS, STATUSES, StateIcon
from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs.base import show_text
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, past_time, tr, worded
from dragoman.gui.messages import FAILURES, banner_of, guarded
from dragoman.gui.widgets import check_box, column, field, row
from dragoman.operations.editor.highlights import styled_line, tracked_changes
from dragoman.projects.edits.comments import Comment, add_comment, change_comment, comments_on
from dragoman.projects.edits.editing import save_target
from dragoman.projects.history import first_draft, history_of
from dragoman.projects.segments import Row
from dragoman.text.tagged import Text
from dragoman_messages.errors import message_of

_PRIVATE = StateIcon(tr("Private"), "muted", "lock-outline")
_FOR_CLIENT = StateIcon(tr("For the client"), "accent", "send-outline")
_OF_THE_FILE = StateIcon(tr("From the file"), "muted", "file-outline")


class CommentsPanel(QWidget):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._grid, self._session = grid, grid.session
        self._segment_id: int | None = None
        self._editing: Comment | None = None
        self.cards: CardList[Comment | None] = CardList(tr("Comments"), self._edit, gutter=16)
        self.text = field(tr("Comment"), hint=tr("Add a comment"))
        self.text.returnPressed.connect(guarded(self, self._enter))
        self.for_client = check_box(tr("For the client"))
        self.setLayout(column(self.cards, row(self.text, self.for_client, margin=6), spacing=0))
        self.setFocusProxy(self.text)

    def show_segment(self, segment: Row | None) -> int:
        segment_id = segment.id if segment else None
        if segment_id != self._segment_id:
            self.keep()
        self._segment_id = segment_id
        cards: list[tuple[Card, Comment | None]] = []
        if segment:
            notes = [*segment.notes, tr("Key: {key}", key=segment.key)] if segment.key else segment.notes
            cards += [(Card([styled_line(worded(note))], _OF_THE_FILE.name, _OF_THE_FILE), None) for note in notes]
            for comment in comments_on(self._session.library, segment.id) if segment.comments else ():
                icon = _FOR_CLIENT if comment.for_client else _PRIVATE
                caption = joined(icon.name, comment.author, past_time(comment.created))
                cards.append((Card([styled_line(comment.text)], caption, icon), comment))
        self.cards.fill(cards, tr("Comments stay private unless they are marked for the client."))
        return segment.comments + len(segment.notes) if segment else 0

    def keep(self) -> bool:
        """Save the comment in the field, entered or not. If that fails, quote it in a message and return False."""
        text, editing, for_client = self.text.text(), self._editing, self.for_client.isChecked()
        library = self._session.library
        self._editing = None
        self.text.clear()
        self.text.setPlaceholderText(tr("Add a comment"))
        self.for_client.setChecked(False)
        try:
            if editing:
                change_comment(library, editing.id, text, for_client=for_client)
            elif text.strip() and self._segment_id:
                add_comment(library, self._segment_id, text, for_client=for_client)
        except FAILURES as error:
            message = tr("{cause}. You had typed: {text}", cause=message_of(error), text=text)
            banner_of(self._grid).say(message, failure=True)
            return False
        return True

    def _enter(self) -> None:
        self._session.end_typing()
        self.keep()
        self._session.catch_up()
        self._grid.setFocus()

    def _edit(self, comment: Comment | None) -> None:
        if comment:
            self.keep()
            self._editing = comment
            self.text.setText(comment.text)
            self.text.setPlaceholderText(tr("Press Enter to delete it"))
            self.for_client.setChecked(comment.for_client)
            self.text.setFocus()


class HistoryPanel(CardList[Text]):
    """Shows each earlier target with what was changed in it next."""

    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(tr("History"), self._restore, gutter=16)
        keymap.handle(ActionScope.SEGMENT, show_prompt=self._show_prompt)
        self._grid, self._session = grid, grid.session

    def show_segment(self, segment: Row | None) -> None:
        if self.visibleRegion().isEmpty():
            segment = None  # nothing is read for a panel that is out of sight
        session, cards = self._session, []
        later = segment.target if segment else Text()
        for earlier in history_of(session.library, segment.id)[:50] if segment else ():
            made = earlier.origin is not Origin.PERSON and ORIGINS[earlier.origin][1]
            caption = joined(earlier.author, made, earlier.edited and past_time(earlier.edited))
            line = tracked_changes(earlier.target, later, session.project.job.target_language)
            cards.append((Card([line], caption, STATUSES[earlier.status]), earlier.target))
            later = earlier.target
        self.fill(cards, tr("Earlier translations of this segment are kept here. Enter brings one back."))

    def _show_prompt(self) -> None:
        draft = first_draft(self._session.library, self._grid.require_current().id)
        if draft and draft.prompt:
            show_text(self._grid, tr("The prompt for this segment's draft"), draft.prompt)
        else:
            self._session.hint(tr("This segment has no draft from an LLM, so there was no prompt"))

    def _restore(self, target: Text) -> None:
        self._session.do(save_target, self._grid.require_editable().id, target, joining=False)
        self._grid.setFocus()
