"""One open project: its rows as they are needed, typing on its way to the library, and changes from anywhere."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Status
from dragoman.gui.messages import FAILURES, banner_of, guarded, telling_failures
from dragoman.gui.widgets import timer
from dragoman.library.database import Library
from dragoman.projects.changes import Changed, changes_since, revision_of
from dragoman.projects.documents import list_documents
from dragoman.projects.edits.editing import save_target
from dragoman.projects.edits.undoing import latest_step, undo
from dragoman.projects.project import get_project
from dragoman.projects.segments import Row, rows
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError

Arguments = ParamSpec("Arguments")
_MILLISECONDS_UNSAVED = 300
_MILLISECONDS_BETWEEN_POLLS = 200
_ROWS_KEPT = 5000


class Session(QObject):
    changed = Signal(object)  # a set of ids
    relaid = Signal()  # segments, documents or settings have come, gone or changed
    stepping = Signal()  # a step other than typing is about to be taken

    def __init__(self, owner: QWidget, library: Library, project_id: int) -> None:
        super().__init__(owner)
        self.library, self._owner = library, owner
        self._revision = revision_of(library, project_id)
        self._rows: dict[int, Row] = {}
        self._read(project_id)
        self.unsaved: dict[int, Text] = {}
        self._typing: tuple[int, int | None] | None = None  # the segment that is being typed in, and the step for that
        self._saving = timer(owner, _MILLISECONDS_UNSAVED, self.save)
        self._polling = QTimer(self, interval=_MILLISECONDS_BETWEEN_POLLS)
        self._polling.timeout.connect(guarded(owner, self.catch_up))
        self._polling.start()

    def row(self, segment_id: int, nearby: Sequence[int] = ()) -> Row | None:
        """The nearby ones are read with it, if it has to be read."""
        if segment_id not in self._rows:
            if len(self._rows) > _ROWS_KEPT:
                self._rows.clear()
            wanted = [each for each in {segment_id, *nearby} if each not in self._rows]
            self._rows |= {row.id: row for row in rows(self.library, wanted)}
        return self._rows.get(segment_id)

    def target_of(self, row: Row) -> Text:
        return self.unsaved.get(row.id, row.target)

    def type(self, segment_id: int, target: Text) -> None:
        self.unsaved[segment_id] = target
        # Typing without a pause must not put the saving off.
        if not self._saving.isActive():
            self._saving.start(_MILLISECONDS_UNSAVED)

    def save(self) -> bool:
        """What cannot be saved stays on the screen, and is tried again."""
        self._saving.stop()
        waiting = list(self.unsaved.items())
        for segment_id, target in waiting:
            try:
                with self.library.transaction():
                    if save_target(self.library, segment_id, target, joining=self._is_typing_in(segment_id)).segments:
                        self._typing = segment_id, latest_step(self.library, self.project.id)
            except FAILURES as error:
                self._keep(segment_id, target, error)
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
        self.begin_step()
        changed = operation(self.library, *arguments, **options)
        self.catch_up()
        return changed

    def end_typing(self) -> None:
        self.stepping.emit()
        self.save()
        self._typing = None

    def begin_step(self) -> None:
        """Typing that is saved late would replace what the step has written."""
        self.end_typing()
        if self.unsaved:
            raise DragomanError("Nothing else can be changed while your typing is not saved")

    def take_back_typing(self, segment_id: int) -> None:
        """A step that another program has taken since then stays."""
        with self.library.transaction():
            if self._is_typing_in(segment_id):
                undo(self.library, self.project.id)
        self.save()
        self.catch_up()

    def catch_up(self) -> None:
        changed = changes_since(self.library, self.project.id, self._revision)
        self._revision = changed.revision
        if changed.layout:
            self._read(self.project.id)
            self.relaid.emit()
        elif ids := set(changed.segments):
            self._rows = {segment_id: row for segment_id, row in self._rows.items() if segment_id not in ids}
            self.changed.emit(ids)

    def _is_typing_in(self, segment_id: int) -> bool:
        return self._typing == (segment_id, latest_step(self.library, self.project.id))

    def _read(self, project_id: int) -> None:
        self.project = get_project(self.library, project_id)
        self.documents = {document.id: document for document in list_documents(self.library, project_id)}
        self._rows = {}

    def _keep(self, segment_id: int, target: Text, error: Exception) -> None:
        has_a_place = True
        with suppress(sqlite3.Error):
            has_a_place = any(row.status is not Status.LOCKED for row in rows(self.library, [segment_id]))
        if has_a_place:
            # Each try says it anew, so it goes by itself once one succeeds.
            message = f"Your typing is not saved yet, and will be tried again: {error}"
            banner_of(self._owner).say(message, failure=True, brief=True)
            self._saving.start(2000)
        else:
            # Another program has locked or removed it, so the message is the only place left for the words.
            del self.unsaved[segment_id]
            banner_of(self._owner).say(f"{error}. You had typed: {target}", failure=True)
