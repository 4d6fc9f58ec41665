"""Suggestions for the current segment: the memory's matches, the machine's draft, and then examples by meaning."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from rapidfuzz import fuzz

from dragoman.formats.units import Origin, Status
from dragoman.gui.background.answers import Example, Suggestion
from dragoman.gui.badges import Badge, match_badge, origin_badge
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import Line, Look, Mark, tracked, whole
from dragoman.gui.panels.concordance import insert
from dragoman.gui.wording import joined, sentence
from dragoman.projects.edits.editing import save_target
from dragoman.projects.intake.predecessors import translated_predecessors
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_REFERENCE = Badge("Ref")


class MatchesPanel(Cards[Suggestion | Example]):
    answered = Signal()  # the memories have

    def __init__(self, bench: "Workbench") -> None:
        super().__init__("Matches", self._choose)
        self._bench = bench
        self._matches: list[Suggestion] | None = None
        self._has_answered = False
        self._draft: Suggestion | str = ""
        self._examples: list[Example] = []

    @property
    def suggestions(self) -> list[Suggestion]:
        """What a key can apply, which is never an example."""
        return [each for each in self.values if isinstance(each, Suggestion)]

    @property
    def has_no_match(self) -> bool:
        return self._matches == []

    def forget(self) -> None:
        """At once, so that a quick key never applies the last segment's match."""
        self._matches, self._draft, self._examples = None, "", []
        self.fill([], "Opening the memories…" * (not self._has_answered))

    def show_matches(self, matches: list[Suggestion]) -> None:
        earlier = [each for each in self._before_the_update() if all(it.target != each.target for it in matches)]
        self._matches, self._has_answered = [*earlier, *matches], True
        self.show_examples(self._examples)
        self.answered.emit()

    def show_examples(self, examples: list[Example]) -> None:
        self._examples = examples if self.has_no_match else []
        self._show()

    def show_draft(self, draft: Suggestion | str) -> None:
        self._draft = draft
        self._show()

    def apply(self, suggestion: Suggestion) -> None:
        row = self._bench.editable()
        self._bench.session.do(save_target, row.id, suggestion.target, suggestion.origin, suggestion.score)
        self._bench.grid.setFocus()
        if row.source.tags and not suggestion.target.tags:
            then = partial(self._take_tags, row.id, suggestion)
            self._bench.helpers.companion.ask(self._bench, "with_tags", row.source, suggestion.target, then=then)

    def _before_the_update(self) -> Iterator[Suggestion]:
        """What the segment said before its source changed, however unlike the two sources are."""
        row, session = self._bench.grid.current, self._bench.session
        for earlier in translated_predecessors(session.library, row.id)[:2] if row and not row.is_finished else ():
            assert row
            source = tracked(earlier.source, row.source, session.project.job.source_language)
            score = min(int(fuzz.ratio(earlier.source.plain, row.source.plain)), 99)
            yield Suggestion(earlier.target, Origin.MEMORY, score, "Before the source changed", source)

    def _choose(self, chosen: Suggestion | Example) -> None:
        if isinstance(chosen, Suggestion):
            self.apply(chosen)
        else:
            insert(self._bench, chosen)

    def _take_tags(self, segment_id: int, applied: Suggestion, tagged: Text | None) -> None:
        """Unless the translator has begun on it meanwhile."""
        grid = self._bench.grid
        is_waiting = grid.current and grid.current.id == segment_id and grid.current.status is Status.DRAFT
        is_untouched = grid.target.text == applied.target and grid.target.textCursor().position() == 0
        if tagged and is_waiting and is_untouched and not grid.target.is_composing:
            self._bench.session.do(save_target, segment_id, tagged, applied.origin, applied.score)

    def _show(self) -> None:
        # The draft waits for the matches, so that no suggestion's number ever changes.
        if self._matches is not None:
            suggestions = [*self._matches, *([] if isinstance(self._draft, str) else [self._draft])]
            why = sentence(self._draft) if isinstance(self._draft, str) and self._draft else ""
            cards = [(self._card(each, number), each) for number, each in enumerate(suggestions, 1)]
            examples = [
                (Card(each.lines, joined("Not a match", each.caption), _REFERENCE), each) for each in self._examples
            ]
            self.fill([*cards, *examples], f"No match in the memories. {why}")

    def _card(self, suggestion: Suggestion, number: int) -> Card:
        key = self._bench.desk.keymap.key(f"apply_{number}")
        target = whole(suggestion.target, language=self._bench.session.project.job.target_language)
        if suggestion.origin is not Origin.MEMORY or not (source := suggestion.source):
            return Card([target], joined("Machine draft", suggestion.caption), origin_badge(suggestion.origin), key)
        source = Line(source.text, source.language, (Mark(0, len(source.text.plain), Look.MUTED), *source.marks))
        return Card([source, target], suggestion.caption, match_badge(suggestion.score or 0), key)
