"""Telling the translator something without stopping their typing."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from dragoman.gui.widgets import button, label, row, timer, tool
from dragoman.gui.wording import sentence
from dragoman_messages.errors import DragomanError, message_of

FAILURES = (DragomanError, OSError, MemoryError, sqlite3.OperationalError)
_LINES_SHOWN = 4


class Offer(NamedTuple):
    """A way on, as a button."""

    title: str
    take: Callable[[], object]


class _Message(NamedTuple):
    line: str
    offer: Offer | None
    is_failure: bool
    is_brief: bool

    def gives_way_to(self, new: "_Message") -> bool:
        """There is one button, and it must not seem to belong to an older line."""
        return self.is_brief or self.line == new.line or bool(self.offer and new.offer and not self.is_failure)


class Banner(QFrame):
    """A strip for the latest messages. One that is brief goes by itself; the others stay until they are closed."""

    all_wanted = Signal(str)  # its lines, which are too many or too long for it

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName("Message")
        self._messages: list[_Message] = []
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._taking, self._more = button("", self.take_offer), button("Show all", self._show_all)
        self._fading = timer(self, 6000, lambda: self._show([each for each in self._messages if not each.is_brief]))
        layout = row(self._text, self._more, self._taking, tool("close", "Close the message", self.clear))
        layout.setContentsMargins(14, 4, 8, 4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    @property
    def lines(self) -> list[str]:
        return [message.line for message in self._messages]

    def say(self, message: str, offer: Offer | None = None, *, failure: bool = False, brief: bool = False) -> None:
        new = _Message(sentence(message), offer, failure, brief)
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

    def _show(self, messages: list[_Message]) -> None:
        self._messages = messages
        self._text.setText("\n".join(line[:400] for line in self.lines[-_LINES_SHOWN:]))
        self._more.setVisible(len(messages) > _LINES_SHOWN or any(len(line) > 400 for line in self.lines))
        self._taking.setVisible(self._offer is not None)
        self._taking.setText(self._offer.title if self._offer else "")
        self.setProperty("failure", any(message.is_failure for message in messages))
        self.style().polish(self)
        self.setVisible(bool(messages))

    def _show_all(self) -> None:
        from dragoman.gui.dialogs.base import show_text

        show_text(self, "Messages", "\n".join(self.lines))


def banner_of(widget: QWidget) -> Banner:
    """That of the nearest window that is still open."""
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
    try:
        yield
    except FAILURES as error:
        tell_failure(widget, error)


def guarded(widget: QWidget, action: Callable[[], object]) -> Callable[[], None]:
    """The action as a slot whose failure becomes a message."""

    def run() -> None:
        with telling_failures(widget):
            action()

    return run
