"""Small parts that every screen is made of. None of them ever reads its text as markup."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from dragoman.gui.messages import guarded
from dragoman.gui.theme import theme

Value = TypeVar("Value")
Entry = tuple[str, Callable[[], object]] | QAction  # of a menu
Margin = int | tuple[int, int, int, int]  # all round, or left, top, right and bottom
Item = QWidget | QLayout | None  # None takes up the spare room


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, text=text, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def shrinkable(widget: QLabel) -> QLabel:
    """Let a label cut a long text off, so that it does not widen the window."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def tooltip(text: str) -> str:
    """Return markup that shows a text as it is, as Qt would guess whether a tooltip is markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def button(text: str, on_click: Callable[[], object], role: str = "", icon: str = "") -> QPushButton:
    made = QPushButton(f" {text}" if icon else text, autoDefault=False)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the cursor where it was typing
    made.clicked.connect(guarded(made, on_click))
    if icon:
        made.setIconSize(QSize(18, 18))
        theme.set_icon(made, icon)
    return made


def tool(icon: str, name: str, on_click: Callable[[], object], *, checkable: bool = False) -> QToolButton:
    """Return a button that shows only an icon."""
    made = QToolButton()
    made.setToolTip(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAccessibleName(name)
    made.setCheckable(checkable)
    made.setIconSize(QSize(18, 18))
    made.clicked.connect(guarded(made, on_click))
    theme.set_icon(made, icon)
    return made


def field(name: str, text: str = "", hint: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    return made


def text_box(name: str, text: str = "") -> QPlainTextEdit:
    made = QPlainTextEdit(text, tabChangesFocus=True)
    made.setAccessibleName(name)
    return made


def check_box(text: str, checked: bool = False) -> QCheckBox:
    made = QCheckBox(text.replace("&", "&&"))
    made.setChecked(checked)
    return made


def progress_bar(name: str, width: int) -> QProgressBar:
    made = QProgressBar(textVisible=False, maximum=1000)
    made.setAccessibleName(name)
    made.setFixedWidth(width)
    return made


def timer(parent: QWidget, milliseconds: int, then: Callable[[], object]) -> QTimer:
    """Return a timer that fires once after each start."""
    made = QTimer(parent, singleShot=True, interval=milliseconds)
    made.timeout.connect(guarded(parent, then))
    return made


def pop_up(owner: QWidget, place: QPoint, *groups: Sequence[Entry]) -> QMenu:
    """Show a menu with its first entry chosen, so that Enter takes it."""
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for group in groups:
        menu.addSeparator()
        for entry in group:
            if isinstance(entry, QAction):
                menu.addAction(entry)
            else:
                menu.addAction(entry[0].replace("&", "&&"), guarded(owner, entry[1]))
    menu.popup(place)
    if (first := next((action for action in menu.actions() if action.text()), None)) and first.isEnabled():
        menu.setActiveAction(first)
    return menu


def row(*items: Item, margin: Margin = 0, spacing: int = 8, stretch: Sequence[int] = ()) -> QBoxLayout:
    """Lay items out side by side. `stretch` gives the first items their shares of the spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing, stretch)


def column(*items: Item, margin: Margin = 0, spacing: int = 8, stretch: Sequence[int] = ()) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing, stretch)


def form(*lines: QWidget | tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Lay out fields beside their labels. A field that comes without one is labelled with its accessible name."""
    made = QFormLayout(horizontalSpacing=14, verticalSpacing=9)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for line in lines:
        name, item = line if isinstance(line, tuple) else (line.accessibleName(), line)
        made.addRow(name, item)
    return made


def page(layout: QLayout, name: str = "") -> QWidget:
    """Return a widget that holds a layout."""
    made = QWidget()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


class ValueBox(QComboBox, Generic[Value]):
    """A drop-down list of values. They are kept here, as Qt would turn enums and tuples into strings and lists."""

    def __init__(self, name: str, options: Mapping[Value, str], chosen: Value | None = None) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName(name)
        self._values: list[Value] = []
        self.offer(options, chosen)

    def offer(self, options: Mapping[Value, str], chosen: Value | None = None) -> None:
        self.blockSignals(True)
        self.clear()
        self._values = list(options)
        self.addItems(list(options.values()))
        self.choose(chosen)
        self.blockSignals(False)

    def choose(self, value: Value | None) -> None:
        self.setCurrentIndex(next((at for at, each in enumerate(self._values) if each == value), 0))

    @property
    def value(self) -> Value:
        return self._values[self.currentIndex()]


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: Margin, spacing: int, stretch: Sequence[int]
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*(margin if isinstance(margin, tuple) else (margin,) * 4))
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    for at, share in enumerate(stretch):
        box.setStretch(at, share)
    return box
