"""Suggestions for the current segment: the memory's matches, the machine's draft, and then examples by meaning."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal
from rapidfuzz import fuzz

from dragoman.formats.units import Origin, Status
from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.badges import Badge, match_badge, origin_badge
from dragoman.gui.cards import Card, CardList
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, sentence, tr
from dragoman.operations.editor.answers import Suggestion, UsageExample
from dragoman.operations.editor.completion import CompletionService
from dragoman.operations.editor.highlights import Highlight, Look, styled_line, tracked_changes
from dragoman.projects.edits.editing import save_target
from dragoman.projects.history import translated_predecessors
from dragoman.text.emphasis import without_added
from dragoman.text.tagged import Text

_REFERENCE = Badge(tr("Ref"))


class MatchesPanel(CardList[Suggestion | UsageExample]):
    answered = Signal()  # the memories' matches for the current segment have come

    def __init__(self, grid: Grid, completion: ServiceProcess[CompletionService], keymap: Keymap) -> None:
        super().__init__(tr("Matches"), self._choose)
        self._grid, self._session, self._completion, self._keymap = grid, grid.session, completion, keymap
        numbered = {f"apply_{number}": partial(self._apply_number, number) for number in range(1, 10)}
        keymap.handle(ActionScope.SEGMENT, apply_best=self._apply_best, apply_machine=self._apply_machine, **numbered)
        self._matches: list[Suggestion] | None = None
        self._has_answered = False
        self._draft: Suggestion | str | None = None  # a text is the reason that there is none
        self._examples: list[UsageExample] = []

    @property
    def suggestions(self) -> list[Suggestion]:
        """The cards that a key can apply, which an example is not."""
        return [each for each in self.values if isinstance(each, Suggestion)]

    @property
    def has_no_match(self) -> bool:
        return self._matches == []

    def forget(self) -> None:
        """Empty the panel at once, so that a quick key never applies the last segment's match."""
        self._matches, self._draft, self._examples = None, None, []
        self.fill([], "" if self._has_answered else tr("Opening the memories…"))

    def show_matches(self, matches: list[Suggestion]) -> None:
        earlier = [each for each in self._before_the_update() if all(it.target != each.target for it in matches)]
        self._matches, self._has_answered = [*earlier, *matches], True
        self.show_examples(self._examples)
        self.answered.emit()

    def show_examples(self, examples: list[UsageExample]) -> None:
        self._examples = examples if self.has_no_match else []
        self._show()

    def show_draft(self, draft: Suggestion | str | None) -> None:
        self._draft = draft
        self._show()

    def apply(self, suggestion: Suggestion) -> None:
        row = self._grid.require_editable()
        self._session.do(save_target, row.id, suggestion.target, suggestion.origin, suggestion.score)
        self._grid.setFocus()
        if row.source.tags and not without_added(suggestion.target).tags:
            then = partial(self._take_tags, row.id, suggestion)
            self._completion.query(self, CompletionService.with_tags, row.source, suggestion.target).then(then)

    def _apply_number(self, number: int) -> None:
        if number <= len(self.suggestions):
            self.apply(self.suggestions[number - 1])

    def _apply_best(self) -> None:
        self._apply_number(max(self.currentRow(), 0) + 1)

    def _apply_machine(self) -> None:
        if draft := next((each for each in self.suggestions if each.origin.is_machine), None):
            self.apply(draft)
        else:
            self._session.hint(tr("There is no machine draft for this segment"))

    def _before_the_update(self) -> Iterator[Suggestion]:
        """Yield what the segment said before its source changed, however unlike the two sources are."""
        row, session = self._grid.current, self._session
        if not row or row.is_finished:
            return
        for earlier in translated_predecessors(session.library, row.id)[:2]:
            source = tracked_changes(earlier.source, row.source, session.project.job.source_language)
            score = min(int(fuzz.ratio(earlier.source.plain, row.source.plain)), 99)
            yield Suggestion(earlier.target, Origin.MEMORY, score, (tr("Before the source changed"),), source)

    def _choose(self, chosen: Suggestion | UsageExample) -> None:
        if isinstance(chosen, Suggestion):
            self.apply(chosen)
        else:
            self._grid.insert(chosen.target.text.spaced())

    def _take_tags(self, segment_id: int, applied: Suggestion, tagged: Text | None) -> None:
        """Save the match with its tags placed, unless the translator has begun on it meanwhile."""
        grid = self._grid
        is_waiting = grid.current and grid.current.id == segment_id and grid.current.status is Status.DRAFT
        is_untouched = grid.target.text == applied.target and grid.target.textCursor().position() == 0
        if tagged and is_waiting and is_untouched and not grid.target.is_composing:
            self._session.do(save_target, segment_id, tagged, applied.origin, applied.score)

    def _show(self) -> None:
        # The draft waits for the matches, so that no suggestion's number ever changes.
        if self._matches is None:
            return
        suggestions = [*self._matches, self._draft] if isinstance(self._draft, Suggestion) else self._matches
        reason = sentence(self._draft) if isinstance(self._draft, str) else ""
        cards = [(self._card(each, number), each) for number, each in enumerate(suggestions, 1)]
        not_a_match = tr("Not a match")
        examples = [(Card(each.lines, joined(not_a_match, *each.caption), _REFERENCE), each) for each in self._examples]
        chosen = self.value if self.currentRow() >= 0 else None
        self.fill([*cards, *examples], tr("No match in the memories. {reason}", reason=reason))
        # A draft that comes in must not move the choice, which the Delete key acts on.
        if chosen in self.values:
            self.setCurrentRow(self.values.index(chosen))

    def _card(self, suggestion: Suggestion, number: int) -> Card:
        key = self._keymap.key(f"apply_{number}")
        target = styled_line(suggestion.target, language=self._session.project.job.target_language)
        if suggestion.origin is not Origin.MEMORY or not (source := suggestion.source):
            caption = joined(tr("Machine draft"), *suggestion.caption)
            return Card([target], caption, origin_badge(suggestion.origin), key)
        muted = Highlight(0, len(source.text.plain), Look.MUTED)
        source = source._replace(highlights=(muted, *source.highlights))
        return Card([source, target], joined(*suggestion.caption), match_badge(suggestion.score or 0), key)
