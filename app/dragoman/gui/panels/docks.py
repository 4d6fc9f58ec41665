"""Panels as docks around the grid, which keep their places."""

from enum import Enum, auto
from functools import partial
from itertools import pairwise
from typing import Protocol, TypeVar, runtime_checkable

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QTabWidget, QWidget

from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.projects.segments import Row

Ancestor = TypeVar("Ancestor", bound=QWidget)
Panel = TypeVar("Panel", bound=QWidget)
_Area = Qt.DockWidgetArea


class PanelPlace(Enum):
    """Where a panel is at first. Panels in one place are tabs, and the first of them is in front."""

    TOP = auto()  # these three are beside the grid
    MIDDLE = auto()
    BOTTOM = auto()
    UNDER_THE_GRID = auto()  # hidden until it is asked for


@runtime_checkable
class SegmentPanel(Protocol):
    """A panel with this method is told whenever the current segment is another, or is saved with a change.

    It is told while it is hidden too, so that its tab can show a count. Costly work should wait until it is in sight.
    """

    def show_segment(self, segment: Row | None) -> int | None:
        """Show the segment. Return a count to put after the panel's title, if it has one."""


class _Dock(QDockWidget):
    def __init__(self, host: QMainWindow, panel: QWidget, name: str, title: str, place: PanelPlace) -> None:
        super().__init__(title, host)
        self.panel, self.place, self._title = panel, place, title
        self._follower = panel if isinstance(panel, SegmentPanel) else None
        panel.setObjectName("panel")
        panel.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setObjectName(name)
        self.setWidget(panel)

    def show_segment(self, segment: Row | None) -> None:
        count = self._follower.show_segment(segment) if self._follower else None
        title = tr("{title} ({count})", title=self._title, count=count) if count else self._title
        if title != self.windowTitle():
            self.setWindowTitle(title)


class Docks:
    def __init__(self, host: QMainWindow, grid: Grid, keymap: Keymap) -> None:
        self._host, self._grid, self._keymap = host, grid, keymap
        self._title_bars = timer(host, 0, self._hide_doubled_titles)
        self._docks: list[_Dock] = []
        host.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        host.setDockOptions(host.DockOption.AllowTabbedDocks | host.DockOption.GroupedDragging)
        host.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        for signal in (grid.moved, grid.current_edited, grid.session.layout_changed):
            signal.connect(self._show_segment)
        keymap.handle(ActionScope.SEGMENT, next_panel=self._next, close_panel=self._close, reset_panels=self._reset)

    def add(self, panel: Panel, name: str, title: str, place: PanelPlace) -> Panel:
        """Dock a panel, and return it. Its name is stored with the user's layout, so it never changes.

        If actions.py has an action named after it, as `show_my_panel` is after "My panel", that brings it up.
        """
        dock = _Dock(self._host, panel, name, title, place)
        dock.visibilityChanged.connect(partial(self._follow_visibility, dock))
        dock.dockLocationChanged.connect(lambda _: self._title_bars.start())
        self._docks.append(dock)
        if (action := "_".join(["show", *name.lower().split()])) in self._keymap.actions:
            self._keymap.handle(ActionScope.SEGMENT, **{action: partial(raise_panel, panel)})
        return panel

    def restore(self) -> None:
        """Put the panels where the user left them."""
        self._reset()
        self._host.restoreState(QByteArray.fromBase64(preferences.PANEL_LAYOUT.get().encode()))

    def remember(self) -> None:
        preferences.PANEL_LAYOUT.set(bytes(self._host.saveState().toBase64().data()).decode())

    def follow_width(self, old: int, new: int) -> None:
        """Resize the panels with the window. Qt would give the grid all of a change, and leave the panels squeezed."""
        dock, usual = self._docks_at(PanelPlace.TOP)[0], _usual_width(new)
        if (new > old and dock.width() < usual) or (new < old and dock.width() > max(usual, new // 3)):
            self._host.resizeDocks([dock], [usual], Qt.Orientation.Horizontal)

    def _docks_at(self, place: PanelPlace) -> list[_Dock]:
        return [dock for dock in self._docks if dock.place is place]

    def _follow_visibility(self, dock: _Dock, is_visible: bool) -> None:
        self._title_bars.start()
        if is_visible:
            dock.show_segment(self._grid.current)

    def _show_segment(self) -> None:
        for dock in self._docks:
            dock.show_segment(self._grid.current)

    def _next(self) -> None:
        stops = [self._grid, *(dock.panel for dock in self._docks if not dock.isHidden())]
        focus = QApplication.focusWidget()
        at = next((at for at, stop in enumerate(stops) if focus and stop.isAncestorOf(focus)), -1)
        following = stops[(at + 1) % len(stops)]
        if following is not self._grid:
            raise_panel(following)
        else:
            following.activateWindow()
            following.setFocus()

    def _close(self) -> None:
        """Close the panel with the focus, or else those under the grid."""
        focus = QApplication.focusWidget()
        focused = [dock for dock in self._docks if focus and dock.isAncestorOf(focus)]
        for dock in focused or self._docks_at(PanelPlace.UNDER_THE_GRID):
            dock.hide()
        self._grid.setFocus()

    def _reset(self) -> None:
        host = self._host
        *beside, under = map(self._docks_at, PanelPlace)
        fronts = [docks[0] for docks in beside]
        for dock in self._docks:
            dock.setFloating(False)
        for dock in fronts:
            host.addDockWidget(_Area.RightDockWidgetArea, dock)
        host.addDockWidget(_Area.BottomDockWidgetArea, under[0])
        for docks in (*beside, under):
            for before, dock in pairwise(docks):
                host.tabifyDockWidget(before, dock)
        for dock in self._docks:
            dock.setVisible(dock not in under)
        for dock in fronts:
            dock.raise_()
        host.resizeDocks(fronts[:1], [_usual_width(host.window().width())], Qt.Orientation.Horizontal)
        host.resizeDocks(fronts, [470, 220, 310], Qt.Orientation.Vertical)

    def _hide_doubled_titles(self) -> None:
        """Hide the title bar of each panel that has a tab, as the tab names it and can drag it."""
        for dock in self._docks:
            has_tab = not dock.isHidden() and any(not each.isHidden() for each in self._host.tabifiedDockWidgets(dock))
            blank = dock.titleBarWidget()
            if has_tab and not blank:
                dock.setTitleBarWidget(QWidget())
            elif blank and not has_tab:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                blank.deleteLater()


def raise_panel(widget: QWidget, *, focus: bool = True, share: float = 1 / 3) -> None:
    """Show the panel that a widget is, or is in. One that opens under the grid gets this share of the height."""
    dock, host = _ancestor(widget, QDockWidget), _ancestor(widget, QMainWindow)
    if dock.isHidden():
        dock.show()
        if host.dockWidgetArea(dock) is _Area.BottomDockWidgetArea:
            host.resizeDocks([dock], [round(host.height() * share)], Qt.Orientation.Vertical)
    dock.raise_()
    if focus:
        widget.activateWindow()
        widget.setFocus()


def hide_panel(widget: QWidget) -> None:
    _ancestor(widget, QDockWidget).hide()


def _ancestor(child: QObject, kind: type[Ancestor]) -> Ancestor:
    parent = child.parent()
    assert parent
    return parent if isinstance(parent, kind) else _ancestor(parent, kind)


def _usual_width(window: int) -> int:
    return min(max(window * 3 // 11, 270), 520)
