"""The status line: the current segment, where text may go, and how far the project has come."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Status
from dragoman.gui.badges import described
from dragoman.gui.widgets import button, label, progress_bar, row, timer, yielding
from dragoman.gui.wording import joined
from dragoman.library.database import Library
from dragoman.pipeline.job import Policy
from dragoman.projects.documents import Tally, tally
from dragoman.projects.filtering import Filter, segment_ids

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench


class _Overview(NamedTuple):
    tally: Tally
    risky: list[int]
    warned: list[int]


class StatusLine(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench = bench
        self.segment = yielding(label(role="muted"))
        self.spelling = button("Spelling not checked", lambda: bench.main.show_spelling_settings(), "quiet")
        self.spelling.setToolTip("There is no dictionary for this language. Click to add one.")
        self.spelling.hide()
        self.indexing = label(role="muted")
        self.indexing.setToolTip("You need not wait: what is indexed so far already gives examples.")
        self.indexing.hide()
        self.privacy, self.progress = label(), label(role="muted")
        self._bar = progress_bar("Share of the words that are confirmed", 90)
        self._overview = _Overview(Tally(), [], [])
        self._hinting = timer(self, 5000, self.describe)
        self._counting = timer(self, 500, self._count)
        layout = row(
            self.segment, self.indexing, self.spelling, self.privacy, row(self.progress, self._bar), spacing=18
        )
        layout.setContentsMargins(8, 0, 8, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        bench.grid.moved.connect(self._hinting.stop)
        for signal in (bench.grid.moved, bench.grid.typed, bench.grid.target.suggested, bench.session.changed):
            signal.connect(self.describe)
        bench.session.changed.connect(self._count_soon)
        bench.grid.target.mistyped.connect(
            lambda: self.hint("This segment cannot be edited now: it is locked, or a job is changing it")
        )
        bench.grid.segments.modelReset.connect(self._show_heat)

    def hint(self, text: str) -> None:
        self.segment.setText(text)
        self._hinting.start()

    def describe(self) -> None:
        if self._hinting.isActive():
            return
        text = ""
        if current := self._bench.grid.current:
            length = len(self._bench.session.target_of(current).plain)
            text = joined(described(current), current.max_length and f"{length} of {current.max_length} characters")
        if not self._bench.grid.target.grey.is_blank:
            key = self._bench.desk.keymap.key
            text = joined(f"Grey text: {key('take_word')} takes a word, and {key('take_rest')} all", text)
        self.segment.setText(text)

    def show_settings(self) -> None:
        self._counting.start(100)
        policy = self._bench.session.project.job.policy
        self._bench.desk.reader.ask(self, "server", partial(_server, policy), partial(self._show_privacy, policy))

    def _show_privacy(self, policy: Policy, server: str) -> None:
        local = "No machine translation" if policy is Policy.NO_MACHINE else "On this machine only"
        self.privacy.setText(f"Text goes to the server {server}" if server else local)
        self.privacy.setProperty("role", "caution" if server else "muted")
        self.privacy.style().polish(self.privacy)

    def _count_soon(self) -> None:
        if not self._counting.isActive():
            self._counting.start(500)

    def _count(self) -> None:
        self._bench.desk.reader.ask(self, "overview", partial(_overview, self._bench.session.project.id), self._show)

    def _show(self, overview: _Overview) -> None:
        self._overview, counts = overview, overview.tally
        left = counts.words[Status.NEW] + counts.words[Status.DRAFT]
        flagged = counts.flagged and f"{counts.flagged:,} risky"
        self.progress.setText(joined(flagged, left and f"{left:,} words to go", f"{int(100 * counts.share_finished)}%"))
        self._bar.setValue(int(1000 * counts.share_finished))
        self._show_heat()

    def _show_heat(self) -> None:
        self._bench.heat.show_ids(self._overview.risky, self._overview.warned)


def _overview(project_id: int, library: Library) -> _Overview:
    risky, warned = (
        segment_ids(library, project_id, each) for each in (Filter(flagged=True), Filter(with_findings=True))
    )
    return _Overview(tally(library, project_id), risky, warned)


def _server(policy: Policy, library: Library) -> str:
    from dragoman.pipeline.server import allowed_server

    return str(allowed_server(policy) or "")
