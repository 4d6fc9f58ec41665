"""The status line: the current segment, where text may go, and how far the project has come."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Status
from dragoman.gui.background.work import Background
from dragoman.gui.badges import describe_state
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.risk_strip import RiskStrip
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import joined, tr
from dragoman.gui.widgets import button, label, progress_bar, row, shrinkable, timer
from dragoman.library.database import Library
from dragoman.pipeline.job import Policy
from dragoman.pipeline.server import allowed_server
from dragoman.projects.documents import Tally, tally
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import get_project
from dragoman.projects.review.revision_job import is_revision


class _Overview(NamedTuple):
    tally: Tally
    risky: list[int]
    warned: list[int]


class StatusLine(QWidget):
    dictionary_wanted = Signal()

    def __init__(self, grid: Grid, strip: RiskStrip, background: Background, keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session, self._strip = grid, grid.session, strip
        self._background, self._keymap = background, keymap
        self.segment = shrinkable(label(role="muted"))
        self.spelling = button(tr("Spelling not checked"), self.dictionary_wanted.emit, "quiet")
        self.spelling.setToolTip(tr("There is no dictionary for this language. Click to add one."))
        self.spelling.hide()
        self.indexing = label(role="muted")
        self.indexing.setToolTip(tr("You need not wait: what is indexed so far already gives examples."))
        self.indexing.hide()
        self.privacy, self.progress = label(), label(role="muted")
        self._bar = progress_bar(tr("Share of the words that are confirmed"), 90)
        self._overview = _Overview(Tally(), [], [])
        self._hinting = timer(self, 5000, self.describe)
        self._counting = timer(self, 500, self._count)
        parts = self.segment, self.indexing, self.spelling, self.privacy, row(self.progress, self._bar)
        self.setLayout(row(*parts, margin=(8, 0, 8, 0), spacing=18, stretch=[1]))
        grid.moved.connect(self._hinting.stop)
        for signal in (grid.moved, grid.typed, grid.target.suggested, grid.session.changed, grid.origins.changed):
            signal.connect(self.describe)
        grid.session.changed.connect(self._count_soon)
        grid.session.layout_changed.connect(self._count_soon)
        grid.session.hinted.connect(self.hint)
        read_only = tr("This segment cannot be edited now: it is locked, or a job is changing it")
        grid.target.typed_read_only.connect(lambda: self.hint(read_only))
        grid.segments.modelReset.connect(self._show_risks)

    def hint(self, text: str) -> None:
        self.segment.setText(text)
        self._hinting.start()

    def describe(self) -> None:
        if self._hinting.isActive():
            return
        text = ""
        if current := self._grid.current:
            length = len(self._session.target_of(current).plain)
            limit = current.max_length
            room = tr("{length} of {limit} characters", length=length, limit=limit) if limit else ""
            legend, state = self._grid.origins.legend(current), describe_state(current)
            # A narrow window cuts the line's end off, and a limit matters more than the legend.
            text = joined(state, room, legend) if room else joined(legend, state)
        if not self._grid.target.grey.is_blank:
            key = self._keymap.key
            keys = tr("Grey text: {word} takes a word, and {rest} all", word=key("take_word"), rest=key("take_rest"))
            text = joined(keys, text)
        self.segment.setText(text)

    def show_settings(self) -> None:
        self._counting.start(100)
        policy = self._session.project.job.policy
        self._background.query(self, _server, policy).then(partial(self._show_privacy, policy))

    def _show_privacy(self, policy: Policy, server: str) -> None:
        local = tr("No machine translation") if policy is Policy.NO_MACHINE else tr("On this machine only")
        self.privacy.setText(tr("Text goes to the server {server}", server=server) if server else local)
        self.privacy.setProperty("role", "caution" if server else "muted")
        self.privacy.style().polish(self.privacy)

    def _count_soon(self) -> None:
        if not self._counting.isActive():
            self._counting.start(500)

    def _count(self) -> None:
        self._background.query(self, _overview, self._session.project.id).then(self._show)

    def _show(self, overview: _Overview) -> None:
        self._overview, counts = overview, overview.tally
        left = counts.words[Status.NEW] + counts.words[Status.DRAFT]
        flagged = counts.flagged and tr("{count:,} risky", count=counts.flagged)
        to_go = left and tr("{count:# word|# words} to go", count=left)
        self.progress.setText(joined(flagged, to_go, tr("{score}%", score=int(100 * counts.share_finished))))
        self._bar.setValue(int(1000 * counts.share_finished))
        self._show_risks()

    def _show_risks(self) -> None:
        self._strip.show_ids(self._overview.risky, self._overview.warned)


def _overview(library: Library, project_id: int) -> _Overview:
    risky = segment_ids(library, project_id, Filter(flagged=True))
    warned = segment_ids(library, project_id, Filter(with_findings=True))
    counts = tally(library, project_id)
    if is_revision(library, get_project(library, project_id)):
        counts.words[Status.DRAFT] += counts.words.pop(Status.CONFIRMED, 0)  # only what is reviewed is done
    return _Overview(counts, risky, warned)


def _server(library: Library, policy: Policy) -> str:
    return str(allowed_server(policy) or "")
