"""A document's pages as LibreOffice lays them out, the source beside the translation."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog, bind_keys
from dragoman.gui.language import tr
from dragoman.gui.widgets import button, column, label, page, row, timer
from dragoman.operations.viewing import LaidOutDocument, PagePicture, page_picture


class _PageView(QWidget):
    """One page, as wide as the widget."""

    def __init__(self, background: Background, document: LaidOutDocument, name: str) -> None:
        super().__init__()
        self._background, self.document, self.image = background, document, QImage()
        self.number, self.caption = 0, label(name, "muted")
        self.setAccessibleName(name)
        self._redrawing = timer(self, 100, self._draw)

    def show_page(self, number: int) -> None:
        name, pages = self.accessibleName(), self.document.pages
        self.number = max(min(number, pages - 1), 0)
        self.caption.setText(tr("{side}, page {page} of {pages}", side=name, page=self.number + 1, pages=pages))
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._redrawing.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.image.isNull():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                sheet = QRectF(0, 0, self.width(), self._height())
                painter.drawImage(sheet, self.image)
                painter.setPen(Qt.GlobalColor.gray)
                painter.drawRect(sheet.adjusted(0, 0, -1, 0))

    def _height(self) -> int:
        return self.image.height() * self.width() // max(self.image.width(), 1)

    def _draw(self) -> None:
        width = round(self.width() * self.devicePixelRatio())
        self._background.query(self, page_picture, self.document.pdf, self.number, width).then(self._show)

    def _show(self, picture: PagePicture) -> None:
        self.image = QImage(picture.pixels, *picture[:3], QImage.Format.Format_RGB888).copy()
        self.setMinimumHeight(self._height() + 1)
        self.update()


class TruePagesDialog(Dialog):
    def __init__(
        self, parent: QWidget, background: Background, name: str, source: LaidOutDocument, target: LaidOutDocument
    ) -> None:
        super().__init__(parent, tr("True pages of {document}", document=name), 1320, 760)
        self.source = _PageView(background, source, tr("Source"))
        self.target = _PageView(background, target, tr("Translation"))
        self._scrolled = QScrollArea(widgetResizable=True)
        self._scrolled.setAccessibleName(tr("Pages"))
        self._scrolled.setFrameShape(QScrollArea.Shape.NoFrame)
        # A bar that came and went would change the pages' size, and so the need for it.
        self._scrolled.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scrolled.verticalScrollBar().setStyleSheet("QScrollBar { background: transparent }")
        sides = (column(side.caption, side, stretch=[0, 1]) for side in (self.source, self.target))
        self._scrolled.setWidget(page(row(*sides, spacing=16, stretch=[1, 1])))
        back, on, most = partial(self._turn, -1), partial(self._turn, 1), max(source.pages, target.pages)
        hint = label(tr("Page Up and Page Down turn the pages. Office may lay them out a little differently."), "muted")
        self.lay_out(
            self._scrolled, hint, buttons=[button(tr("Previous"), back), button(tr("Next"), on)], leave=tr("Close")
        )
        bind_keys(self, back, "PgUp")
        bind_keys(self, on, "PgDown")
        bind_keys(self, partial(self._turn, -most), "Home")
        bind_keys(self, partial(self._turn, most), "End")
        self._scrolled.setFocus()
        # A translation that has grown by pages has the segment on a later one than the source.
        numbers = [number for number in (source.page, target.page) if number is not None] or [0]
        self.source.show_page(numbers[0])
        self.target.show_page(numbers[0] if source.pages == target.pages else numbers[-1])

    def _turn(self, by: int) -> None:
        for side in self.source, self.target:
            side.show_page(side.number + by)
        self._scrolled.verticalScrollBar().setValue(0)
