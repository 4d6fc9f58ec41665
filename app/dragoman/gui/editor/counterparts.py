"""The word under the cursor: highlighting its counterparts, and offering other ways to go on from it."""

from functools import partial

from dragoman.assistance.linking import Link, linked_to
from dragoman.assistance.suggestions import Alternative
from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.widgets import pop_up, timer
from dragoman.library import preferences
from dragoman.operations.editor.completion import CompletionService
from dragoman.operations.editor.highlights import Highlight, Look
from dragoman.text.tagged import Text
from dragoman.text.words import Word, word_at

_PAUSE = 300  # milliseconds


class Counterparts:
    def __init__(self, grid: Grid, service: ServiceProcess[CompletionService], keymap: Keymap) -> None:
        self._grid, self._session, self._service, self._keymap = grid, grid.session, service, keymap
        keymap.handle(ActionScope.SEGMENT, show_alternatives=self.offer_alternatives)
        self._links: list[Link] = []
        self._aligning = timer(grid, _PAUSE, self._align)
        for signal in (self._grid.typed, self._grid.moved, self._grid.source.loaded, self._grid.target.loaded):
            signal.connect(self.forget)
        for cell in (self._grid.source, self._grid.target):
            cell.cursorPositionChanged.connect(self._highlight)
            cell.state_changed.connect(self._highlight)

    def forget(self) -> None:
        """Drop the links between the two sides, and ask for new ones after a pause."""
        self._service.forget(self._grid, CompletionService.links)
        self._take_links([])
        self._aligning.start()

    def offer_alternatives(self) -> None:
        row, target = self._grid.require_editable(), self._grid.target
        if not (word := word_at(target.text.plain, target.offset)):
            self._session.hint(tr("Put the cursor on a word of the target first"))
            return
        self._session.hint(tr("Looking for other ways to go on from {word}…", word=word.text))
        then = partial(self._show_choices, row.id, target.text, word)
        self._service.query(self._grid, CompletionService.alternatives, row.id, target.text, word).then(then)

    def _align(self) -> None:
        target = self._grid.target
        if (row := self._grid.current) and target.text.plain.strip() and preferences.ALIGNED_WORDS.get():
            # Half a sentence aligns badly, so the grey text stands in for the rest.
            whole = target.text.plain + target.grey.plain
            self._service.query(self._grid, CompletionService.links, row.source.plain, whole).then(self._take_links)

    def _take_links(self, links: list[Link]) -> None:
        had_any, self._links = bool(self._links), links
        if links or had_any:
            self._highlight(afresh=True)

    def _highlight(self, *, afresh: bool = False) -> None:
        if not (self._links or afresh):
            return
        source, target, cell = self._grid.source, self._grid.target, self._grid.cell
        links = linked_to(self._links, cell.offset, cell.offset + len(cell.selection.plain), in_target=cell is target)
        source.highlight("linked", [Highlight(*link.source, Look.LINKED) for link in links if cell is target])
        target.highlight("linked", [Highlight(*link.target, Look.LINKED) for link in links if cell is source])

    def _is_unchanged(self, segment_id: int, text: Text) -> bool:
        target = self._grid.target
        return self._grid.is_current(segment_id) and target.text == text and not target.is_composing

    def _show_choices(self, segment_id: int, text: Text, word: Word, choices: list[Alternative]) -> None:
        found = tr("{count:# other way|# other ways} to go on from {word}", count=len(choices), word=word.text)
        self._session.hint(found)
        target = self._grid.target
        if choices and self._is_unchanged(segment_id, text) and target.hasFocus():
            target.select(Highlight(word.start, word.start, Look.ADDED))
            choose = partial(self._choose, segment_id, text, word)
            terms = [(each.words + "\t" + tr("Glossary"), partial(choose, each)) for each in choices if each.is_term]
            others = [(f"{each.shown} …", partial(choose, each)) for each in choices if not each.is_term]
            pop_up(target, target.under_cursor, terms, others)

    def _choose(self, segment_id: int, text: Text, word: Word, choice: Alternative) -> None:
        then = partial(self._rewrite, segment_id, text, word)
        self._session.hint(tr("Rewriting the rest of the sentence…"))
        self._service.query(self._grid, CompletionService.rewritten, segment_id, text, word, choice).then(then)

    def _rewrite(self, segment_id: int, text: Text, word: Word, new: Text) -> None:
        """Put the new sentence in as one edit, so that undoing it leaves the typing before it."""
        if not self._is_unchanged(segment_id, text):
            self._session.hint(tr("The sentence was not rewritten, as you had gone on"))
            return
        self._grid.require_editable()
        self._session.hint(tr("Rewritten. {key} takes it back", key=self._keymap.key("undo")))
        target = self._grid.target
        target.selectAll()
        target.put(new.parts())
        target.select(Highlight(word.start, word.start, Look.ADDED))
