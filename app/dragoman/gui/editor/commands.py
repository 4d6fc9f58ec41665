"""What the Edit, Segment and Go menus do."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor

from dragoman.formats.units import Status
from dragoman.gui.dialogs.base import ask_text
from dragoman.gui.editor.filter_bar import RISKY, UNCONFIRMED, FilterBar
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.held_keys import HeldKeys
from dragoman.gui.editor.model import ids_passing
from dragoman.gui.editor.revising import Revising
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer, banner_of, guarded
from dragoman.library.database import Library
from dragoman.operations.editor.edits import run_edit
from dragoman.operations.editor.highlights import Highlight, Look
from dragoman.projects import steps
from dragoman.projects.changes import Changed
from dragoman.projects.edits import editing, recutting, replacing
from dragoman.projects.edits.editing import Propagation
from dragoman.projects.edits.undoing import redo_step, undo_step
from dragoman.projects.filtering import Filter, Search, SearchSide, segment_ids
from dragoman.projects.segments import Row
from dragoman.text.tagged import Part, TagKind
from dragoman_messages.errors import DragomanError

_MOST_AT_ONCE = 100  # segments that an edit may change while the window waits
_UNREVIEWED = frozenset({Status.NEW, Status.DRAFT, Status.CONFIRMED})
_NEARBY = 40  # rows that are looked through before the library is asked


class EditorCommands(QObject):
    confirmed = Signal(int)  # a segment's id
    reached_risky = Signal()

    def __init__(self, grid: Grid, filter_bar: FilterBar, keymap: Keymap) -> None:
        super().__init__(grid)
        self._grid, self._session, self._bar, self._keymap = grid, grid.session, filter_bar, keymap
        self.revising = Revising(grid, keymap)
        self._held_keys = HeldKeys(grid, keymap)
        filter_bar.find_next.connect(guarded(grid, self.find_next))
        filter_bar.replace_one.connect(guarded(grid, self._replace_one))
        filter_bar.replace_all.connect(guarded(grid, self._replace_all))
        keymap.handle(
            ActionScope.SEGMENT,
            undo=self.undo,
            redo=self.redo,
            copy_source=self.copy_source,
            clear_target=partial(self._on_selected, editing.clear_targets, tr("Clearing")),
            insert_tag=self.insert_tag,
            change_case=self.change_case,
            insert_no_break_space=partial(grid.target.put, ["\u00a0"]),
            find=self.find,
            find_next=self.find_next,
            replace=self.replace,
            filter_on_selection=self.filter_on_selection,
            filter_risky=self.filter_risky,
            filter_and_sort=filter_bar.choose_criteria,
            saved_filters=filter_bar.choose_saved,
            clear_filter=self.clear_filter,
            confirm=self.confirm,
            confirm_here_only=partial(self.confirm, Propagation.NONE),
            confirm_everywhere=partial(self.confirm, Propagation.ALL),
            mark_reviewed=partial(self.confirm, reviewed=True),
            mark_draft=partial(self._on_selected, editing.unconfirm, tr("Marking as drafts")),
            split=self.split,
            merge=self.merge,
            toggle_lock=self.toggle_lock,
            select_down=lambda: grid.go(grid.at + 1, extending=True),
            select_up=lambda: grid.go(grid.at - 1, extending=True),
            select_all=lambda: grid.select_rows(0, grid.segments.count() - 1),
            next_segment=lambda: grid.go(grid.at + 1),
            previous_segment=lambda: grid.go(grid.at - 1),
            first_segment=lambda: grid.go(0),
            last_segment=lambda: grid.go(grid.segments.count()),
            go_to=self.go_to,
            next_unconfirmed=self.next_unconfirmed,
            next_risky=self.next_risky,
            previous_risky=partial(self.next_risky, -1),
            switch_side=self.switch_side,
        )

    def undo(self) -> None:
        target = self._grid.target
        if target.document().isUndoAvailable():
            target.undo()
            # Back at the text that it had, the segment also gets back its status and origin.
            if not target.document().isUndoAvailable():
                self._session.take_back_typing(self._grid.require_current().id)
        else:
            self._undo_step(is_redo=False)

    def redo(self) -> None:
        if self._grid.target.document().isRedoAvailable():
            self._grid.target.redo()
        else:
            self._undo_step(is_redo=True)

    def copy_source(self) -> None:
        if self._grid.cell is self._grid.source and self._grid.source.textCursor().hasSelection():
            self._grid.target.put(self._grid.source.selection.parts())
            self._grid.target.setFocus()
        else:
            self._on_selected(editing.copy_source, tr("Copying"))

    def insert_tag(self) -> None:
        """Insert the first tag that the target lacks. A pair goes round the selection."""
        target = self._grid.target
        present = {str(tag) for tag in target.text.tags}
        missing = [tag for tag in self._grid.require_editable().source.tags if str(tag) not in present]
        if not missing:
            self._session.hint(tr("No tag is missing"))
            return
        parts: list[Part] = [missing[0]]
        if target.textCursor().hasSelection():
            parts += target.selection.parts()
            parts += [tag for tag in missing[1:] if tag.number == missing[0].number and tag.kind is TagKind.CLOSE]
        target.put(parts)
        target.setFocus()

    def change_case(self) -> None:
        """Change the selection or word from small letters to a capital, to all capitals, and back."""
        target = self._grid.target
        if not (cursor := target.textCursor()).hasSelection():
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
            target.setTextCursor(cursor)
        start, plain = cursor.selectionStart(), target.selection.plain
        change = str.lower if plain.isupper() else str.upper
        if plain.islower():
            change = str.title
        target.put([change(part) if isinstance(part, str) else part for part in target.selection.parts()])
        cursor = target.textCursor()
        cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        target.setTextCursor(cursor)

    def find(self) -> None:
        self._bar.search.setFocus()
        self._bar.search.selectAll()

    def find_next(self) -> None:
        grid, wanted = self._grid, self._grid.segments.filter
        if not wanted.search or not (count := len(grid.segments.shown.ids)):
            grid.setFocus()
            return
        find, is_replacing = wanted.search.finder(), self._bar.replacing.isVisible()
        in_source = wanted.side is SearchSide.SOURCE and not is_replacing
        cell = grid.source if in_source else grid.target
        after = cell.offset + len(cell.selection.plain)
        for step in range(min(count + 1, _NEARBY)):
            row = grid.segments.row_at(at := (grid.at + step) % count)
            plain = (row.source if in_source else self._session.target_of(row)).plain if row else ""
            found = next((each for each in find(plain) if step or each.start() >= after), None)
            if found or (step and not is_replacing):
                grid.go(at)
                if found:
                    cell.select(Highlight(*found.span(), Look.FOUND))
                break
        if not is_replacing:
            cell.setFocus()

    def replace(self) -> None:
        self._bar.replacing.show()
        if selected := self._grid.cell.selection.plain:
            self._bar.search.setText(selected)
        self._bar.side.choose(SearchSide.TARGET)
        self._bar.apply()
        (self._bar.replacement if self._bar.search.text() else self._bar.search).setFocus()

    def filter_on_selection(self) -> None:
        self._bar.search.setText(self._grid.cell.selection.plain.strip())
        self._bar.side.choose(SearchSide.SOURCE if self._grid.cell is self._grid.source else SearchSide.TARGET)
        self._bar.apply()

    def filter_risky(self) -> None:
        self._bar.kind.choose(Filter() if self._bar.kind.value == RISKY else RISKY)

    def clear_filter(self) -> None:
        self._bar.clear()
        self._grid.setFocus()

    def confirm(self, propagation: Propagation | None = None, *, reviewed: bool = False) -> None:
        is_revising = self.revising.is_on
        reviewed = reviewed or is_revising
        if len(self._grid.selected) > 1:
            self._on_selected(partial(editing.confirm_segments, reviewed=reviewed), tr("Confirming"))
            return
        row = self._grid.require_current()
        if row.status is not Status.LOCKED and not (is_revising and self._grid.target.text.is_blank):
            self._session.end_typing()
            shown = self._grid.target.text
            self._session.do(editing.confirm, row.id, shown, propagation=propagation, reviewed=reviewed)
            row = self._grid.require_current()
            if row.repeated and not row.exception and (others := editing.differing_repeats(self._session.library, row)):
                everywhere = partial(self._session.do, editing.confirm, row.id, propagation=Propagation.ALL)
                message = tr("This source has another translation in {count:# place|# places}.", count=len(others))
                banner_of(self._grid).say(message, Offer(tr("Use this one there too"), everywhere), brief=True)
        if is_revising:
            self._go_on_revising()
        elif reviewed:
            self._grid.go(self._grid.at + 1)
        elif not self._seek(UNCONFIRMED, lambda other: not other.is_finished):
            key = self._keymap.key("deliver")
            self._session.hint(tr("Every segment here is confirmed. Deliver with {key}", key=key))
        self._grid.setFocus()
        self.confirmed.emit(row.id)

    def split(self) -> None:
        if self._grid.cell is not self._grid.source:
            self._grid.source.setFocus()
            self._session.hint(tr("Put the cursor in the source where it is to be split, and split again"))
            return
        self._recut(tr("Splitting"), partial(recutting.split, offset=self._grid.source.offset))
        self._grid.setFocus()

    def merge(self) -> None:
        self._grid.segments.check_next_is_below(self._grid.at)
        self._recut(tr("Merging"), recutting.merge)

    def toggle_lock(self) -> None:
        row = self._grid.require_current()
        if row.status is Status.LOCKED and not row.unlocked_status:
            editing.editable(row)  # fails, saying that the file locks it
        self._on_selected(editing.unlock if row.status is Status.LOCKED else editing.lock, tr("Locking"))

    def go_to(self) -> None:
        def go(typed: str) -> None:
            numbering = self._grid.segments.numbering
            if not (segment_id := numbering.find("".join(filter(str.isalnum, typed)))):
                raise DragomanError("editor.no-such-number", last=numbering.last)
            self._grid.jump(segment_id)

        ask_text(self._grid, tr("Go to segment"), tr("Number"), tr("Go"), go)

    def next_unconfirmed(self) -> None:
        if self.revising.is_on:
            self._next_unreviewed()
        elif not self._seek(UNCONFIRMED, lambda row: not row.is_finished):
            self._session.hint(tr("No other segment is unconfirmed"))

    def next_risky(self, way: int = 1) -> None:
        if self._seek(RISKY, lambda row: row.flagged, way):
            self.reached_risky.emit()
        else:
            self._session.hint(tr("No other segment is flagged as risky"))

    def switch_side(self) -> None:
        (self._grid.source if self._grid.target.hasFocus() else self._grid.target).setFocus()

    def _go_on_revising(self) -> None:
        """Go to the next segment that is not locked and, from the last, to one that was passed over."""
        grid = self._grid
        ahead = ((at, grid.segments.row_at(at)) for at in range(grid.at + 1, grid.segments.count()))
        if (found := next((at for at, row in ahead if row and row.status is not Status.LOCKED), None)) is not None:
            grid.go(found)
        else:
            self._next_unreviewed()

    def _next_unreviewed(self) -> None:
        if not self._seek(Filter(statuses=_UNREVIEWED), lambda row: row.status in _UNREVIEWED):
            key = self._keymap.key("deliver")
            self._session.hint(tr("No other segment here is left to review. Deliver with {key}", key=key))

    def _recut(self, title: str, operation: Callable[..., Changed]) -> None:
        """Split or merge the current segment. Where that rewrites the file, it is a job."""
        row = self._grid.require_editable()
        edit = partial(operation, segment_id=row.id)
        if self._session.documents[row.document_id].format == recutting.CUT_IN_THE_FILE:
            self._held_keys.during(self._session.bulk_job(title, run_edit, edit))
        else:
            self._session.do(edit)

    def _seek(self, wanted: Filter, is_wanted: Callable[[Row], bool], way: int = 1) -> bool:
        """Go to the next row that is wanted, round the end if need be. Return whether there is one."""
        grid = self._grid
        near = ((at, grid.segments.row_at(at)) for at in range(grid.at + way, grid.at + way * _NEARBY, way))
        found = next((at for at, row in near if row and is_wanted(row)), None)
        if found is None:
            self._session.save()
            places = grid.segments.shown.places
            ids = segment_ids(self._session.library, self._session.project.id, wanted)
            others = sorted(places[each] for each in ids if places.get(each, grid.at) != grid.at)[::way]
            ahead = [at for at in others if (at - grid.at) * way > 0]
            found = next(iter(ahead or others), None)
        if found is not None:
            grid.go(found)
        return found is not None

    def _on_selected(self, operation: Callable[..., Changed], title: str) -> None:
        ids = self._grid.selected
        self._edit(title, len(ids), partial(operation, project_id=self._session.project.id, ids=ids))

    def _edit(
        self, title: str, size: int, edit: Callable[[Library], Changed], then: Callable[[Changed], object] | None = None
    ) -> None:
        """Run an edit of `size` segments: at once if it is small, and otherwise as a job."""
        self._session.check_not_busy()
        if size > _MOST_AT_ONCE:
            job = self._session.bulk_job(title, run_edit, edit)
            self._held_keys.during(job)
            if then:
                job.then(then)
        else:
            changed = self._session.do(edit)
            if then:
                then(changed)

    def _undo_step(self, *, is_redo: bool) -> None:
        """Undo or redo a step that is stored in the library."""
        self._session.end_typing()
        library, project_id = self._session.library, self._session.project.id
        undoable, redoable = steps.next_steps(library, project_id)
        if not (step := redoable if is_redo else undoable):
            self._session.hint(tr("There is nothing to redo") if is_redo else tr("There is nothing to undo"))
            return

        def show(changed: Changed) -> None:
            if changed.segments and changed.segments[0] in self._grid.segments.shown.places:
                self._grid.jump(changed.segments[0])
            self._session.hint(tr("Redone: {step}", step=step) if is_redo else tr("Undone: {step}", step=step))

        size = steps.next_size(library, project_id, undone=is_redo)
        title, edit = (tr("Redoing"), redo_step) if is_redo else (tr("Undoing"), undo_step)
        self._edit(title, size, partial(edit, project_id=project_id), show)

    def _search(self) -> Search:
        if not (search := self._bar.wanted.search):
            raise DragomanError("editor.nothing-to-find")
        return search

    def _replace_one(self) -> None:
        target, search = self._grid.target, self._search()
        text, start = target.text, target.offset
        span = start, start + len(target.selection.plain)
        if found := next((each for each in search.finder()(text.plain) if each.span() == span), None):
            new = replacing.replacement(found, search, self._bar.replacement.text())
            self._grid.require_editable()
            target.replace_plain(*span, new)
        self.find_next()

    def _replace_all(self) -> None:
        self._session.end_typing()
        project_id, new = self._session.project.id, self._bar.replacement.text()
        search, within = self._search(), ids_passing(self._session.library, self._session.project, self._bar.wanted)

        def tell(changed: Changed) -> None:
            offer = Offer(tr("Undo"), self.undo) if changed.segments else None
            message = tr("Replaced in {count:# segment|# segments}", count=len(changed.segments))
            banner_of(self._grid).say(message, offer, brief=True)

        operation = partial(replacing.replace_all, project_id=project_id, search=search, new=new, within=within)
        # With the focus in a field, the key for Undo would undo the typing there.
        self._grid.setFocus()
        self._edit(tr("Replacing"), len(within), operation, tell)
