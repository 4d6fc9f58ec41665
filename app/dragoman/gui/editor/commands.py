"""What the Edit, Segment and Go menus do."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from PySide6.QtGui import QTextCursor

from dragoman.formats.units import Status
from dragoman.gui.background import tasks
from dragoman.gui.editor.filter_bar import RISKY, UNCONFIRMED
from dragoman.gui.editor.model import ids_passing
from dragoman.gui.marks import Look, Mark
from dragoman.gui.messages import Offer
from dragoman.gui.wording import counted
from dragoman.projects.changes import Changed
from dragoman.projects.edits import cutting, editing, replacing, undoing
from dragoman.projects.edits.editing import Propagation
from dragoman.projects.filtering import Filter, Search, Side, segment_ids
from dragoman.projects.segments import Row
from dragoman.text.tagged import Part, TagKind
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_MOST_AT_ONCE = 100  # segments that an edit may change while the window waits
_NEARBY = 40  # rows that are looked through before the library is asked


class EditorCommands:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._grid, self._session, self._bar = bench, bench.grid, bench.session, bench.filter_bar
        self._bar.find_next.connect(bench.guarded(self.find_next))
        self._bar.replace_one.connect(bench.guarded(self._replace_one))
        self._bar.replace_all.connect(bench.guarded(self._replace_all))

    def undo(self) -> None:
        target = self._grid.target
        if target.document().isUndoAvailable():
            target.undo()
            # Back at the text that it had, the segment also gets back its status and origin.
            if not target.document().isUndoAvailable():
                self._session.take_back_typing(self._bench.current().id)
        else:
            self._retrace(undoing.undo, "Undoing")

    def redo(self) -> None:
        if self._grid.target.document().isRedoAvailable():
            self._grid.target.redo()
        else:
            self._retrace(undoing.redo, "Redoing")

    def copy_source(self) -> None:
        if self._grid.cell is self._grid.source and self._grid.source.textCursor().hasSelection():
            self._grid.target.put(self._grid.source.selection.parts())
            self._grid.target.setFocus()
        else:
            self._on_selected(editing.copy_source, "Copying")

    def clear_target(self) -> None:
        self._on_selected(editing.clear_targets, "Clearing")

    def insert_tag(self) -> None:
        """A pair goes round the selection."""
        target = self._grid.target
        present = {str(tag) for tag in target.text.tags}
        missing = [tag for tag in self._bench.editable().source.tags if str(tag) not in present]
        if not missing:
            self._bench.hint("No tag is missing")
            return
        parts: list[Part] = [missing[0]]
        if target.textCursor().hasSelection():
            parts += target.selection.parts()
            parts += [tag for tag in missing[1:] if tag.number == missing[0].number and tag.kind is TagKind.CLOSE]
        target.put(parts)
        target.setFocus()

    def change_case(self) -> None:
        """From small letters to a capital, to all capitals, and back."""
        target = self._grid.target
        if not (cursor := target.textCursor()).hasSelection():
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
            target.setTextCursor(cursor)
        start, plain = cursor.selectionStart(), target.selection.plain
        change = str.title if plain.islower() else str.lower if plain.isupper() else str.upper
        target.put([change(part) if isinstance(part, str) else part for part in target.selection.parts()])
        cursor = target.textCursor()
        cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        target.setTextCursor(cursor)

    def insert_no_break_space(self) -> None:
        self._grid.target.put(["\u00a0"])

    def correct_spelling(self) -> None:
        self._bench.proofing.correct()

    def take_word(self) -> None:
        self._bench.completing.take(whole=False)

    def take_rest(self) -> None:
        self._bench.completing.take(whole=True)

    def toggle_completion(self) -> None:
        self._bench.completing.toggle()

    def show_alternatives(self) -> None:
        self._bench.counterparts.offer_alternatives()

    def find(self) -> None:
        self._bar.search.setFocus()
        self._bar.search.selectAll()

    def find_next(self) -> None:
        grid, wanted = self._grid, self._grid.segments.filter
        if not wanted.search or not (count := len(grid.segments.shown.ids)):
            grid.setFocus()
            return
        find, is_replacing = wanted.search.finder(), self._bar.replacing.isVisible()
        in_source = wanted.side is Side.SOURCE and not is_replacing
        cell = grid.source if in_source else grid.target
        after = cell.offset + len(cell.selection.plain)
        for step in range(min(count + 1, _NEARBY)):
            row = grid.segments.row_at(at := (grid.at + step) % count)
            plain = (row.source if in_source else self._session.target_of(row)).plain if row else ""
            found = next((each for each in find(plain) if step or each.start() >= after), None)
            if found or (step and not is_replacing):
                grid.go(at)
                if found:
                    cell.select(Mark(*found.span(), Look.FOUND))
                break
        if not is_replacing:
            cell.setFocus()

    def replace(self) -> None:
        self._bar.replacing.show()
        if selected := self._grid.cell.selection.plain:
            self._bar.search.setText(selected)
        self._bar.side.choose(Side.TARGET)
        self._bar.apply()
        (self._bar.replacement if self._bar.search.text() else self._bar.search).setFocus()

    def filter_on_selection(self) -> None:
        self._bar.search.setText(self._grid.cell.selection.plain.strip())
        self._bar.side.choose(Side.SOURCE if self._grid.cell is self._grid.source else Side.TARGET)
        self._bar.apply()

    def filter_risky(self) -> None:
        self._bar.kind.choose(Filter() if self._bar.kind.value == RISKY else RISKY)

    def clear_filter(self) -> None:
        self._bar.clear()
        self._grid.setFocus()

    def confirm(self, propagation: Propagation | None = None, *, reviewed: bool = False) -> None:
        if len(self._grid.selected) > 1:
            self._on_selected(partial(editing.confirm_segments, reviewed=reviewed), "Confirming")
            return
        row = self._bench.current()
        if row.status is not Status.LOCKED:
            self._session.end_typing()
            shown = self._grid.target.text
            self._session.do(editing.confirm, row.id, shown, propagation=propagation, reviewed=reviewed)
            row = self._bench.current()
            if row.repeated and not row.exception and (others := editing.differing_repeats(self._session.library, row)):
                everywhere = partial(self._session.do, editing.confirm, row.id, propagation=Propagation.ALL)
                message = f"This source has another translation in {counted(len(others), 'place')}."
                self._bench.banner.say(message, Offer("Use this one there too", everywhere), brief=True)
        if reviewed:
            self.next_segment()
        elif not self._seek(UNCONFIRMED, lambda other: not other.is_finished):
            self._bench.hint(f"Every segment here is confirmed. Deliver with {self._bench.desk.keymap.key('deliver')}")
        self._grid.setFocus()
        self._bench.drafts.after_confirming(row.id)

    def confirm_here_only(self) -> None:
        self.confirm(Propagation.NONE)

    def confirm_everywhere(self) -> None:
        self.confirm(Propagation.ALL)

    def mark_reviewed(self) -> None:
        self.confirm(reviewed=True)

    def mark_draft(self) -> None:
        self._on_selected(editing.unconfirm, "Marking as drafts")

    def split(self) -> None:
        if self._grid.cell is not self._grid.source:
            self._grid.source.setFocus()
            self._bench.hint("Put the cursor in the source where it is to be split, and split again")
            return
        self._session.do(cutting.split_segment, self._bench.current().id, self._grid.source.offset)
        self._grid.setFocus()

    def merge(self) -> None:
        self._session.do(cutting.merge_with_next, self._bench.current().id)

    def toggle_lock(self) -> None:
        row = self._bench.current()
        if row.status is Status.LOCKED and not row.unlocked_status:
            editing.editable(row)
        self._on_selected(editing.unlock if row.status is Status.LOCKED else editing.lock, "Locking")

    def select_down(self) -> None:
        self._grid.go(self._grid.at + 1, extending=True)

    def select_up(self) -> None:
        self._grid.go(self._grid.at - 1, extending=True)

    def select_all(self) -> None:
        self._grid.select_rows(0, len(self._grid.segments.shown.ids) - 1)

    def next_segment(self) -> None:
        self._grid.go(self._grid.at + 1)

    def previous_segment(self) -> None:
        self._grid.go(self._grid.at - 1)

    def first_segment(self) -> None:
        self._grid.go(0)

    def last_segment(self) -> None:
        self._grid.go(len(self._grid.segments.shown.ids))

    def go_to(self) -> None:
        from dragoman.gui.dialogs.base import ask_text

        def go(typed: str) -> None:
            numbering = self._grid.segments.numbering
            if not (segment_id := numbering.find("".join(filter(str.isalnum, typed)))):
                raise DragomanError(f"Give a number from 1 to {numbering.last:,}")
            self._bench.jump(segment_id)

        ask_text(self._bench, "Go to segment", "Number", "Go", go)

    def next_unconfirmed(self) -> None:
        if not self._seek(UNCONFIRMED, lambda row: not row.is_finished):
            self._bench.hint("No other segment is unconfirmed")

    def next_risky(self, way: int = 1) -> None:
        if self._seek(RISKY, lambda row: row.flagged, way):
            self._bench.panels.show_findings(focus=False)
        else:
            self._bench.hint("No other segment is flagged as risky")

    def previous_risky(self) -> None:
        self.next_risky(-1)

    def switch_side(self) -> None:
        (self._grid.source if self._grid.target.hasFocus() else self._grid.target).setFocus()

    def _seek(self, wanted: Filter, is_wanted: Callable[[Row], bool], way: int = 1) -> bool:
        """Go to the next such row, round the end if need be."""
        grid = self._grid
        near = ((at, grid.segments.row_at(at)) for at in range(grid.at + way, grid.at + way * _NEARBY, way))
        found = next((at for at, row in near if row and is_wanted(row)), None)
        if found is None:
            self._session.save()
            places = grid.segments.shown.places
            ids = segment_ids(self._session.library, self._session.project.id, wanted)
            others = [at for each in ids if (at := places.get(each, grid.at)) != grid.at][::way]
            found = next(chain((at for at in others if (at - grid.at) * way > 0), others), None)
        if found is not None:
            grid.go(found)
        return found is not None

    def _on_selected(self, operation: Callable[..., Changed], title: str) -> None:
        ids = self._grid.selected
        self._edit(title, len(ids), partial(operation, project_id=self._session.project.id, ids=ids))

    def _edit(
        self, title: str, size: int, operation: Callable[..., Changed], then: Callable[[Changed], object] = id
    ) -> None:
        self._bench.check_free()
        if size <= _MOST_AT_ONCE:
            then(self._session.do(operation))
        else:
            self._bench.rewrite(title, partial(tasks.on_library, operation), then)

    def _retrace(self, operation: Callable[..., Changed], title: str) -> None:
        self._session.end_typing()
        library, project_id, is_redo = self._session.library, self._session.project.id, operation is undoing.redo
        name = undoing.next_steps(library, project_id)[is_redo]
        if not name:
            self._bench.hint(f"There is nothing to {operation.__name__}")
            return

        def show(changed: Changed) -> None:
            if changed.segments and changed.segments[0] in self._grid.segments.shown.places:
                self._bench.jump(changed.segments[0])
            self._bench.hint(f"{'Redone' if is_redo else 'Undone'}: {name}")

        size = undoing.next_size(library, project_id, undone=is_redo)
        self._edit(title, size, partial(operation, project_id=project_id), show)

    def _search(self) -> Search:
        if not (search := self._bar.wanted.search):
            raise DragomanError("Type what is to be found first")
        return search

    def _replace_one(self) -> None:
        target, search = self._grid.target, self._search()
        text, start = target.text, target.offset
        span = start, start + len(target.selection.plain)
        if found := next((each for each in search.finder()(text.plain) if each.span() == span), None):
            new = replacing.replacement(found, search, self._bar.replacement.text())
            self._bench.editable()
            target.replace_plain(*span, new)
        self.find_next()

    def _replace_all(self) -> None:
        self._session.end_typing()
        project_id, new = self._session.project.id, self._bar.replacement.text()
        search, within = self._search(), ids_passing(self._bar.wanted, self._session.project, self._session.library)

        def tell(changed: Changed) -> None:
            offer = Offer("Undo", self.undo) if changed.segments else None
            self._bench.banner.say(f"Replaced in {counted(len(changed.segments), 'segment')}", offer, brief=True)

        operation = partial(replacing.replace_all, project_id=project_id, search=search, new=new, within=within)
        self._edit("Replacing", len(within), operation, tell)
