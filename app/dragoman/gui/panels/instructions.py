"""Bringing a job's instructions up as it opens."""

from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from dragoman.gui.panels.docks import raise_panel


def show_instructions(host: QMainWindow, documents: QWidget, terms: QWidget, findings: QWidget) -> None:
    """Show the Documents panel. Where it would cover the terms, it becomes a tab beside the findings."""
    docks = {dock.widget(): dock for dock in host.findChildren(QDockWidget)}
    covering = host.tabifiedDockWidgets(docks[terms])
    if docks[documents] in covering and not docks[terms].isHidden():
        # Making it a tab elsewhere would not by itself take it out of its old place.
        host.addDockWidget(host.dockWidgetArea(docks[terms]), docks[documents])
        if not (docks[findings] in covering or docks[findings].isHidden() or docks[findings].isFloating()):
            host.tabifyDockWidget(docks[findings], docks[documents])
        raise_panel(terms, focus=False)
    raise_panel(documents, focus=False)
