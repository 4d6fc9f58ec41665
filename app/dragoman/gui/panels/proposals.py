"""The LLM's fix or rewrite for the current segment, as a difference to accept or reject."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dragoman.assistance.wishes import WISHES, Wish, own_wish
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import Look, tracked, whole
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import button, column, label, pop_up, row, yielding
from dragoman.projects.drafts.fixing import accept, is_as_it_was, subject_of
from dragoman.projects.segments import Row
from dragoman.quality.findings import Finding

if TYPE_CHECKING:
    from dragoman.assistance.revising import Outcome, Proposal
    from dragoman.gui.workbench import Workbench


class _Asked(NamedTuple):
    segment: Row  # as it was then
    outcome: "Outcome | None" = None  # None while the LLM is at work


class Proposals(QWidget):
    """Each stays with its segment until it is taken or turned down, so the translator can work on meanwhile."""

    changed = Signal()

    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench = bench
        self._asked: dict[int, _Asked] = {}
        self._own_words = ""
        self._proposer = bench.helpers.proposer
        self.cards: Cards[None] = Cards("Proposal", lambda _: self.accept(), gutter=0)
        self._risk = yielding(label(role="muted"))
        self._rejecting, self._accepting = button("", self.reject, "quiet"), button("Accept", self.accept, "primary")
        foot = row(self._risk, self._rejecting, self._accepting)
        foot.setContentsMargins(10, 4, 6, 4)
        foot.setStretch(0, 1)
        self.setLayout(column(self.cards, foot, spacing=0))
        self.setFocusProxy(self.cards)

    def show_row(self, segment: Row | None) -> bool:
        """Whether there is anything to show for it."""
        if not segment or not (asked := self._asked.get(segment.id)):
            return False
        outcome, is_stale = asked.outcome, not is_as_it_was(asked.segment, segment)
        if isinstance(outcome, str) and is_stale:
            del self._asked[segment.id]
            return False
        proposal = None if isinstance(outcome, str) else outcome
        cards = [(self._card(asked.segment, proposal), None)] if proposal else []
        self.cards.fill(cards, outcome if isinstance(outcome, str) else "The LLM is at work. You can go on meanwhile.")
        self._risk.setText("" if not proposal else "The segment has changed" if is_stale else proposal.risks)
        self._accepting.setVisible(bool(proposal))
        self._accepting.setEnabled(not is_stale)
        self._rejecting.setText("Reject" if proposal else "Close" if outcome else "Stop")
        for made, action in ((self._accepting, "accept_proposal"), (self._rejecting, "reject_proposal")):
            made.setToolTip(self._bench.desk.keymap.key(action))
        return True

    def fix(self, fault: Finding) -> None:
        self._ask("fix", fault)

    def choose_rewrite(self) -> None:
        from dragoman.gui.dialogs.base import ask_text

        def in_own_words(words: str) -> None:
            self._own_words = words
            self.rewrite(own_wish(words))

        self._saved_row()
        ways = [(wish.title.capitalize(), partial(self.rewrite, wish)) for wish in WISHES.values()]
        own = partial(ask_text, self, "Rewrite", "How", "Rewrite", in_own_words, self._own_words)
        cell = self._bench.grid.target
        pop_up(self, cell.mapToGlobal(cell.rect().bottomLeft()), ways, [("In your own words…", own)])

    def rewrite(self, wish: Wish) -> None:
        self._ask("rewrite", wish)

    def accept(self) -> None:
        bench = self._bench
        asked = self._asked.get(bench.editable().id)
        if not asked or not asked.outcome or isinstance(asked.outcome, str):
            bench.hint("Nothing is proposed for this segment")
            return
        bench.session.do(accept, bench.session.project.id, [(asked.segment, asked.outcome)])
        self.reject()

    def reject(self) -> None:
        segment_id = self._bench.current().id
        self._proposer.forget(segment_id)
        if (asked := self._asked.pop(segment_id, None)) and asked.outcome is None:
            self._proposer.rest()  # nobody waits for what it is working on
        self.changed.emit()
        self._bench.grid.setFocus()

    def restart(self) -> None:
        """What is under way is dropped, as the policy or the server may have changed."""
        self._asked = {segment_id: asked for segment_id, asked in self._asked.items() if asked.outcome}
        self.changed.emit()

    def _saved_row(self) -> Row:
        """With all its typing, and with a translation to work on."""
        self._bench.session.begin_step()
        subject_of(segment := self._bench.editable())
        return segment

    def _ask(self, method: str, what: Finding | Wish) -> None:
        segment = self._saved_row()
        self._asked[segment.id] = _Asked(segment)
        self._proposer.ask(self, method, segment, what, then=partial(self._take, segment), topic=segment.id)
        self.changed.emit()
        self._bench.panels.show_findings(focus=False)

    def _take(self, segment: Row, outcome: "Outcome") -> None:
        self._asked[segment.id] = _Asked(segment, outcome)
        self.changed.emit()
        current, key = self._bench.grid.current, self._bench.desk.keymap.key
        if not current or current.id != segment.id:
            back = Offer("Go there", partial(self._bench.jump, segment.id))
            self._bench.banner.say("The LLM has answered for a segment that you have left", back, brief=True)
        elif not isinstance(outcome, str):
            self._bench.hint(f"{key('accept_proposal')} accepts the proposal, and {key('reject_proposal')} rejects it")

    def _card(self, segment: Row, proposal: "Proposal") -> Card:
        difference = tracked(segment.target, proposal.target, self._bench.session.project.job.target_language)
        remark = [whole(f"The LLM says: {proposal.remark}", Look.MUTED)] if proposal.remark else []
        return Card([difference, whole(proposal.explanation, Look.MUTED), *remark])
