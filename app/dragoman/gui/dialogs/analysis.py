"""Words by match band, as a table and a chart, with the translator's own rates."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dragoman.gui.background import tasks
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask_text
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.messages import telling_failures
from dragoman.gui.theme import theme
from dragoman.gui.widgets import Choice, field, label, row, yielding
from dragoman.library.user_data import store, stored
from dragoman.projects.reports.analysis import TABLE_HEADER, Analysis, combined
from dragoman.projects.reports.bands import Band, saved_rates
from dragoman.projects.reports.price import Price, parse_price
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench


class AnalysisDialog(Dialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench, "Analysis and quote", 980, 610)
        self._bench, self._rates = bench, saved_rates()
        self._analyses: list[Analysis] = []
        self._shown: list[Analysis] = []
        self.table = Table(
            "Words by match band", dict(zip(TABLE_HEADER, (0, -92, -80, -100, -76, -130), strict=True)), self._ask
        )
        self._chart = _Chart(self.table)
        self.file: Choice[int] = Choice("Document", {})
        self.file.currentIndexChanged.connect(lambda: self._show())
        self.summary = label("Counting…", "strong")
        self.price = field("Price of a new word", stored("price", ""), "Such as 0.12 EUR")
        self.price.setMaximumWidth(150)
        self.price.textChanged.connect(lambda: self._show_quote())
        self.quote = yielding(label(role="strong"))
        pricing = row(label("Price of a new word"), self.price, self.quote, spacing=12)
        pricing.setStretch(2, 1)
        self._save = self.primary("Save as a spreadsheet…", self._save_sheet, closes=False)
        self._save.setEnabled(False)
        body = row(self.table, self._chart, spacing=16)
        body.setStretch(0, 1)
        advice = "Against the memories as they are now. Enter or a double click changes a band's rate."
        heading = row(self.summary, None, self.file)
        self.lay_out(heading, body, label(advice, "muted"), pricing, buttons=[self._save], leave="Close")
        self.file.hide()
        task = tasks.Call("dragoman.projects.reports.analysis:analyse_project", project=bench.session.project)
        bench.desk.jobs.ask(self, "Analysis", task, self._take)

    def _take(self, analyses: list[Analysis]) -> None:
        self._analyses = analyses
        self._shown = [combined(analyses), *analyses]
        self.file.offer({at: each.name for at, each in enumerate(self._shown)})
        self.file.setVisible(len(analyses) > 1)
        self._save.setEnabled(True)
        self._show()

    def _show(self) -> None:
        analysis = self._shown[self.file.value]
        lines = analysis.table(self._rates)
        self.table.fill_with([[_figure(cell) for cell in line] for line in lines])
        self.summary.setText(f"{analysis.total.words:,} words, {_figure(analysis.weighted(self._rates))} weighted")
        self._chart.bars = [
            (count.words, analysis.weighted(self._rates, band)) for band, count in analysis.bands.items()
        ]
        self._chart.update()
        self._show_quote()

    @property
    def _price(self) -> Price | None:
        return parse_price(self.price.text()) if self.price.text().strip() else None

    def _show_quote(self) -> None:
        self.quote.clear()
        # A price that is half typed is no mistake yet.
        with suppress(DragomanError):
            if (price := self._price) and self._shown:
                self.quote.setText(price.quote(self._shown[self.file.value].weighted(self._rates)))

    def done(self, result: int) -> None:
        if self.price.isModified():
            with telling_failures(self):
                store("price", self.price.text())
        super().done(result)

    def _ask(self, at: int) -> None:
        for band in list(Band)[at : at + 1]:
            now = f"{self._rates[band]:g}"
            ask_text(self, f"The rate for {band.label}", "Per cent of a new word", "Set", partial(self._set, band), now)

    def _set(self, band: Band, typed: str) -> None:
        written = typed.replace(",", ".").strip("% ")
        if not written.replace(".", "", 1).isdecimal():
            raise DragomanError("Give a percentage, such as 60")
        self._rates[band] = float(written)
        store("rates", self._rates)
        self._show()

    def _save_sheet(self) -> None:
        name = f"{self._bench.session.project.name} analysis.xlsx"
        options = {"analyses": self._analyses, "rates": self._rates, "price": self._price}
        task = tasks.Call("dragoman.projects.reports.analysis:save_analysis", **options)
        files.save_as(self, self._bench.desk.jobs, "Save the analysis", name, "Excel workbooks (*.xlsx)", task)


class _Chart(QWidget):
    """A bar beside each of the table's rows: its words, and within them the part that is paid for."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.setAccessibleName("The table's words and weighted words as bars")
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
            for x, name, opacity in ((0, "Words", 0.3), (90, "Weighted", 1)):
                painter.fillRect(QRectF(x, heading / 2 - 5, 10, 10), theme.colour("accent", opacity))
                painter.drawText(QRectF(x + 16, 0, 90, heading), Qt.AlignmentFlag.AlignVCenter, name)
            for at, (words, weighted) in enumerate(self.bars):
                y, height = heading + self._table.rowViewportPosition(at) + 7, self._table.rowHeight(at) - 12
                painter.fillRect(QRectF(0, y, max(room * words / longest, 1), height), theme.colour("accent", 0.3))
                painter.fillRect(QRectF(0, y + 4, room * weighted / longest, height - 8), theme.colour("accent"))
                place = QRectF(room * max(words, weighted) / longest + 6, y - 3, 44, height + 6)
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, f"{words / total:.0%}" * bool(words))


def _figure(cell: object) -> str:
    return f"{cell:,.2f}".rstrip("0").removesuffix(".") if isinstance(cell, int | float) else str(cell)
