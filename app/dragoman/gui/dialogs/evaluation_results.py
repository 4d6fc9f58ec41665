"""An evaluation on screen: the verdict, a chart above the same figures, and the segments side by side."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from dragoman.evaluation.results import Evaluation, Metric, SystemScores
from dragoman.gui.badges import Badge
from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs.base import tabs
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable, ValueTable
from dragoman.gui.language import tr, worded
from dragoman.gui.theme import theme
from dragoman.gui.widgets import ValueBox, column, label, page, row
from dragoman.memory.score import differences
from dragoman.operations.editor.highlights import Highlight, Line, Look, styled_line
from dragoman.text.tagged import Text

_AT_FIRST = tr(
    "Each model translates a part of the memory that it is not shown: once by itself, and once adapted, with the rest "
    "of the memory and the glossary. Its translations are then compared with the memory's. The memory is not changed."
)


class EvaluationResults(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.evaluation: Evaluation | None = None
        self.verdict = label(_AT_FIRST, "strong", wrap=True)
        self.measure: ValueBox[Metric | None] = ValueBox(tr("Chart"), {})  # None is the speed
        self.measure.setMinimumWidth(130)
        self.measure.currentIndexChanged.connect(self._draw)
        self.chart, self._meaning, self._legend = _Chart(), label(role="muted"), label(role="muted", wrap=True)
        self.table: ValueTable[SystemScores] = ValueTable(tr("Figures"), {})
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.segments = ReadOnlyTable(tr("Segments"), {tr("No."): -52, tr("Reference"): 0, tr("Gap"): -52})
        self.segments.setSelectionMode(ReadOnlyTable.SelectionMode.SingleSelection)
        self.segments.selectionModel().selectionChanged.connect(self._show_segment)
        self.versions: CardList[None] = CardList(tr("The segment's translations"))
        figures = column(row(self.measure, self._meaning, None), self.chart, self.table, self._legend, stretch=[0, 1])
        advice = label(tr("Where the systems differ most comes first. Marked words are not the reference's."), "muted")
        both = row(self.segments, self.versions, spacing=12, stretch=[2, 3])
        self.tabs = tabs(tr("Results"), {tr("Figures"): page(figures), tr("Segments"): page(column(both, advice))})
        self.setLayout(column(self.verdict, self.tabs, spacing=10, stretch=[0, 1]))
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.tabs.hide()

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.verdict.setText(worded(evaluation.verdict))
        (system, *headings), *rows = evaluation.table()
        widths = {worded(heading): -96 if at < len(evaluation.metrics) else -76 for at, heading in enumerate(headings)}
        self.table.set_columns({worded(system): 0} | widths)
        self.table.values = list(evaluation.ranking)
        self.table.fill_with(rows)
        self.table.setFixedHeight(self.table.rowHeight(0) * min(len(rows), 6) + 36)
        self.table.selectRow(evaluation.winner or 0)
        self._legend.setText(worded(evaluation.legend))
        measures: dict[Metric | None, str] = {metric: worded(metric.label) for metric in evaluation.metrics}
        self.measure.offer(measures | ({None: tr("Speed")} if evaluation.is_timed else {}), evaluation.metrics[0])
        self._draw()

        def cells(at: int) -> Cells:
            segment = evaluation.segments[at]
            return segment.number, segment.references[0], round(evaluation.spread(at))

        order = sorted(range(len(evaluation.segments)), key=evaluation.spread, reverse=True)
        self.segments.fill(order, lambda places: {at: cells(at) for at in places})
        self.tabs.show()

    def _draw(self) -> None:
        metric, bars = self.measure.value, []
        for scores in self.table.values:
            system, speed = scores.system, scores.system.words_per_second or 0
            figures = scores.estimates[metric][:3] if metric else (speed, speed, speed)
            bars.append(_Bar(worded(system.label), system.adapted or not system.models, *figures))
        meaning = worded(metric.meaning) if metric else tr("source words a second, once the model has loaded")
        self._meaning.setText(meaning)
        self.chart.bars = bars
        self.chart.update()

    def _show_segment(self) -> None:
        evaluation = self.evaluation
        if not (evaluation and self.segments.selected):
            return
        at = self.segments.selected[0]
        segment = evaluation.segments[at]
        source_language, language = (each or "en" for each in evaluation.languages)
        cards = [Card([styled_line(segment.source, None, source_language)], tr("Source"))] if segment.source else []
        cards += [Card([styled_line(text, Look.STRONG, language)], tr("Reference")) for text in segment.references]
        best = max(evaluation.metrics[0].sign * one.by_segment[at] for one in evaluation.ranking)
        for scores in evaluation.ranking:
            output, score = scores.system.outputs[at], scores.by_segment[at]
            changes = differences(segment.references[0], output)
            marks = tuple(Highlight(change.query_start, change.query_end, Look.FOUND) for change in changes)
            badge = Badge(f"{score:.0f}", "good" if score == abs(best) else "muted")
            cards.append(Card([Line(Text(output), language, marks)], worded(scores.system.label), badge))
        self.versions.fill([(card, None) for card in cards])


class _Bar(NamedTuple):
    name: str
    is_solid: bool
    value: float
    low: float
    high: float


class _Chart(QWidget):
    """Bars from 0, so that no difference looks larger than it is, each with its confidence interval."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("One column of the table as bars"))
        self.setMinimumHeight(90)
        self.bars: list[_Bar] = []

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        font, height = self.fontMetrics(), min(self.height() / len(self.bars), 48)
        left = min(max(font.horizontalAdvance(bar.name) for bar in self.bars) + 16, self.width() // 3)
        unit = (self.width() - left - 64) / max(1, *(bar.high for bar in self.bars))
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("text"), 1.5))
            for at, bar in enumerate(self.bars):
                top, y, tip = at * height, (at + 0.5) * height, height / 7
                name = font.elidedText(bar.name, Qt.TextElideMode.ElideLeft, left - 12)
                painter.drawText(QRectF(0, top, left, height), middle, name)
                colour = theme.colour("accent", 0.6 if bar.is_solid else 0.25)
                painter.fillRect(QRectF(left, top + tip, max(bar.value * unit, 1), height - 2 * tip), colour)
                low, high = left + bar.low * unit, left + bar.high * unit
                if high > low:
                    painter.drawLines([QLineF(low, y, high, y), *(QLineF(x, y - tip, x, y + tip) for x in (low, high))])
                painter.drawText(QRectF(high + 8, top, 60, height), middle, f"{bar.value:,.1f}")
