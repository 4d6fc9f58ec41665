"""Suggestions for the current segment: the memory's matches, and then the machine's draft."""

from typing import TYPE_CHECKING

from dragoman.formats.units import Origin
from dragoman.gui.background.answers import Suggestion
from dragoman.gui.badges import match_badge, origin_badge
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import Line, Look, Mark, whole
from dragoman.gui.wording import joined, sentence
from dragoman.projects.editing import save_target

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench


class MatchesPanel(Cards[Suggestion]):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__("Matches", self.apply)
        self._bench = bench
        self._matches: list[Suggestion] | None = None
        self._draft: Suggestion | str = ""

    def forget(self) -> None:
        """At once, so that a quick key never applies the last segment's match."""
        self._matches, self._draft = None, ""
        self.fill([])

    def show_matches(self, matches: list[Suggestion]) -> None:
        self._matches = matches
        self._show()

    def show_draft(self, draft: Suggestion | str) -> None:
        self._draft = draft
        self._show()

    def apply(self, suggestion: Suggestion) -> None:
        row = self._bench.editable()
        self._bench.session.do(save_target, row.id, suggestion.target, suggestion.origin, suggestion.score)
        self._bench.grid.setFocus()

    def _show(self) -> None:
        # The draft waits for the matches, so that no suggestion's number ever changes.
        if self._matches is not None:
            suggestions = [*self._matches, *([] if isinstance(self._draft, str) else [self._draft])]
            why = sentence(self._draft) if isinstance(self._draft, str) and self._draft else ""
            cards = [(self._card(each, number), each) for number, each in enumerate(suggestions, 1)]
            self.fill(cards, f"No match in the memories. {why}")

    def _card(self, suggestion: Suggestion, number: int) -> Card:
        key = self._bench.desk.keymap.key(f"apply_{number}")
        target = whole(suggestion.target, language=self._bench.session.project.job.target_language)
        if suggestion.origin is not Origin.MEMORY or not (source := suggestion.source):
            return Card([target], joined("Machine draft", suggestion.caption), origin_badge(suggestion.origin), key)
        source = Line(source.text, source.language, (Mark(0, len(source.text.plain), Look.MUTED), *source.marks))
        return Card([source, target], suggestion.caption, match_badge(suggestion.score or 0), key)
