"""Telling the translator something without stopping their typing."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QLabel, QPushButton, QToolButton, QWidget

from dragoman.gui.language import sentence, tr
from dragoman.gui.theme import theme
from dragoman_messages.errors import DragomanError, message_of

FAILURES = (DragomanError, OSError, MemoryError, sqlite3.OperationalError)
_LINES_SHOWN = 4
_LONGEST_LINE = 400  # characters


class Offer(NamedTuple):
    """A button beside a message, and what it does."""

    title: str
    take: Callable[[], object]


class _BannerLine(NamedTuple):
    line: str
    offer: Offer | None
    is_failure: bool
    is_brief: bool

    def gives_way_to(self, new: "_BannerLine") -> bool:
        """Tell whether a new line replaces this. There is one button, which must not seem to be an older line's."""
        return self.is_brief or self.line == new.line or bool(self.offer and new.offer and not self.is_failure)


class Banner(QFrame):
    """A strip for the latest messages. One that is brief goes by itself; the others stay until they are closed."""

    all_wanted = Signal(str)  # its lines, which are too many or too long for it

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName(tr("Message"))
        self._messages: list[_BannerLine] = []
        # These are plain Qt widgets, as those of widgets.py report their failures to a banner.
        self._text = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._taking, self._more = QPushButton(autoDefault=False), QPushButton(tr("Show all"), autoDefault=False)
        closing = QToolButton()
        closing.setToolTip(tr("Close the message"))
        closing.setAccessibleName(closing.toolTip())
        closing.setIconSize(QSize(18, 18))
        theme.set_icon(closing, "close")
        self._fading = QTimer(self, singleShot=True, interval=6000)
        self._fading.timeout.connect(self._drop_brief_lines)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 4, 8, 4)
        layout.setSpacing(8)
        layout.addWidget(self._text, 1)
        self._add_button(layout, self._more, lambda: self.all_wanted.emit("\n".join(self.lines)))
        self._add_button(layout, self._taking, self.take_offer)
        self._add_button(layout, closing, self.clear)
        self.hide()

    @property
    def lines(self) -> list[str]:
        return [message.line for message in self._messages]

    def say(self, message: str, offer: Offer | None = None, *, failure: bool = False, brief: bool = False) -> None:
        new = _BannerLine(sentence(message), offer, failure, brief)
        self._show([*(each for each in self._messages if not each.gives_way_to(new)), new])
        self._fading.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, new.line))

    def take_offer(self) -> None:
        if offer := self._offer:
            self.clear()
            offer.take()

    def clear(self) -> None:
        self._show([])

    @property
    def _offer(self) -> Offer | None:
        return next((message.offer for message in reversed(self._messages) if message.offer), None)

    def _show(self, messages: list[_BannerLine]) -> None:
        self._messages = messages
        self._text.setText("\n".join(line[:_LONGEST_LINE] for line in self.lines[-_LINES_SHOWN:]))
        self._more.setVisible(len(messages) > _LINES_SHOWN or any(len(line) > _LONGEST_LINE for line in self.lines))
        self._taking.setVisible(self._offer is not None)
        self._taking.setText(self._offer.title if self._offer else "")
        self.setProperty("failure", any(message.is_failure for message in messages))
        self.style().polish(self)
        self.setVisible(bool(messages))

    def _drop_brief_lines(self) -> None:
        self._show([each for each in self._messages if not each.is_brief])

    def _add_button(self, layout: QHBoxLayout, button: QAbstractButton, on_click: Callable[[], object]) -> None:
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(guarded(self, on_click))
        layout.addWidget(button)


def banner_of(widget: QWidget) -> Banner:
    """Return the banner of the nearest window that is still open."""
    window = widget.window()
    banner = getattr(window, "banner", None)
    if (parent := window.parentWidget()) and not (banner and window.isVisible()):
        return banner_of(parent)
    assert isinstance(banner, Banner)
    return banner


def tell_failure(widget: QWidget, error: BaseException) -> None:
    banner_of(widget).say(message_of(error), failure=True)


@contextmanager
def telling_failures(widget: QWidget) -> Iterator[None]:
    """Show a failure inside the block in the widget's banner, and go on after the block."""
    try:
        yield
    except FAILURES as error:
        tell_failure(widget, error)


def guarded(widget: QWidget, action: Callable[[], object]) -> Callable[[], None]:
    """Return the action as a slot whose failure becomes a message."""

    def run() -> None:
        with telling_failures(widget):
            action()

    return run
