"""Correcting an alignment, and saving it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from dragoman.bitext.correcting import Corrections, CorrectionStep, as_lines
from dragoman.bitext.pairs import Bitext, PairState, SavedFiles
from dragoman.gui.actions import ACTIONS
from dragoman.gui.background.work import Background
from dragoman.gui.bitext.table import PairTable
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError, ask, bind_keys
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import language_name, tr, worded
from dragoman.gui.messages import Offer, guarded
from dragoman.gui.widgets import ValueBox, button, check_box, form, label, row, shrinkable, text_box, tool
from dragoman.memory import store
from dragoman.operations.aligning import save_pairs_as_tmx, save_pairs_to_memory
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.memory.importing import Imported


class _Command(NamedTuple):
    title: str
    icon: str
    key: str  # or the name of the editor's like action, whose key the user may have chosen
    run: Callable[[], int | None]  # gives the row to go to
    is_titled: bool = True  # or else its button shows only the icon


class AlignmentDialog(Dialog):
    saved = Signal(str)  # in the memory of that name

    def __init__(
        self, parent: QWidget, background: Background, keymap: Keymap, bitext: Bitext, memory: str = ""
    ) -> None:
        super().__init__(parent, tr("Check the alignment"), 1280, 780)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._background, self._keymap, self.bitext = background, keymap, bitext
        self._corrections = Corrections(bitext.pairs)
        self._saved = self._corrections.latest
        self.table, self.summary = PairTable(bitext), shrinkable(label(worded(bitext.summary), "muted"))
        self.table.activated.connect(guarded(self, self._edit))
        self.into, self.sure_only = ValueBox[str](tr("Memory"), {}), check_box(tr("Leave out doubtful pairs"))
        self._offer_memories(memory)
        foot = row(self.summary, self.sure_only, label(tr("Memory")), self.into, stretch=[1])
        saving = button(tr("Save as TMX…"), self._save_tmx), button(tr("Save to the memory"), self._save, "primary")
        saving[1].setShortcut(QKeySequence.StandardKey.Save)
        tools = row(*self._tools(), None, spacing=4)
        self.lay_out(tools, self.table, foot, buttons=saving, leave=tr("Close"))
        self.table.setFocus()

    def reject(self) -> None:
        if self._corrections.latest is self._saved:
            super().reject()
        else:
            question = tr("They go to the memory {name}, or else they are lost.", name=self.into.value)
            discard = Offer(tr("Discard"), super().reject)
            ask(self, tr("Save your corrections?"), question, tr("Save"), partial(self._save, closing=True), [discard])

    def _commands(self) -> list[_Command]:
        table, steps, next_unpaired = self.table, self._corrections, partial(self._next, PairState.UNPAIRED)
        return [
            _Command(tr("Confirm"), "check", "confirm", self._confirm),
            _Command(tr("Next doubtful"), "help-circle-outline", "next_risky", partial(self._next, PairState.DOUBTFUL)),
            _Command(tr("Previous doubtful"), "", "previous_risky", partial(self._next, PairState.DOUBTFUL, -1)),
            _Command(tr("Next unpaired"), "link-variant-off", "next_unconfirmed", next_unpaired),
            _Command(tr("Join"), "arrow-collapse-vertical", "merge", lambda: steps.join(table.selected)),
            _Command(tr("Split"), "arrow-split-horizontal", "split", lambda: steps.split(table.at)),
            _Command(tr("Move up"), "arrow-up", "Alt+Up", lambda: steps.move_up(table.at, table.side), False),
            _Command(tr("Move down"), "arrow-down", "Alt+Down", lambda: steps.move_down(table.at, table.side), False),
            _Command(tr("Unpair"), "link-variant-remove", "Del", lambda: steps.unpair(table.selected)),
            _Command(tr("Edit…"), "pencil-outline", "F2", self._edit, False),
            _Command(tr("Undo"), "undo", "undo", steps.undo, False),
            _Command(tr("Redo"), "redo", "redo", steps.redo, False),
        ]

    def _tools(self) -> Iterator[QWidget]:
        """Bind each command to its key, and yield a button for each that has an icon."""
        for command in self._commands():
            key, run = QKeySequence(command.key), partial(self._run, command.run)
            if command.key in ACTIONS:
                chosen = self._keymap.actions[command.key].shortcut()
                key = QKeySequence(ACTIONS[command.key].key) if chosen.isEmpty() else chosen
            QShortcut(key, self, run)
            if command.icon:
                title, icon = command.title, command.icon
                made = button(title, run, icon=icon) if command.is_titled else tool(icon, title, run)
                named = key.toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")
                made.setToolTip(f"{title} ({named})")
                yield made

    def _run(self, step: Callable[[], int | None]) -> None:
        try:
            if (at := step()) is not None:
                self.table.go(at)
        except DragomanError as error:
            self.banner.say(error.message, brief=True)
        self.summary.setText(worded(self.bitext.summary))

    def _confirm(self) -> int:
        return self._corrections.confirm(self.table.selected) + 1

    def _next(self, state: PairState, step: int = 1) -> int:
        if (at := self._corrections.next_in(state, self.table.at, step)) is None:
            raise InputError(tr("No row is doubtful") if state is PairState.DOUBTFUL else tr("No row is unpaired"))
        return at

    def _edit(self) -> None:
        at, dialog = self.table.at, Dialog(self, tr("Edit the pair"), 760, 440)
        names = [*map(language_name, self.bitext.languages)]
        boxes = [*map(text_box, names, map(as_lines, self.bitext.pairs[at].cells))]

        def save() -> None:
            # Qt's plain text would lose the no-break spaces.
            self._corrections.edit(at, [box.document().toRawText().replace("\u2029", "\n") for box in boxes])
            self._run(lambda: at)

        advice = label(tr("Each line is a sentence. Start a new line to cut one in two."), "muted")
        confirm = dialog.primary(tr("Confirm"), save)
        bind_keys(dialog, confirm.click, "Ctrl+Return")
        dialog.lay_out(form(*zip(names, boxes, strict=True)), advice, buttons=[confirm])
        boxes[self.table.side].setFocus()
        dialog.open()

    def _offer_memories(self, chosen: str) -> None:
        library = self._background.library
        names = {memory.name: memory.name for memory in store.list_memories(library)}
        new = store.free_name(library, Path(self.bitext.names[0]).stem)
        self.into.offer({new: tr("A new one, {name}", name=new)} | names, chosen)

    def _save(self, *, closing: bool = False) -> None:
        name, sure_only = self.into.value, self.sure_only.isChecked()
        bitext, latest = self._snapshot()

        def tell(done: "Imported") -> None:
            self._saved = latest
            self._offer_memories(name)
            values = {"name": name, "added": done.added, "duplicates": done.duplicates}
            self.banner.say(tr("Saved in {name}: {added:,} added, {duplicates:,} already there", **values), brief=True)
            self.saved.emit(name)
            if closing:
                self.reject()

        self._background.job(self, tr("Saving"), save_pairs_to_memory, bitext, name, sure_only=sure_only).then(tell)

    def _save_tmx(self) -> None:
        def tell(saved: SavedFiles) -> None:
            self._saved = latest
            if saved.doubtful_path:
                told = tr(
                    "Saved {count:# pair|# pairs} in {path}, "
                    "and {doubtful:# doubtful pair|# doubtful pairs} apart in {other}",
                    count=saved.sound,
                    path=saved.path,
                    doubtful=saved.doubtful,
                    other=saved.doubtful_path.name,
                )
            else:
                told = tr("Saved {count:# pair|# pairs} in {path}", count=saved.sound, path=saved.path)
            self.banner.say(told, brief=not saved.doubtful_path)

        name, sure_only = f"{Path(self.bitext.names[1]).stem}.tmx", self.sure_only.isChecked()
        if path := files.choose_new_file(self, tr("Save the pairs"), name, tr("TMX (*.tmx)")):
            bitext, latest = self._snapshot()
            save = partial(save_pairs_as_tmx, sure_only=sure_only, replace=True)
            self._background.job(self, tr("Saving"), save, bitext, path).then(tell)

    def _snapshot(self) -> tuple[Bitext, CorrectionStep | None]:
        """Return a copy of the pairs and the latest correction in it, as correcting may go on while they are saved."""
        return replace(self.bitext, pairs=[*self.bitext.pairs]), self._corrections.latest
