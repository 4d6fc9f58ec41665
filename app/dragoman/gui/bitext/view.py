"""Correcting an alignment, and saving it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from dragoman.bitext.correcting import Corrections, as_lines
from dragoman.bitext.pairs import Bitext, State
from dragoman.gui.actions import ACTIONS
from dragoman.gui.background import tasks
from dragoman.gui.bitext.table import PairTable
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.messages import Offer, guarded
from dragoman.gui.widgets import Choice, button, form, label, row, text_box, tick, tool, yielding
from dragoman.gui.wording import counted
from dragoman.memory import store
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import language_name

if TYPE_CHECKING:
    from dragoman.bitext.saving import SavedFiles
    from dragoman.memory.importing import Imported

_ICON_ALONE = ("Move up", "Move down", "Edit…", "Undo", "Redo")


class _Command(NamedTuple):
    title: str
    icon: str
    key: str  # or the name of the editor's like action, whose key the user may have chosen
    run: Callable[[], int | None]  # gives the row to go to


class AlignmentView(Dialog):
    saved = Signal(str)  # in the memory of that name

    def __init__(self, parent: QWidget, desk: Desk, bitext: Bitext, memory: str = "") -> None:
        super().__init__(parent, "Check the alignment", 1280, 780)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._desk, self.bitext = desk, bitext
        self._corrections = Corrections(bitext.pairs)
        self._saved = self._corrections.latest
        self.table, self.summary = PairTable(bitext), yielding(label(bitext.summary, "muted"))
        self.table.activated.connect(guarded(self, self._edit))
        self.into, self.sure_only = Choice[str]("Memory", {}), tick("Leave out doubtful pairs")
        self._offer_memories(memory)
        foot = row(self.summary, self.sure_only, label("Memory"), self.into)
        foot.setStretch(0, 1)
        saving = button("Save as TMX…", self._save_tmx), button("Save to the memory", self._save, "primary")
        saving[1].setShortcut(QKeySequence.StandardKey.Save)
        tools = row(*self._tools(), None, spacing=4)
        self.lay_out(tools, self.table, foot, buttons=saving, leave="Close")
        self.table.setFocus()

    def reject(self) -> None:
        if self._corrections.latest is self._saved:
            super().reject()
        else:
            question = f"They go to the memory {self.into.value}, or else they are lost."
            discard = Offer("Discard", super().reject)
            ask(self, "Save your corrections?", question, "Save", partial(self._save, closing=True), [discard])

    def _commands(self) -> list[_Command]:
        table, steps = self.table, self._corrections
        return [
            _Command("Confirm", "check", "confirm", self._confirm),
            _Command("Next doubtful", "help-circle-outline", "next_risky", partial(self._next, State.DOUBTFUL)),
            _Command("Previous doubtful", "", "previous_risky", partial(self._next, State.DOUBTFUL, -1)),
            _Command("Next unpaired", "link-variant-off", "next_unconfirmed", partial(self._next, State.UNPAIRED)),
            _Command("Join", "arrow-collapse-vertical", "merge", lambda: steps.join(table.selected)),
            _Command("Split", "arrow-split-horizontal", "split", lambda: steps.split(table.at)),
            _Command("Move up", "arrow-up", "Alt+Up", lambda: steps.move_up(table.at, table.side)),
            _Command("Move down", "arrow-down", "Alt+Down", lambda: steps.move_down(table.at, table.side)),
            _Command("Unpair", "link-variant-remove", "Del", lambda: steps.unpair(table.selected)),
            _Command("Edit…", "pencil-outline", "F2", self._edit),
            _Command("Undo", "undo", "undo", steps.undo),
            _Command("Redo", "redo", "redo", steps.redo),
        ]

    def _tools(self) -> Iterator[QWidget]:
        """Every command gets its key, and those with an icon a button."""
        for command in self._commands():
            key, run = QKeySequence(command.key), partial(self._run, command.run)
            if command.key in ACTIONS:
                chosen = self._desk.keymap.actions[command.key].shortcut()
                key = QKeySequence(ACTIONS[command.key].key) if chosen.isEmpty() else chosen
            QShortcut(key, self, run)
            if command.icon:
                title, icon = command.title, command.icon
                made = tool(icon, title, run) if title in _ICON_ALONE else button(title, run, icon=icon)
                named = key.toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")
                made.setToolTip(f"{title} ({named})")
                yield made

    def _run(self, step: Callable[[], int | None]) -> None:
        try:
            if (at := step()) is not None:
                self.table.go(at)
        except DragomanError as error:
            self.banner.say(str(error), brief=True)
        self.summary.setText(self.bitext.summary)

    def _confirm(self) -> int:
        return self._corrections.confirm(self.table.selected) + 1

    def _next(self, state: State, step: int = 1) -> int:
        if (at := self._corrections.next_in(state, self.table.at, step)) is None:
            raise DragomanError(f"No row is {state}")
        return at

    def _edit(self) -> None:
        at, dialog = self.table.at, Dialog(self, "Edit the pair", 760, 440)
        names = [*map(language_name, self.bitext.languages)]
        boxes = [*map(text_box, names, map(as_lines, self.bitext.pairs[at].cells))]

        def save() -> None:
            # Qt's plain text would lose the no-break spaces.
            self._corrections.edit(at, [box.document().toRawText().replace("\u2029", "\n") for box in boxes])
            self._run(lambda: at)

        advice = label("Each line is a sentence. Start a new line to cut one in two.", "muted")
        confirm = dialog.primary("Confirm", save)
        QShortcut(QKeySequence("Ctrl+Return"), dialog, confirm.click)
        dialog.lay_out(form(*zip(names, boxes, strict=True)), advice, buttons=[confirm])
        boxes[self.table.side].setFocus()
        dialog.open()

    def _offer_memories(self, chosen: str) -> None:
        library = self._desk.library
        names = {memory.name: memory.name for memory in store.list_memories(library)}
        new = store.free_name(library, Path(self.bitext.names[0]).stem)
        self.into.offer({new: f"A new one, {new}"} | names, chosen)

    def _save(self, *, closing: bool = False) -> None:
        name = self.into.value

        def tell(done: "Imported") -> None:
            self._offer_memories(name)
            self.banner.say(f"Saved in {name}: {done.added:,} added, {done.duplicates:,} already there", brief=True)
            self.saved.emit(name)
            if closing:
                self.reject()

        self._start_saving("save_to_memory", tell, name=name)

    def _save_tmx(self) -> None:
        def tell(saved: "SavedFiles") -> None:
            message = f"Saved {counted(saved.sound, 'pair')} in {saved.path}"
            if saved.doubtful_path:
                message += f", and {counted(saved.doubtful, 'doubtful pair')} apart in {saved.doubtful_path.name}"
            self.banner.say(message, brief=not saved.doubtful_path)

        if path := files.choose_new_file(
            self, "Save the pairs", f"{Path(self.bitext.names[1]).stem}.tmx", "TMX (*.tmx)"
        ):
            self._start_saving("save_tmx", tell, path=path, replace=True)

    def _start_saving(self, operation: str, tell: Callable[[Any], object], **place: object) -> None:
        # Correcting may go on meanwhile.
        bitext, latest = replace(self.bitext, pairs=[*self.bitext.pairs]), self._corrections.latest

        def finish(result: object) -> None:
            self._saved = latest
            tell(result)

        options = {"bitext": bitext, "sure_only": self.sure_only.isChecked(), **place}
        self._desk.jobs.start(self, "Saving", tasks.Call(f"dragoman.bitext.saving:{operation}", **options), finish)
