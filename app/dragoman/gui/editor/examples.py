"""Examples by meaning for a segment with no match, and the indexing that they need, in the translator's pauses."""

from functools import partial
from typing import TYPE_CHECKING

from dragoman.gui.background.answers import Example
from dragoman.gui.widgets import timer
from dragoman.library import preferences

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

# Milliseconds.
_AFTER_TYPING = 1500
_DURING_A_JOB = 5000
_WORTH_TELLING = 200  # texts


class Examples:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._clerk = bench.helpers.clerk
        self._is_wanted = preferences.EXAMPLES_BY_MEANING.get()
        self._has_grown = False
        # Nothing is asked for a row that is only passed through.
        pause = timer(bench, 150, self._ask)
        bench.panels.matches.answered.connect(lambda: pause.start())
        self._indexing = timer(bench, _AFTER_TYPING, self._index)
        for signal in (bench.grid.typed, bench.grid.moved, bench.session.relaid):
            signal.connect(lambda: self._indexing.start(_AFTER_TYPING))

    def restart(self) -> None:
        self._is_wanted = preferences.EXAMPLES_BY_MEANING.get()
        self._bench.status.indexing.hide()
        self._indexing.start(_AFTER_TYPING)

    def _ask(self) -> None:
        if self._is_wanted and (row := self._bench.grid.current) and self._bench.panels.matches.has_no_match:
            self._clerk.ask(self._bench, "find", row.id, then=partial(self._show, row.id))

    def _show(self, segment_id: int, examples: list[Example]) -> None:
        if (row := self._bench.grid.current) and row.id == segment_id:
            self._bench.panels.matches.show_examples(examples)

    def _index(self) -> None:
        if self._bench.desk.jobs.running:
            self._bench.status.indexing.hide()
            self._indexing.start(_DURING_A_JOB)
        elif self._is_wanted:
            self._clerk.ask(self._bench, "index", then=self._go_on)

    def _go_on(self, counts: tuple[int, int]) -> None:
        done, left = counts
        self._bench.status.indexing.setText(f"Indexing by meaning: {left:,} to go")
        self._bench.status.indexing.setVisible(left >= _WORTH_TELLING)
        self._has_grown |= bool(done)
        if self._has_grown and not left:
            self._has_grown = False
            self._ask()
        if done and left and not self._indexing.isActive():
            self._indexing.start(0)
