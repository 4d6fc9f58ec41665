"""Examples by meaning for a segment with no match, and the indexing that they need, in the translator's pauses."""

from functools import partial

from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.background.work import Background
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.status import StatusLine
from dragoman.gui.language import tr
from dragoman.gui.panels.matches import MatchesPanel
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.operations.editor.answers import UsageExample
from dragoman.operations.editor.checking import CheckingService

_AFTER_TYPING, _DURING_A_JOB = 1500, 5000  # milliseconds until indexing goes on
_WORTH_TELLING = 200  # texts


class ExampleSearch:
    def __init__(
        self,
        grid: Grid,
        matches: MatchesPanel,
        status: StatusLine,
        service: ServiceProcess[CheckingService],
        background: Background,
    ) -> None:
        self._grid, self._matches, self._status = grid, matches, status
        self._service, self._background = service, background
        self._is_wanted = preferences.EXAMPLES_BY_MEANING.get()
        self._has_grown = False
        # Nothing is asked for a row that is only passed through.
        pause = timer(grid, 150, self._ask)
        matches.answered.connect(lambda: pause.start())
        self._indexing = timer(grid, _AFTER_TYPING, self._index)
        for signal in (grid.typed, grid.moved, grid.session.layout_changed):
            signal.connect(lambda: self._indexing.start(_AFTER_TYPING))

    def restart(self) -> None:
        self._is_wanted = preferences.EXAMPLES_BY_MEANING.get()
        self._status.indexing.hide()
        self._indexing.start(_AFTER_TYPING)

    def _ask(self) -> None:
        if self._is_wanted and (row := self._grid.current) and self._matches.has_no_match:
            self._service.query(self._grid, CheckingService.find_examples, row.id).then(partial(self._show, row.id))

    def _show(self, segment_id: int, examples: list[UsageExample]) -> None:
        if self._grid.is_current(segment_id):
            self._matches.show_examples(examples)

    def _index(self) -> None:
        if self._background.running:
            self._status.indexing.hide()
            self._indexing.start(_DURING_A_JOB)
        elif self._is_wanted:
            self._service.query(self._grid, CheckingService.index_examples).then(self._go_on)

    def _go_on(self, counts: tuple[int, int]) -> None:
        done, left = counts
        self._status.indexing.setText(tr("Indexing by meaning: {count:,} to go", count=left))
        self._status.indexing.setVisible(left >= _WORTH_TELLING)
        self._has_grown |= bool(done)
        if self._has_grown and not left:
            self._has_grown = False
            self._ask()
        if done and left and not self._indexing.isActive():
            self._indexing.start(0)
