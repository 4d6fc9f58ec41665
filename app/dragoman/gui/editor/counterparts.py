"""The word under the cursor: lighting its counterparts on the other side, and offering other ways to go on from it."""

from functools import partial
from typing import TYPE_CHECKING

from dragoman.assistance.linking import Link, linked_to
from dragoman.assistance.suggestions import Choice
from dragoman.gui.marks import Look, Mark
from dragoman.gui.widgets import pop_up, timer
from dragoman.gui.wording import counted
from dragoman.library import preferences
from dragoman.text.tagged import Text
from dragoman.text.words import Word, word_at

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_PAUSE = 300  # milliseconds


class Counterparts:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._grid = bench, bench.grid
        self._companion = bench.helpers.companion
        self._links: list[Link] = []
        self._aligning = timer(bench, _PAUSE, self._align)
        for signal in (self._grid.typed, self._grid.moved, self._grid.source.loaded, self._grid.target.loaded):
            signal.connect(self.forget)
        for cell in (self._grid.source, self._grid.target):
            cell.cursorPositionChanged.connect(self._light)
            cell.state_changed.connect(self._light)

    def forget(self) -> None:
        self._companion.forget("links")
        self._take_links([])
        self._aligning.start()

    def offer_alternatives(self) -> None:
        row, target = self._bench.editable(), self._grid.target
        if not (word := word_at(target.text.plain, target.offset)):
            self._bench.hint("Put the cursor on a word of the target first")
            return
        self._bench.hint(f"Looking for other ways to go on from {word.text}…")
        then = partial(self._show_choices, row.id, target.text, word)
        self._companion.ask(self._bench, "alternatives", row.id, target.text, word, then=then)

    def _align(self) -> None:
        target = self._grid.target
        if (row := self._grid.current) and target.text.plain.strip() and preferences.ALIGNED_WORDS.get():
            # Half a sentence aligns badly, so the grey text stands in for the rest.
            whole = target.text.plain + target.grey.plain
            self._companion.ask(self._bench, "links", row.source.plain, whole, then=self._take_links)

    def _take_links(self, links: list[Link]) -> None:
        had_any, self._links = bool(self._links), links
        if links or had_any:
            self._light(afresh=True)

    def _light(self, *, afresh: bool = False) -> None:
        if not (self._links or afresh):
            return
        source, target, cell = self._grid.source, self._grid.target, self._grid.cell
        links = linked_to(self._links, cell.offset, cell.offset + len(cell.selection.plain), in_target=cell is target)
        source.mark("linked", [Mark(*link.source, Look.LINKED) for link in links if cell is target])
        target.mark("linked", [Mark(*link.target, Look.LINKED) for link in links if cell is source])

    def _is_unchanged(self, segment_id: int, text: Text) -> bool:
        row, target = self._grid.current, self._grid.target
        return bool(row and row.id == segment_id and target.text == text and not target.is_composing)

    def _show_choices(self, segment_id: int, text: Text, word: Word, choices: list[Choice]) -> None:
        self._bench.hint(f"{counted(len(choices), 'other way')} to go on from {word.text}")
        target = self._grid.target
        if choices and self._is_unchanged(segment_id, text) and target.hasFocus():
            target.select(Mark(word.start, word.start, Look.ADDED))
            place = target.mapToGlobal(target.cursorRect().bottomLeft())
            choose = partial(self._choose, segment_id, text, word)
            terms = [(f"{each.words}\tGlossary", partial(choose, each)) for each in choices if each.is_term]
            others = [(f"{each.shown} …", partial(choose, each)) for each in choices if not each.is_term]
            pop_up(target, place, terms, others)

    def _choose(self, segment_id: int, text: Text, word: Word, choice: Choice) -> None:
        then = partial(self._rewrite, segment_id, text, word)
        self._bench.hint("Rewriting the rest of the sentence…")
        self._companion.ask(self._bench, "rewritten", segment_id, text, word, choice, then=then)

    def _rewrite(self, segment_id: int, text: Text, word: Word, new: Text) -> None:
        """As one edit, so that undoing it leaves the typing before it."""
        if not self._is_unchanged(segment_id, text):
            self._bench.hint("The sentence was not rewritten, as you had gone on")
            return
        self._bench.editable()
        self._bench.hint(f"Rewritten. {self._bench.desk.keymap.key('undo')} takes it back")
        target = self._grid.target
        target.selectAll()
        target.put(new.parts())
        target.select(Mark(word.start, word.start, Look.ADDED))
