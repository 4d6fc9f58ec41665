"""Grey text that continues the typing, and taking it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from dragoman.assistance.suggestions import Completion, InlineSuggestion, first_word
from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.panels.matches import MatchesPanel
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.operations.editor.completion import CompletionService
from dragoman.text.tagged import Text

_PASSING_THROUGH = 150  # milliseconds in an empty row before a model is asked


class TypingCompletion(QObject):
    suggested = Signal()  # a model has given grey text

    def __init__(
        self, grid: Grid, matches: MatchesPanel, service: ServiceProcess[CompletionService], keymap: Keymap
    ) -> None:
        super().__init__(grid)
        self._grid, self._target, self._matches, self._service = grid, grid.target, matches, service
        self._following = InlineSuggestion()
        self._is_on = self._is_typing = False
        self._asking = timer(grid, 0, self._ask)
        grid.moved.connect(self.begin)
        grid.session.layout_changed.connect(self.begin)  # the source may have been split or merged
        grid.typed.connect(self._go_on)
        self._target.loaded.connect(self._stop)
        for signal in (self._target.cursorPositionChanged, self._target.selectionChanged, self._target.state_changed):
            signal.connect(self._show)
        keymap.handle(
            ActionScope.SEGMENT,
            take_word=partial(self.take, whole=False),
            take_rest=partial(self.take, whole=True),
            toggle_completion=self.toggle,
        )
        matches.model().rowsInserted.connect(lambda: self._asking.start(_PASSING_THROUGH))

    def begin(self) -> None:
        """Forget the completions so far, and read the setting again."""
        self._service.forget(self._grid, CompletionService.complete)
        self._following, self._is_on = InlineSuggestion(), preferences.COMPLETION.get()
        self._stop()

    def take(self, *, whole: bool) -> None:
        if not (grey := self._target.grey).is_blank:
            self._target.put((grey if whole else first_word(grey)).parts())

    def toggle(self) -> None:
        preferences.COMPLETION.set(not self._is_on)
        self.begin()
        state = tr("Completion while typing is on") if self._is_on else tr("Completion while typing is off")
        self._grid.session.hint(state)

    @property
    def _is_wanted(self) -> bool:
        """Whether to complete: while typing at the end, or in an empty target, but not while only moving the cursor."""
        target, cursor = self._target, self._target.textCursor()
        is_at_end = cursor.atEnd() and not cursor.hasSelection()
        is_free = self._is_on and target.hasFocus() and not target.isReadOnly() and not target.is_composing
        return is_free and is_at_end and (self._is_typing or target.document().isEmpty())

    def _stop(self) -> None:
        self._is_typing = False
        self._target.suggest(Text())
        self._asking.start(_PASSING_THROUGH)

    def _go_on(self) -> None:
        self._is_typing = True
        self._show()

    def _show(self) -> None:
        self._is_typing &= self._target.textCursor().atEnd()
        is_wanted = self._is_wanted
        self._target.suggest(self._following.rest(self._target.text) if is_wanted else Text())
        if is_wanted and (self._is_typing or not self._asking.isActive()):
            self._asking.start(0)

    def _ask(self) -> None:
        if not (row := self._grid.current) or not self._is_wanted:
            return
        following, typed, offered = self._following, self._target.text, self._matches.suggestions
        following.drafts = [each.target for each in offered if each.origin.is_machine or (each.score or 0) >= 100]
        self._target.suggest(following.rest(typed))
        if following.asks(typed):
            query = self._service.query_each(self._grid, CompletionService.complete, row.id, typed)
            query.then(partial(self._take_answer, following))

    def _take_answer(self, following: InlineSuggestion, completion: Completion) -> None:
        following.take(completion)
        self._show()
        if not self._target.grey.is_blank:
            self.suggested.emit()
