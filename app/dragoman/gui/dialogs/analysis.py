"""Words by match band, as a table and a chart, with the translator's own rates."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask_text
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.language import tr, worded
from dragoman.gui.messages import telling_failures
from dragoman.gui.theme import theme
from dragoman.gui.widgets import ValueBox, field, label, row, shrinkable
from dragoman.library.user_data import PRICE
from dragoman.operations.reports import analyse_project, save_analysis
from dragoman.projects.project import Project
from dragoman.projects.reports.analysis import Analysis, combined, quote_lines, with_language_totals
from dragoman.projects.reports.bands import Band, Price, parse_price, parse_rate, save_rates, saved_rates
from dragoman_messages.errors import DragomanError


class AnalysisDialog(Dialog):
    def __init__(self, parent: QWidget, background: Background, project: Project) -> None:
        super().__init__(parent, tr("Analysis and quote"), 980, 610)
        self._background, self._project, self._rates = background, project, saved_rates()
        self._of_files: list[Analysis] = []
        self._analyses: list[Analysis] = []  # with their totals
        counts = {tr("Band"): 0, tr("Segments"): -92, tr("Words"): -80, tr("Characters"): -100}
        widths = counts | {tr("Rate %"): -76, tr("Weighted words"): -130}
        self.table = ReadOnlyTable(tr("Words by match band"), widths, self._ask_rate)
        self._chart = _Chart(self.table)
        self.file: ValueBox[int] = ValueBox(tr("Document"), {})  # 0 is all of them
        self.file.currentIndexChanged.connect(lambda: self._show())
        self.summary = label(tr("Counting…"), "strong")
        self.price = field(tr("Price of a new word"), PRICE.get(), tr("Such as 0.12 EUR"))
        self.price.setMaximumWidth(150)
        self.price.textChanged.connect(lambda: self._show_quote())
        self.quote = shrinkable(label(role="strong"))
        pricing = row(label(tr("Price of a new word")), self.price, self.quote, spacing=12, stretch=[0, 0, 1])
        self._save = self.primary(tr("Save as a spreadsheet…"), self._save_sheet, closes=False)
        self._save.setEnabled(False)
        body = row(self.table, self._chart, spacing=16, stretch=[1])
        advice = tr("Against the memories as they are now. Enter or a double click changes a band's rate.")
        heading = row(self.summary, None, self.file)
        self.lay_out(heading, body, label(advice, "muted"), pricing, buttons=[self._save], leave=tr("Close"))
        self.file.hide()
        background.job(self, tr("Analysis"), analyse_project, project).then(self._take).tied_to(self)

    def _take(self, analyses: list[Analysis]) -> None:
        self._of_files, self._analyses = analyses, [combined(analyses), *with_language_totals(analyses)]
        self.file.offer({at: worded(each.title) for at, each in enumerate(self._analyses)})
        self.file.setVisible(len(analyses) > 1)
        self._save.setEnabled(True)
        self._show()

    def _show(self) -> None:
        analysis, rates = self._analyses[self.file.value], self._rates
        self.table.fill_with([list(map(_figure, line)) for line in analysis.table(rates)])
        words, weighted = analysis.total.words, _figure(analysis.weighted(rates))
        self.summary.setText(tr("{words:# word|# words}, {weighted} weighted", words=words, weighted=weighted))
        self._chart.bars = [(count.words, analysis.weighted(rates, band)) for band, count in analysis.bands.items()]
        self._chart.update()
        self._show_quote()

    @property
    def _price(self) -> Price | None:
        return parse_price(self.price.text()) if self.price.text().strip() else None

    def _show_quote(self) -> None:
        self.quote.clear()
        # A price that is half typed is no mistake yet.
        with suppress(DragomanError):
            if (price := self._price) and self._analyses:
                chosen = [self._analyses[self.file.value]] if self.file.value else self._of_files
                self.quote.setText("\n".join(map(worded, quote_lines(chosen, self._rates, price))))

    def done(self, result: int) -> None:
        if self.price.isModified():
            with telling_failures(self):
                PRICE.set(self.price.text())
        super().done(result)

    def _ask_rate(self, at: int) -> None:
        if at < len(Band):  # the last row is the total
            band = list(Band)[at]
            title, now = tr("The rate for {band}", band=band.label), f"{self._rates[band]:g}"
            ask_text(self, title, tr("Per cent of a new word"), tr("Set"), partial(self._set_rate, band), now)

    def _set_rate(self, band: Band, typed: str) -> None:
        self._rates[band] = parse_rate(typed)
        save_rates(self._rates)
        self._show()

    def _save_sheet(self) -> None:
        name, price = tr("{project} analysis", project=self._project.name) + ".xlsx", self._price
        if path := files.choose_new_file(self, tr("Save the analysis"), name, tr("Excel workbooks (*.xlsx)")):
            figures = self._of_files, self._rates, price
            job = self._background.job(self, tr("Saving"), save_analysis, *figures, path, replace=True)
            job.then(lambda _: self.say_saved(path))


class _Chart(QWidget):
    """A bar beside each of the table's rows: its words, and within them the part that is paid for."""

    def __init__(self, table: ReadOnlyTable) -> None:
        super().__init__()
        self.setAccessibleName(tr("The table's words and weighted words as bars"))
        self.setMinimumWidth(250)
        self._table = table
        self.bars: list[tuple[int, float]] = []
        table.verticalScrollBar().valueChanged.connect(lambda: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        heading, room = self._table.horizontalHeader().height(), self.width() - 48
        total = max(sum(words for words, _ in self.bars), 1)
        longest = max([1, *(max(bar) for bar in self.bars)])
        with QPainter(self) as painter:
            painter.setPen(theme.colour("muted"))
            for x, name, opacity in ((0, tr("Words"), 0.3), (90, tr("Weighted"), 1)):
                painter.fillRect(QRectF(x, heading / 2 - 5, 10, 10), theme.colour("accent", opacity))
                painter.drawText(QRectF(x + 16, 0, 90, heading), Qt.AlignmentFlag.AlignVCenter, name)
            for at, (words, weighted) in enumerate(self.bars):
                y, height = heading + self._table.rowViewportPosition(at) + 7, self._table.rowHeight(at) - 12
                painter.fillRect(QRectF(0, y, max(room * words / longest, 1), height), theme.colour("accent", 0.3))
                painter.fillRect(QRectF(0, y + 4, room * weighted / longest, height - 8), theme.colour("accent"))
                place = QRectF(room * max(words, weighted) / longest + 6, y - 3, 44, height + 6)
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, f"{words / total:.0%}" if words else "")


def _figure(cell: object) -> object:
    """Write a number with at most two decimals. Any other cell stays as it is."""
    return f"{cell:,.2f}".rstrip("0").removesuffix(".") if isinstance(cell, int | float) else cell
