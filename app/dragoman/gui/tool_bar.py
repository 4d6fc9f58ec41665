"""The editor's tool bar. In a narrow window the steps of the job stay, and the editing tools make room."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from dragoman.gui.keymap import Keymap
from dragoman.gui.language import tr
from dragoman.gui.widgets import page, row

# Groups of actions; those with a caption show it beside their icon.
_FIRST = [{"close_project": tr("Projects")}, {"confirm": tr("Confirm")}]
_EDITING = [
    ("undo", "redo"),
    ("copy_source", "insert_tag", "split", "merge", "toggle_lock", "comment"),
    ("add_term", "concordance", "replace", "next_risky", "toggle_reading"),
]
_JOB = [
    {"project_resources": tr("Resources"), "project_settings": tr("Brief")},
    {
        "analyse": tr("Analysis"),
        "pretranslate": tr("Pre-translate"),
        "check_all": tr("Check"),
        "deliver": tr("Deliver"),
    },
]


class ToolBar(QToolBar):
    def __init__(self, keymap: Keymap) -> None:
        super().__init__(tr("Tools"), movable=False, iconSize=QSize(20, 20))
        self.setObjectName("Tools")
        self._keymap = keymap
        for more in self.findChildren(QToolButton):
            more.setAccessibleName(tr("More tools"))
        self._add_steps(_FIRST)
        self._editing = [self._add_tools(names) for names in _EDITING]
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._add_steps(_JOB)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for group in self._editing:
            group.setVisible(True)
        self._show_captions(_FIRST, shown=True)
        for group in reversed(self._editing):
            group.setVisible(self.sizeHint().width() <= self.width())
        self._show_captions(_FIRST, shown=self.sizeHint().width() <= self.width())

    def _add_steps(self, groups: list[dict[str, str]]) -> None:
        for at, group in enumerate(groups):
            if at:
                self.addSeparator()
            for name, caption in group.items():
                action = self._keymap.actions[name]
                action.setIconText(f" {caption}")
                self.addAction(action)
        self._show_captions(groups, shown=True)

    def _show_captions(self, groups: list[dict[str, str]], *, shown: bool) -> None:
        style = Qt.ToolButtonStyle.ToolButtonTextBesideIcon if shown else Qt.ToolButtonStyle.ToolButtonIconOnly
        for name in (name for group in groups for name in group):
            if isinstance(button := self.widgetForAction(self._keymap.actions[name]), QToolButton):
                button.setToolButtonStyle(style)

    def _add_tools(self, names: tuple[str, ...]) -> QAction:
        """Add buttons in a widget of their own, as to hide an action would also turn its key off."""
        buttons = [QToolButton() for _ in names]
        for name, button in zip(names, buttons, strict=True):
            button.setIconSize(self.iconSize())
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setDefaultAction(self._keymap.actions[name])
        return self.addWidget(page(row(*buttons, margin=(6, 0, 6, 0), spacing=2)))
