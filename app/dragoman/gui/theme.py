"""The light and the dark look, and icons that follow them."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFont, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QAbstractButton, QApplication

from dragoman.library import preferences

IMAGES = Path(__file__).with_name("images")
TEXT_SIZES = range(8, 33)
ColourName = Literal["text", "muted", "accent", "good", "caution", "bad", "tag"]


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str
    hover: str
    line: str
    border: str
    text: str
    muted: str
    accent: str
    button: str  # the accent under white text
    current: str
    selection: str
    good: str
    caution: str
    bad: str
    tag: str


LIGHT = Colours(
    window="#f4f5f7", paper="#ffffff", hover="#e8eaee", line="#e6e8ec", border="#cfd4dc", text="#1b2029",
    muted="#616a78", accent="#1f5bbf", button="#2563c9", current="#eff5ff", selection="#c9ddfc", good="#17753c",
    caution="#9a5b00", bad="#c22f2f", tag="#6d45b8",
)  # fmt: skip
DARK = Colours(
    window="#1b1e23", paper="#23272e", hover="#31363f", line="#31363e", border="#454c58", text="#e3e6eb",
    muted="#9aa3b1", accent="#7fb0ff", button="#2f6cd4", current="#27324a", selection="#35507f", good="#62c98a",
    caution="#e8b04f", bad="#ff8a85", tag="#bda2f5",
)  # fmt: skip


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.text_font = QFont()
        self._has_icons = False
        self._icon_names: dict[QAction | QAbstractButton, str] = {}

    def apply(self) -> None:
        """Set the colours and the font from the user's settings and the system's."""
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system = "dark" if application.styleHints().colorScheme() is Qt.ColorScheme.Dark else "light"
        self.colours = DARK if (preferences.THEME.get() or system) == "dark" else LIGHT
        self.text_font = application.font()
        self.text_font.setPointSize(min(max(preferences.TEXT_SIZE.get(), TEXT_SIZES[0]), TEXT_SIZES[-1]))
        sheet = Template(Path(__file__).with_name("theme.qss").read_text(encoding="utf-8"))
        styles = sheet.substitute(asdict(self.colours), images=IMAGES.as_posix())
        if styles != application.styleSheet():
            application.setPalette(self._palette())
            application.setStyleSheet(styles)
            if self._has_icons:
                self.load_icons()
        self.changed.emit()

    def colour(self, name: str, opacity: float = 1) -> QColor:
        colour = QColor(getattr(self.colours, name))
        colour.setAlphaF(opacity)
        return colour

    def icon(self, name: str, colour: ColourName = "muted") -> QIcon:
        return _icon(name, getattr(self.colours, colour), self.colours.border)

    def pixmap(self, name: str, colour: ColourName, size: int) -> QPixmap:
        return _pixmap(name, getattr(self.colours, colour), size)

    def set_icon(self, target: QAction | QAbstractButton, name: str) -> None:
        """Give a button or an action an icon that follows the theme."""
        self._icon_names[target] = name
        target.destroyed.connect(lambda: self._icon_names.pop(target, None))
        if self._has_icons:
            target.setIcon(self.icon(name))

    def load_icons(self) -> None:
        """Give the buttons and actions their icons. The icons' font is slow to load, so the window is shown first."""
        self._has_icons = True
        for target, name in self._icon_names.items():
            target.setIcon(self.icon(name))

    def _palette(self) -> QPalette:
        colours, role = self.colours, QPalette.ColorRole
        palette = QPalette(QColor(colours.paper), QColor(colours.window))
        for roles, colour in (
            ((role.Base, role.ToolTipBase), colours.paper),
            ((role.AlternateBase,), colours.window),
            ((role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText), colours.text),
            ((role.PlaceholderText,), colours.muted),
            ((role.Highlight,), colours.selection),
            ((role.Link, role.Accent), colours.accent),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in (role.Text, role.WindowText, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, self.colour("muted", 0.6))
        return palette


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    import qtawesome

    icon: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=disabled)
    return icon


@cache
def _pixmap(name: str, colour: str, size: int) -> QPixmap:
    return _icon(name, colour, colour).pixmap(size)


theme = Theme()
