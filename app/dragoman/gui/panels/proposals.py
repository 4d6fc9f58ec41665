"""The LLM's fix or rewrite for the current segment, as a difference to accept or reject."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dragoman.assistance.rewrite_goals import REWRITE_GOALS, RewriteGoal, custom_goal
from dragoman.gui.background.queries import Query
from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs.base import ask_text
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import capitalised, sentence, tr, worded
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.panels.docks import raise_panel
from dragoman.gui.widgets import button, column, label, pop_up, row, shrinkable
from dragoman.operations.editor.highlights import Look, styled_line, tracked_changes
from dragoman.operations.editor.revision import RevisionService
from dragoman.projects.drafts.fixing import accept, is_as_it_was, translation_to_change
from dragoman.projects.segments import Row
from dragoman.quality.findings import Finding

if TYPE_CHECKING:
    from dragoman.assistance.revising import Outcome, Proposal


class _Asked(NamedTuple):
    segment: Row  # as it was then
    outcome: "Outcome | None" = None  # None while the LLM is at work


class ProposalView(QWidget):
    """Keeps each proposal with its segment until it is accepted or rejected, so the translator can work on."""

    changed = Signal()

    def __init__(self, grid: Grid, revision: ServiceProcess[RevisionService], keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session, self._revision, self._keymap = grid, grid.session, revision, keymap
        keymap.handle(
            ActionScope.SEGMENT, rewrite=self.choose_rewrite, accept_proposal=self.accept, reject_proposal=self.reject
        )
        self._asked: dict[int, _Asked] = {}
        self._own_words = ""
        self.cards: CardList[None] = CardList(tr("Proposal"), lambda _: self.accept(), gutter=0)
        self._risk = shrinkable(label(role="muted"))
        self._rejecting = button("", self.reject, "quiet")
        self._accepting = button(tr("Accept"), self.accept, "primary")
        foot = row(self._risk, self._rejecting, self._accepting, margin=(10, 4, 6, 4), stretch=[1])
        self.setLayout(column(self.cards, foot, spacing=0))
        self.setFocusProxy(self.cards)

    def show_segment(self, segment: Row | None) -> bool:
        """Show what was asked or proposed for a segment. Return whether there is anything."""
        if not segment or not (asked := self._asked.get(segment.id)):
            return False
        outcome, is_stale = asked.outcome, not is_as_it_was(asked.segment, segment)
        if isinstance(outcome, str) and is_stale:
            del self._asked[segment.id]
            return False
        if outcome is None:
            self._show_text(tr("The LLM is at work. You can go on meanwhile."), tr("Stop"))
        elif isinstance(outcome, str):
            self._show_text(sentence(outcome), tr("Close"))
        else:
            self.cards.fill([(self._card(asked.segment, outcome), None)])
            self._risk.setText(tr("The segment has changed") if is_stale else worded(outcome.risks))
            self._rejecting.setText(tr("Reject"))
            self._accepting.show()
            self._accepting.setEnabled(not is_stale)
        for made, action in ((self._accepting, "accept_proposal"), (self._rejecting, "reject_proposal")):
            made.setToolTip(self._keymap.key(action))
        return True

    def fix(self, fault: Finding) -> None:
        segment = self._saved_row()
        self._ask(segment, self._revision.query(self, RevisionService.fix, segment, fault))

    def choose_rewrite(self) -> None:
        def in_own_words(words: str) -> None:
            self._own_words = words
            self.rewrite(custom_goal(words))

        self._saved_row()
        ways = [(capitalised(worded(goal.title)), partial(self.rewrite, goal)) for goal in REWRITE_GOALS.values()]
        own = partial(ask_text, self, tr("Rewrite"), tr("How"), tr("Rewrite"), in_own_words, self._own_words)
        cell = self._grid.target
        pop_up(self, cell.mapToGlobal(cell.rect().bottomLeft()), ways, [(tr("In your own words…"), own)])

    def rewrite(self, goal: RewriteGoal) -> None:
        segment = self._saved_row()
        self._ask(segment, self._revision.query(self, RevisionService.rewrite, segment, goal))

    def accept(self) -> None:
        asked = self._asked.get(self._grid.require_editable().id)
        if not asked or not asked.outcome or isinstance(asked.outcome, str):
            self._session.hint(tr("Nothing is proposed for this segment"))
            return
        self._session.do(accept, self._session.project.id, [(asked.segment, asked.outcome)])
        self.reject()

    def reject(self) -> None:
        segment_id = self._grid.require_current().id
        self._revision.forget(self, segment_id)
        if (asked := self._asked.pop(segment_id, None)) and asked.outcome is None:
            self._revision.stop_if_idle()  # nobody waits for what it is working on
        self.changed.emit()
        self._grid.setFocus()

    def restart(self) -> None:
        """Drop what is under way, as the policy or the server may have changed."""
        self._asked = {segment_id: asked for segment_id, asked in self._asked.items() if asked.outcome}
        self.changed.emit()

    def _saved_row(self) -> Row:
        """Return the current segment with its typing saved. Fail if it has no translation to work on."""
        self._session.begin_step()
        segment = self._grid.require_editable()
        translation_to_change(segment)
        return segment

    def _show_text(self, text: str, closing: str) -> None:
        self.cards.fill([], text)
        self._risk.clear()
        self._rejecting.setText(closing)
        self._accepting.hide()

    def _ask(self, segment: Row, query: Query["Outcome"]) -> None:
        self._asked[segment.id] = _Asked(segment)
        query.then(partial(self._take, segment), topic=segment.id)
        self.changed.emit()
        raise_panel(self, focus=False)

    def _take(self, segment: Row, outcome: "Outcome") -> None:
        self._asked[segment.id] = _Asked(segment, outcome)
        self.changed.emit()
        if not self._grid.is_current(segment.id):
            back = Offer(tr("Go there"), partial(self._grid.jump, segment.id))
            banner_of(self._grid).say(tr("The LLM has answered for a segment that you have left"), back, brief=True)
        elif not isinstance(outcome, str):
            yes, no = self._keymap.key("accept_proposal"), self._keymap.key("reject_proposal")
            self._session.hint(tr("{yes} accepts the proposal, and {no} rejects it", yes=yes, no=no))

    def _card(self, segment: Row, proposal: "Proposal") -> Card:
        difference = tracked_changes(segment.target, proposal.target, self._session.project.job.target_language)
        lines = [difference, styled_line(worded(proposal.explanation), Look.MUTED)]
        if proposal.remark:
            lines.append(styled_line(tr("The LLM says: {remark}", remark=proposal.remark), Look.MUTED))
        return Card(lines)
