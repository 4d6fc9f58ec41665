"""Choosing which segments the grid shows, and the fields for replacing in them."""

from collections.abc import Mapping
from dataclasses import astuple, replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Origin, Status
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import InputError
from dragoman.gui.dialogs.criteria import CriteriaDialog, describe_criteria
from dragoman.gui.editor.model import CheckFilter, SampleFilter, SegmentsModel, ids_passing
from dragoman.gui.language import tr, tr_name
from dragoman.gui.widgets import ValueBox, button, column, field, label, page, pop_up, row, shrinkable, timer, tool
from dragoman.projects.criteria import Criteria, authors_of, kinds_of_places
from dragoman.projects.filtering import Filter, Search, SearchSide
from dragoman.projects.saved_filters import delete_filter, save_filter, saved_filters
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
        self.criteria = Criteria()
        self._saved: dict[str, Filter] = {}
        self._kinds = dict(_KINDS)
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
        self._count, self._summary = label(role="muted"), shrinkable(label(role="strong"))
        self._more = tool("filter-variant", tr("Filter and sort…"), self.choose_criteria)
        self._more_saved = tool("filter-check-outline", tr("Saved filters…"), self.choose_saved)
        dropping = tool("close", tr("Drop these conditions and the order"), partial(self.use_criteria, Criteria()))
        self._in_force = page(row(self._summary, dropping, margin=(4, 0, 0, 0), stretch=[1]))
        self._in_force.hide()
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
        choices = self.side, self.kind, self.document, row(self._more, self._more_saved, spacing=0)
        finding = row(self.search, options, *choices, self._count, spacing=6, stretch=[1])
        self.setLayout(column(finding, self._in_force, self.replacing, margin=6, spacing=6))
        # Tab goes from what is found to what replaces it, past the options between them.
        for before, after in pairwise([self.search, self.replacement, *buttons, *self._options]):
            self.setTabOrder(before, after)
        segments.modelReset.connect(self._describe)
        self._describe()
        self._more_saved.hide()
        timer(self, 500, self._read_saved).start()  # the project opens first

    @property
    def wanted(self) -> Filter:
        wanted = replace(self.kind.value, document_id=self.document.value, criteria=self.criteria)
        if text := self.search.text():
            search = Search(text, *(option.isChecked() for option in self._options))
            return replace(wanted, search=search, side=self.side.value)
        return wanted

    def apply(self, *, then_find: bool = False) -> None:
        self._pause.stop()
        wanted, session = self.wanted, self._segments.session
        session.end_typing()
        asked_among = self._segments.all
        self._summary.setText(describe_criteria(self.criteria))
        self._in_force.setVisible(self.criteria != Criteria())

        def show(ids: list[int] | None) -> None:
            if ids:
                session.catch_up()
                # What was merged or removed meanwhile is no longer among the project's segments.
                if self._segments.all is not asked_among:
                    ids = [each for each in ids if each in self._segments.all.places]
            self._segments.show_only(wanted, ids)
            if then_find:
                self.find_next.emit()

        if wanted == Filter():
            self._background.forget_query(self, ids_passing)
            show(None)
        else:
            self._background.query(self, ids_passing, session.project, wanted).then(show)

    def clear(self) -> None:
        self.search.clear()
        self.criteria = Criteria()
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
        self._kinds = _KINDS | any_check | checks
        self.kind.offer(self._kinds, next(iter(any_check), None))
        self.apply()

    def choose_criteria(self) -> None:
        self._read_saved()
        session, in_use = self._segments.session, replace(self.wanted, document_id=None)
        name = next((name for name, saved in self._saved.items() if saved == in_use), "")

        def delete() -> None:
            delete_filter(session.project, name)
            self._read_saved()

        authors = authors_of(session.library, session.project.id)
        kinds = kinds_of_places(session.library, session.project.id)
        CriteriaDialog(self, self.criteria, authors, kinds, name, self.use_criteria, delete).open()

    def use_criteria(self, criteria: Criteria, name: str = "") -> None:
        """Add the criteria to the filter. With a name, save the whole filter too."""
        if name:
            if isinstance(self.kind.value, SampleFilter | CheckFilter):
                raise InputError(tr("A filter by a check or a sample cannot be saved. Choose other segments to show."))
            save_filter(self._segments.session.project, name, replace(self.wanted, criteria=criteria))
            self._read_saved()
        self.criteria = criteria
        self.apply()

    def choose_saved(self) -> None:
        self._read_saved()
        if entries := [(name, partial(self.use, saved, name)) for name, saved in self._saved.items()]:
            pop_up(self, self._more.mapToGlobal(self._more.rect().bottomLeft()), entries)
        else:
            self.choose_criteria()

    def use(self, saved: Filter, name: str) -> None:
        """Put a whole filter into the bar. It goes by the name if the list has no entry for it."""
        search = saved.search or Search("")
        self.search.setText(search.text)
        for option, is_on in zip(self._options, astuple(search)[1:], strict=True):
            option.setChecked(is_on)
        kind, self.criteria = replace(saved, search=None, side=SearchSide.BOTH, criteria=Criteria()), saved.criteria
        # The command line can save conditions that the list has no entry for.
        self.kind.offer(self._kinds | {kind: self._kinds.get(kind, name)}, kind)
        with QSignalBlocker(self.side):
            self.side.choose(saved.side)
        self.apply()

    def _read_saved(self) -> None:
        self._saved = saved_filters(self._segments.session.project)
        self._more_saved.setVisible(bool(self._saved))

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
        if segments.filter == Filter(criteria=Criteria(order=segments.filter.criteria.order)):
            count = tr("{total:# segment|# segments}", total=total)
        else:
            count = tr("{shown:,} of {total:# segment|# segments}", shown=shown, total=total)
        self._count.setText(f" {count} ")
        if segments.filter.document_id not in (None, *documents):
            self._pause.start(0)
