"""A revision job in the window: the base that each target is compared with, and the commands that belong to it."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QObject, Signal

from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.comparing import CompareDialog
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.model import GridColumn
from dragoman.gui.editor.painting import RowPainter
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.widgets import timer
from dragoman.operations import revising
from dragoman.operations.editor.highlights import Line
from dragoman.operations.editor.tracked_lines import tracked_line
from dragoman.projects.review.decisions import decisions_of
from dragoman.projects.review.revision_job import is_revision, seems_a_revision, set_revision
from dragoman.projects.segments import Row
from dragoman.text.tagged import Tag, TagKind
from dragoman.text.tracking import TRACKED_NOTE, TrackedText, changes_in, decided, with_edits


class Revising(QObject):
    """Reads what the files came with, but only in a revision job or once a segment with tracked changes is shown."""

    changed = Signal()  # the kind of job, or the bases

    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(grid)
        self._grid, self._session, self._keymap = grid, grid.session, keymap
        self.is_on = is_revision(self._session.library, self._session.project)
        self.received: dict[int, TrackedText] = {}  # by segment
        self._read_for: set[int] | None = None  # the documents
        self._decisions: dict[int, dict[str, bool]] = {}  # by document
        self._with_edits = lru_cache(400)(with_edits)
        self._reading = timer(grid, 0, self._read)
        painter = grid.itemDelegate()
        assert isinstance(painter, RowPainter)
        self._painter = painter
        painter.with_changes = self._decorated
        self._session.as_shown = self.as_shown
        self._session.changed.connect(self._follow_decisions)
        self._session.layout_changed.connect(self._follow_project)
        grid.typed.connect(self._mark_typing)
        keymap.handle(
            ActionScope.PROJECT, toggle_revision=self._toggle, add_translation=self._add, compare_states=self._compare
        )

    def begin(self) -> None:
        """Offer a revision job for files that came fully translated."""
        if self.is_on:
            self._read()
        elif seems_a_revision(self._session.library, self._session.project):
            offer = Offer(tr("Revise it"), self._toggle)
            banner_of(self._grid).say(tr("This job came with a translation."), offer, brief=True)
        self.changed.emit()

    def changes_of(self, row: Row) -> TrackedText:
        """Return the target with the file's undecided changes and the edits made here, or nothing if none are shown."""
        if not (self.is_on or TRACKED_NOTE in row.notes):
            return ()
        if self._read_for != self._session.documents.keys():
            self._reading.start()
        base = self.base_of(row)
        if not base or not (self.is_on or any(each.changes for each in base)):
            return ()
        return self._with_edits(base, self._session.target_of(row))

    def base_of(self, row: Row) -> TrackedText:
        """Return the target that the segment came with, after the decisions on its changes."""
        base = self.received.get(row.id, ())
        if not any(each.changes for each in base):
            return base
        if row.document_id not in self._decisions:
            document = self._session.documents[row.document_id]
            self._decisions[row.document_id] = decisions_of(self._session.library, document)
        return decided(base, self._decisions[row.document_id])

    def as_shown(self, row: Row) -> Row:
        """Return the row without its note of tracked changes, once all of them have been decided on."""
        if (
            TRACKED_NOTE in row.notes
            and changes_in(self.received.get(row.id, ()))
            and not changes_in(self.base_of(row))
        ):
            return replace(row, notes=tuple(note for note in row.notes if note != TRACKED_NOTE))
        return row

    def _decorated(self, row: Row, line: Line) -> Line:
        text = self.changes_of(row)
        if not any(each.changes for each in text):
            return line
        # The target that is being edited holds only its own words, so the panel shows its deletions.
        return tracked_line(with_tags_named(text), line, with_deletions=not self._grid.is_current(row.id))

    def _mark_typing(self) -> None:
        if (row := self._grid.current) and self.changes_of(row):
            self._mark(row)

    def _mark(self, current: Row) -> None:
        self._grid.target.highlight("stored", self._painter.line_of(current, GridColumn.TARGET).highlights)

    def _read(self) -> None:
        documents = set(self._session.documents)
        if self._read_for == documents:
            return
        self._read_for = documents

        def show(received: dict[int, TrackedText]) -> None:
            if self._read_for == documents:
                self.received = received
                self._show()

        title, project = tr("Reading the translation that came"), self._session.project
        self._session.background.job(self._grid, title, revising.read_received, project).then(show)

    def _follow_decisions(self, ids: set[int]) -> None:
        if self._decisions and any(each.changes for it in ids for each in self.received.get(it, ())):
            self._decisions.clear()
            self._show()

    def _follow_project(self) -> None:
        self._decisions.clear()
        if (is_on := is_revision(self._session.library, self._session.project)) != self.is_on:
            self.is_on = is_on
            self._show()

    def _show(self) -> None:
        if current := self._grid.current:
            self._mark(current)
        self._grid.fit()
        self._grid.viewport().update()
        self.changed.emit()

    def _toggle(self) -> None:
        self._session.do(set_revision, self._session.project, not self.is_on)
        key = self._keymap.key("confirm")
        on = tr("Revising: {key} marks a segment as reviewed, and goes to the next", key=key)
        self._session.hint(on if self.is_on else tr("This is a translation job again"))

    def _add(self) -> None:
        document = self._session.documents[self._grid.require_current().document_id]
        title = tr("The translation of {document}", document=document.name)
        if path := files.choose_file(self._grid, title, tr("Word documents (*.docx *.docm *.dotx *.dotm)")):
            self._session.stop_pretranslation()
            self._session.bulk_job(tr("Pairing"), revising.add_translation, self._session.project, document, path)

    def _compare(self) -> None:
        CompareDialog(self._grid, self._session).open()


def with_tags_named(text: TrackedText) -> TrackedText:
    """Put words in the place of each deleted tag, as its picture cannot be struck through."""
    return tuple(
        each._replace(part=_name_of(each.part)) if each.is_deleted and isinstance(each.part, Tag) else each
        for each in text
    )


def _name_of(tag: Tag) -> str:
    name = tag.label.removeprefix("added ") or tr("tag {number}", number=tag.number)
    return tr("[end of {tag}]", tag=name) if tag.kind is TagKind.CLOSE else f"[{name}]"
