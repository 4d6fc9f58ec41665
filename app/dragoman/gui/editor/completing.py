"""Grey text that continues the typing, and taking it."""

from functools import partial
from typing import TYPE_CHECKING

from dragoman.assistance.suggestions import Completion, Following, first_word
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_PASSING_THROUGH = 150  # milliseconds in an empty row before a model is asked


class Completing:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._target = bench, bench.grid.target
        self._companion = bench.helpers.companion
        self._following = Following()
        self._is_on = self._is_typing = False
        self._asking = timer(bench, 0, self._ask)
        bench.grid.moved.connect(self.begin)
        bench.session.relaid.connect(self.begin)  # the source may have been split or merged
        bench.grid.typed.connect(self._go_on)
        self._target.loaded.connect(self._stop)
        for signal in (self._target.cursorPositionChanged, self._target.selectionChanged, self._target.state_changed):
            signal.connect(self._show)
        bench.panels.matches.model().rowsInserted.connect(lambda: self._asking.start(_PASSING_THROUGH))

    def begin(self) -> None:
        self._companion.forget("complete")
        self._following, self._is_on = Following(), preferences.COMPLETION.get()
        self._stop()

    def take(self, *, whole: bool) -> None:
        if not (grey := self._target.grey).is_blank:
            self._target.put((grey if whole else first_word(grey)).parts())

    def toggle(self) -> None:
        preferences.COMPLETION.set(not self._is_on)
        self.begin()
        self._bench.hint(f"Completion while typing is {'on' if self._is_on else 'off'}")

    @property
    def _is_wanted(self) -> bool:
        """Only while typing at the end, or in an empty target. Going through a draft with the cursor is not typing."""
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
        if not (row := self._bench.grid.current) or not self._is_wanted:
            return
        following, typed, offered = self._following, self._target.text, self._bench.panels.matches.suggestions
        following.drafts = [each.target for each in offered if each.origin.is_machine or (each.score or 0) >= 100]
        self._target.suggest(following.rest(typed))
        if following.asks(typed):
            self._companion.stream(self._bench, "complete", row.id, typed, then=partial(self._take_answer, following))

    def _take_answer(self, following: Following, completion: Completion) -> None:
        following.take(completion)
        self._show()
        if not self._target.grey.is_blank:
            self._bench.counterparts.forget()
