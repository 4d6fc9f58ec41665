"""One open project: its rows, the typing that waits to be saved, and the changes that anybody makes to it."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.formats.units import Status
from dragoman.gui.background.jobs import BackgroundJob
from dragoman.gui.background.work import Background
from dragoman.gui.language import tr
from dragoman.gui.messages import FAILURES, banner_of, guarded, telling_failures
from dragoman.gui.widgets import timer
from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.operations.editor.edits import TypingStep, save_typing, undo_typing
from dragoman.projects.changes import Changed, changes_since, revision_of
from dragoman.projects.documents import list_documents
from dragoman.projects.project import get_project
from dragoman.projects.segments import Row, rows
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError, message_of

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_MILLISECONDS_UNSAVED = 300
_MILLISECONDS_BETWEEN_POLLS = 200
_ROWS_KEPT = 5000


class Session(QObject):
    changed = Signal(object)  # a set of ids
    layout_changed = Signal()  # segments, documents or settings have come, gone or changed
    step_starting = Signal()  # a step other than typing is about to be taken
    busy_changed = Signal(bool)  # a job has begun or ended that leaves no segment free to edit
    hinted = Signal(str)  # a line for the status bar
    settings_changed = Signal()  # the project's or the user's, so the services start afresh
    term_saved = Signal(object)  # a glossary's Concept
    pretranslation_started = Signal()
    pretranslation_ended = Signal()

    def __init__(self, owner: QWidget, background: Background, project_id: int) -> None:
        super().__init__(owner)
        self.library, self.background, self._owner = background.library, background, owner
        self.is_busy = False
        self.as_shown: Callable[[Row], Row] = lambda row: row  # takes away a note that no longer holds
        self._revision = revision_of(self.library, project_id)
        self._rows: dict[int, Row] = {}
        self._read(project_id)
        self._pretranslation_subject = "drafting", self.project.group_uid
        self.unsaved: dict[int, Text] = {}
        self._typing: TypingStep | None = None
        self._saving = timer(owner, _MILLISECONDS_UNSAVED, self.save)
        self._polling = QTimer(self, interval=_MILLISECONDS_BETWEEN_POLLS)
        self._polling.timeout.connect(guarded(owner, self.catch_up))
        self._polling.start()

    @property
    def is_pretranslating(self) -> bool:
        return bool(self._pretranslations())

    def row(self, segment_id: int, nearby: Sequence[int] = ()) -> Row | None:
        """Return a segment. If it has to be read from the library, the nearby ones are read with it."""
        if segment_id not in self._rows:
            if len(self._rows) > _ROWS_KEPT:
                self._rows.clear()
            wanted = [each for each in {segment_id, *nearby} if each not in self._rows]
            self._rows |= {row.id: row for row in rows(self.library, wanted)}
        return self.as_shown(found) if (found := self._rows.get(segment_id)) else None

    def target_of(self, row: Row) -> Text:
        return self.unsaved.get(row.id, row.target)

    def type(self, segment_id: int, target: Text) -> None:
        self.unsaved[segment_id] = target
        # Typing without a pause must not put the saving off.
        if not self._saving.isActive():
            self._saving.start(_MILLISECONDS_UNSAVED)

    def save(self) -> bool:
        """Save the typing, and return whether all of it is saved. The rest stays on the screen and is tried again."""
        self._saving.stop()
        waiting = list(self.unsaved.items())
        for segment_id, target in waiting:
            try:
                self._typing = save_typing(self.library, self.project.id, segment_id, target, self._typing)
            except FAILURES as error:
                self._report_unsaved(segment_id, target, error)
            else:
                del self.unsaved[segment_id]
        if len(self.unsaved) < len(waiting):
            with telling_failures(self._owner):
                self.catch_up()
        return not self.unsaved

    def do(
        self,
        operation: Callable[Concatenate[Library, Arguments], Changed],
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Changed:
        """Run a quick edit on the window's thread, after the typing is saved, and show what it changed."""
        self.begin_step()
        changed = operation(self.library, *arguments, **options)
        self.catch_up()
        return changed

    def bulk_job(
        self,
        title: str,
        operation: Callable[Concatenate[JobContext, Arguments], Result],
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> BackgroundJob[Result]:
        """Start a job that changes many segments, during which none can be edited."""
        self.check_not_busy()
        self.begin_step()
        self._set_busy(True)
        job = self.background.job(self._owner, title, operation, *arguments, **options)
        return job.always(lambda: self._set_busy(False))

    def check_not_busy(self) -> None:
        """Fail if a job is rewriting the segments."""
        if self.is_busy:
            raise DragomanError("editor.segments-held")

    def hint(self, text: str) -> None:
        """Show a line in the status bar for a few seconds."""
        self.hinted.emit(text)

    def follow_pretranslation(self, job: BackgroundJob[Any]) -> None:
        """Mark a job as this project's pre-translation, which it stays if the project is closed and opened again."""
        job.subject = self._pretranslation_subject
        job.always(self._end_pretranslation)
        self.pretranslation_started.emit()

    def stop_pretranslation(self) -> None:
        for job in self._pretranslations():
            job.stop()

    def end_typing(self) -> None:
        """Save the typing. What is typed next is another step to undo."""
        self.step_starting.emit()
        self.save()
        self._typing = None

    def begin_step(self) -> None:
        """End the typing, and fail if it cannot be saved: saved later, it would replace what the step writes."""
        self.end_typing()
        if self.unsaved:
            raise DragomanError("editor.typing-unsaved")

    def take_back_typing(self, segment_id: int) -> None:
        """Undo the saved typing in a segment, unless another program has taken a step since."""
        undo_typing(self.library, self.project.id, segment_id, self._typing)
        self.save()
        self.catch_up()

    def catch_up(self) -> None:
        """Read what has changed in the library, and signal it."""
        changed = changes_since(self.library, self.project.id, self._revision)
        self._revision = changed.revision
        if changed.layout:
            self._read(self.project.id)
            self.layout_changed.emit()
        elif ids := set(changed.segments):
            self._rows = {segment_id: row for segment_id, row in self._rows.items() if segment_id not in ids}
            self.changed.emit(ids)

    def _set_busy(self, is_busy: bool) -> None:
        self.is_busy = is_busy
        self.busy_changed.emit(is_busy)
        self.catch_up()

    def _end_pretranslation(self) -> None:
        # One that drafts several languages outlasts a switch to another, which ends this session.
        if isValid(self):
            self.catch_up()
            self.pretranslation_ended.emit()

    def _pretranslations(self) -> list[BackgroundJob[Any]]:
        return [job for job in self.background.running if job.subject == self._pretranslation_subject]

    def _read(self, project_id: int) -> None:
        self.project = get_project(self.library, project_id)
        self.documents = {document.id: document for document in list_documents(self.library, project_id)}
        self._rows = {}

    def _report_unsaved(self, segment_id: int, target: Text, error: Exception) -> None:
        has_a_place = True
        with suppress(sqlite3.Error):
            has_a_place = any(row.status is not Status.LOCKED for row in rows(self.library, [segment_id]))
        if has_a_place:
            # Each try says it anew, so it goes by itself once one succeeds.
            message = tr("Your typing is not saved yet, and will be tried again: {cause}", cause=message_of(error))
            banner_of(self._owner).say(message, failure=True, brief=True)
            self._saving.start(2000)
        else:
            # Another program has locked or removed it, so the message is the only place left for the words.
            del self.unsaved[segment_id]
            message = tr("{cause}. You had typed: {text}", cause=message_of(error), text=str(target))
            banner_of(self._owner).say(message, failure=True)
