"""Choosing which segments the grid shows, and the fields for replacing in them."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Origin, Status
from dragoman.gui.background.work import Background
from dragoman.gui.editor.model import CheckFilter, SampleFilter, SegmentsModel, ids_passing
from dragoman.gui.language import tr, tr_name
from dragoman.gui.widgets import ValueBox, button, column, field, label, page, row, timer, tool
from dragoman.projects.filtering import Filter, Search, SearchSide
from dragoman.quality.mqm import MqmSeverity

UNCONFIRMED = Filter(statuses=frozenset({Status.NEW, Status.DRAFT}))
RISKY = Filter(flagged=True)
COMMENTED = Filter(with_comments=True)
MARKED = Filter(marked_as=frozenset(MqmSeverity))
_KINDS = {
    Filter(): tr("All segments"),
    UNCONFIRMED: tr("Unconfirmed"),
    Filter(empty=True): tr("Empty"),
    RISKY: tr("Risky"),
    SampleFilter(): tr("Sample to read closely"),
    Filter(with_errors=True): tr("With errors"),
    Filter(with_findings=True): tr("With errors or warnings"),
    COMMENTED: tr("With comments"),
    MARKED: tr("With marks"),
    Filter(marked_as=frozenset({MqmSeverity.MAJOR, MqmSeverity.CRITICAL})): tr("With major or critical marks"),
    Filter(origins=frozenset(origin for origin in Origin if origin.is_machine)): tr("From a machine"),
    Filter(origins=frozenset({Origin.MEMORY})): tr("From the memory"),
    Filter(statuses=frozenset({Status.CONFIRMED})): tr("Confirmed"),
    Filter(statuses=frozenset({Status.REVIEWED})): tr("Reviewed"),
    Filter(statuses=frozenset({Status.LOCKED})): tr("Locked"),
}
_SIDES = {SearchSide.BOTH: tr("Both sides"), SearchSide.SOURCE: tr("Source"), SearchSide.TARGET: tr("Target")}
_ROOMY = 700  # pixels


class FilterBar(QWidget):
    replace_one = Signal()
    replace_all = Signal()
    find_next = Signal()

    def __init__(self, segments: SegmentsModel, background: Background) -> None:
        super().__init__()
        self._segments, self._background = segments, background
        self._pause = timer(self, 150, self.apply)
        self.search = field(tr("Find"), hint=tr("Find and filter"))
        self.search.setClearButtonEnabled(True)
        self.search.textEdited.connect(lambda: self._pause.start())
        self.search.textChanged.connect(lambda: self._show_options())
        self.search.returnPressed.connect(self._enter)
        self.side, self.kind = ValueBox(tr("Side to search"), _SIDES), ValueBox(tr("Segments to show"), _KINDS)
        self.document: ValueBox[int | None] = ValueBox(tr("Document"), {None: ""})
        self.document.setMaximumWidth(170)
        self.kind.setMinimumWidth(120)
        self.search.setMinimumWidth(120)
        for choice in (self.side, self.kind, self.document):
            choice.currentIndexChanged.connect(lambda: self.apply())
        self._options = [
            tool("format-letter-case", tr("Match case"), self.apply, checkable=True),
            tool("format-letter-matches", tr("Whole words"), self.apply, checkable=True),
            tool("regex", tr("Regular expression"), self.apply, checkable=True),
        ]
        self._count = label(role="muted")
        self.replacement = field(tr("Replace with"), hint=tr("Replace with, in the targets that are shown"))
        self.replacement.returnPressed.connect(self.replace_one)
        buttons = (
            button(tr("Next"), self.find_next.emit),
            button(tr("Replace"), self.replace_one.emit),
            button(tr("Replace all"), self.replace_all.emit),
        )
        self.replacing = page(row(self.replacement, *buttons, spacing=6))
        self.replacing.hide()
        options = row(*self._options, spacing=0)
        finding = row(self.search, options, self.side, self.kind, self.document, self._count, spacing=6, stretch=[1])
        self.setLayout(column(finding, self.replacing, margin=6, spacing=6))
        # Tab goes from what is found to what replaces it, past the options between them.
        for before, after in pairwise([self.search, self.replacement, *buttons, *self._options]):
            self.setTabOrder(before, after)
        segments.modelReset.connect(self._describe)
        self._describe()

    @property
    def wanted(self) -> Filter:
        wanted = replace(self.kind.value, document_id=self.document.value)
        if text := self.search.text():
            search = Search(text, *(option.isChecked() for option in self._options))
            return replace(wanted, search=search, side=self.side.value)
        return wanted

    def apply(self, *, then_find: bool = False) -> None:
        self._pause.stop()
        wanted, session = self.wanted, self._segments.session
        session.end_typing()

        def show(ids: list[int] | None) -> None:
            # What was merged or removed meanwhile is no longer among the project's segments.
            known = self._segments.all.places
            self._segments.show_only(wanted, None if ids is None else [each for each in ids if each in known])
            if then_find:
                self.find_next.emit()

        if wanted == Filter():
            self._background.forget_query(self, ids_passing)
            show(None)
        else:
            self._background.query(self, ids_passing, session.project, wanted).then(show)

    def clear(self) -> None:
        self.search.clear()
        self.replacing.hide()
        with QSignalBlocker(self.kind), QSignalBlocker(self.side):
            self.kind.choose(Filter())
            self.side.choose(SearchSide.BOTH)
        self.document.choose(None)
        self.apply()

    def offer_checks(self, counts: Mapping[str, int]) -> None:
        """Show what the checks found, and put each check that objected on the list."""
        checks = {
            CheckFilter(check=check): tr("Check: {check} ({count:,})", check=tr_name(check), count=count)
            for check, count in counts.items()
        }
        any_check = {CheckFilter(): tr("With findings")} if checks else {}
        self.kind.offer(_KINDS | any_check | checks, next(iter(any_check), None))
        self.apply()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_options()

    def _show_options(self) -> None:
        """Show the search options. Where room is short, they show only while there is something to search for."""
        is_roomy, is_searching = self.width() >= _ROOMY, bool(self.search.text())
        for option in (*self._options, self.side):
            option.setVisible(is_roomy or is_searching)
        self._count.setVisible(is_roomy or not is_searching)

    def _enter(self) -> None:
        if self.wanted == self._segments.filter:
            self.find_next.emit()
        else:
            self.apply(then_find=True)

    def _describe(self) -> None:
        segments, documents = self._segments, self._segments.session.documents
        names = {document.id: document.name for document in documents.values()}
        self.document.offer({None: tr("All documents")} | names, segments.filter.document_id)
        self.document.setVisible(len(documents) > 1)
        total, shown = len(segments.all.ids), len(segments.shown.ids)
        if segments.filter == Filter():
            count = tr("{total:# segment|# segments}", total=total)
        else:
            count = tr("{shown:,} of {total:# segment|# segments}", shown=shown, total=total)
        self._count.setText(f" {count} ")
        if segments.filter.document_id not in (None, *documents):
            self._pause.start(0)
