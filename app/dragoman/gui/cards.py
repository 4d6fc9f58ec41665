"""A list of wrapped, tagged texts with a badge and a caption each: matches, terms, findings, comments and the like."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QTextDocument
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from dragoman.gui.badges import BADGE_WIDTH, Badge, StateIcon, draw_badge, draw_icon
from dragoman.gui.messages import telling_failures
from dragoman.gui.theme import theme
from dragoman.gui.typesetting import draw, typeset
from dragoman.gui.views import Index
from dragoman.gui.widgets import Entry, pop_up, tooltip
from dragoman.operations.editor.highlights import Line

Value = TypeVar("Value")
_MARGIN, _GAP = 9, 2


class Card(NamedTuple):
    lines: Sequence[Line]
    caption: str = ""
    badge: Badge | StateIcon | None = None
    key: str = ""  # the shortcut that takes it, shown under the badge

    def __str__(self) -> str:
        parts = (self.badge and self.badge[0], *(line.text for line in self.lines), self.caption)
        return ". ".join(str(part) for part in parts if part)


class CardList(QListWidget, Generic[Value]):
    """A list of cards, each with a value. Enter or a double click gives the value to `take`."""

    def __init__(
        self,
        name: str,
        take: Callable[[Value], object] | None = None,
        *,
        gutter: int = BADGE_WIDTH,
        side_by_side: bool = False,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.cards: list[Card] = []
        self.values: list[Value] = []
        self.when_empty = ""
        self._take = take
        self._delete: Callable[[Value], object] | None = None
        self._painter = _Painter(self, gutter, side_by_side)
        self.setItemDelegate(self._painter)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)
        self.setMinimumHeight(48)
        self.setBatchSize(30)
        self.activated.connect(self._activate)
        theme.changed.connect(self._restyle)

    @property
    def value(self) -> Value | None:
        """The value of the card that is chosen, or else of the first."""
        return self.values[max(self.currentRow(), 0)] if self.values else None

    def fill(self, cards: Sequence[tuple[Card, Value]], when_empty: str = "") -> None:
        shown, self.values, self.when_empty = [card for card, _ in cards], [value for _, value in cards], when_empty
        if [card[:2] for card in shown] == [card[:2] for card in self.cards]:
            changed = [at for at, card in enumerate(shown) if card != self.cards[at]]
            self.cards = shown
            for at in changed:
                self.item(at).setText(str(shown[at]))
        else:
            self.clear()
            self.cards = shown
            self.setLayoutMode(self.LayoutMode.Batched if len(shown) > 60 else self.LayoutMode.SinglePass)
            self.addItems(list(map(str, shown)))
            for at, card in enumerate(shown):
                self.item(at).setToolTip(card.caption and tooltip(card.caption))  # it may be cut short
        self.viewport().update()

    def redraw(self, at: int, card: Card) -> None:
        """Replace a card by one with the same text, and leave the choice and the scrolling as they are."""
        self.cards[at] = card
        self.viewport().update()

    def offer_changes(
        self, menu_of: Callable[[Value], Sequence[Sequence[Entry]]], delete: Callable[[Value], object]
    ) -> None:
        """Give the cards a context menu, and have the Delete key act on the chosen one."""

        def show_menu(point: QPoint) -> None:
            if (value := self.value) is not None and (groups := menu_of(value)):
                pop_up(self, self.viewport().mapToGlobal(point), *groups)

        self._delete = delete
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(show_menu)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Delete or not self._delete:
            super().keyPressEvent(event)
        # A key that is held down must not go on to the cards that move up.
        elif self.currentRow() >= 0 and not event.isAutoRepeat():
            with telling_failures(self):
                self._delete(self.values[self.currentRow()])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cards:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colour("muted"))
                inside = self.viewport().rect().adjusted(_MARGIN + 2, _MARGIN, -_MARGIN, 0)
                painter.drawText(inside, Qt.TextFlag.TextWordWrap, self.when_empty)

    def _activate(self, index: QModelIndex) -> None:
        with telling_failures(self):
            if self._take:
                self._take(self.values[index.row()])

    def _restyle(self) -> None:
        self._painter.typeset.cache_clear()
        self.doItemsLayout()


class _Painter(QStyledItemDelegate):
    def __init__(self, view: CardList, gutter: int, side_by_side: bool) -> None:  # type: ignore[type-arg]
        super().__init__(view)
        self._view, self._side_by_side = view, side_by_side
        self._left = _MARGIN + (gutter + _MARGIN if gutter else 2)
        self.typeset = lru_cache(200)(lambda line, width: typeset(line, _font(1), width))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        card = self._view.cards[index.row()]
        bottom = max((y + round(document.size().height()) for document, _, y in self._placed(card)), default=0)
        small_line = QFontMetrics(_font(2.5)).height()
        if card.caption:
            bottom += small_line
        if card.key and card.badge:
            bottom = max(bottom, 20 + small_line)
        return QSize(self._view.viewport().width(), bottom + 2 * _MARGIN - 3)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card, box = self._view.cards[index.row()], option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.colour("current"))
        painter.fillRect(box.x(), box.bottom(), box.width(), 1, theme.colour("line"))
        top = box.y() + _MARGIN - 2
        middle = top + QFontMetrics(_font(1)).height() // 2
        if isinstance(card.badge, Badge):
            draw_badge(painter, card.badge, box.x() + _MARGIN, middle)
        elif card.badge:
            draw_icon(painter, card.badge, box.x() + _MARGIN, middle)
        for document, x, y in self._placed(card):
            draw(painter, document, box.x() + x, top + y)
        painter.setFont(_font(2.5))
        painter.setPen(theme.colour("muted"))
        key = QRect(box.x() + 2, middle + 10 if card.badge else middle - 10, self._left - 4, 20)
        painter.drawText(key, Qt.AlignmentFlag.AlignCenter, card.key)
        inside = box.adjusted(self._left, 0, -_MARGIN, -_MARGIN + 2)
        caption = painter.fontMetrics().elidedText(card.caption, Qt.TextElideMode.ElideRight, inside.width())
        painter.drawText(inside, Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextSingleLine, caption)
        painter.restore()

    def _placed(self, card: Card) -> list[tuple[QTextDocument, int, int]]:
        """Return each line of the card, typeset, with its x and y."""
        # Room is left for a scroll bar, so that its coming changes no height.
        room, placed, y = self._view.width() - self._left - 16, [], 0
        for at, line in enumerate(card.lines):
            if self._side_by_side:
                width = room // len(card.lines)
                placed.append((self.typeset(line, width - 16), self._left + at * width, 0))
            else:
                placed.append((self.typeset(line, room), self._left, y))
                y += round(placed[-1][0].size().height()) + _GAP
        return placed


def _font(smaller_by: float) -> QFont:
    font = QFont(theme.text_font)
    font.setPointSizeF(max(font.pointSizeF() - smaller_by, 7))
    return font
