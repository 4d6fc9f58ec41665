"""The start screen: somewhere to drop a file, and the recent projects."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from dragoman.gui.desk import Desk
from dragoman.gui.theme import IMAGES, theme
from dragoman.gui.views import Index, draw_advice
from dragoman.gui.widgets import button, column, field, label, page, pop_up, row
from dragoman.gui.wording import counted, joined, when

if TYPE_CHECKING:
    from dragoman.library.database import Library
    from dragoman.projects.documents import Tally
    from dragoman.projects.project import Project

_FORMATS = "Word, PowerPoint, Excel, PDF, XLIFF, Trados and memoQ packages, InDesign, web pages, subtitles and more"


class _Entry(NamedTuple):
    project: "Project"
    tally: "Tally | None" = None

    @property
    def details(self) -> str:
        job = self.project.job
        words = self.tally and counted(self.tally.words.total(), "word")
        pair = f"{job.source_language} → {job.target_language}"
        return joined(self.project.client, pair, when(self.project.changed), words)


class StartScreen(QWidget):
    chosen = Signal(int)
    listed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.entries: list[_Entry] = []
        self.projects = _Projects()
        self.projects.setAccessibleName("Recent projects")
        self.projects.setObjectName("projects")
        self.projects.setItemDelegate(_Line(self))
        self.projects.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.projects.customContextMenuRequested.connect(self._show_menu)
        for signal in (self.projects.activated, self.projects.clicked):
            signal.connect(self._choose)
        self._search = field("Find a project", hint="Find a project or client")
        self._search.textChanged.connect(self._filter)
        self._search.setMinimumWidth(180)
        self._search.setMaximumWidth(240)

        recent = column(row(label("Recent projects", "heading"), None, self._search), self.projects, spacing=10)
        body = row(self._side(), recent, spacing=32)
        content = page(column(self._masthead(), body, spacing=26))
        content.setMaximumSize(1080, 760)
        layout = row(None, content, None, margin=36)
        layout.setStretch(1, 100)
        self.setLayout(layout)
        self.setFocusProxy(self.projects)

    def refresh(self) -> None:
        self._desk.reader.ask(self, "projects", _projects, self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.setFocus()

    def _choose(self, index: QModelIndex) -> None:
        if self.isVisible():  # a double click comes here three times
            self.chosen.emit(self.entries[index.row()].project.id)

    def _masthead(self) -> QWidget:
        mark = label()
        mark.setPixmap(QIcon(str(IMAGES / "dragoman.svg")).pixmap(48))
        motto = label("Your documents, memories and models stay on this machine.", "muted")
        return page(row(mark, column(label("Dragoman", "title"), motto, spacing=0), None, spacing=14))

    def _side(self) -> QWidget:
        actions = self._desk.keymap.actions
        lines = label("Drop a file to translate it", "heading"), label(_FORMATS, "muted", wrap=True)
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("Choose files…", actions["open_files"].trigger, "primary")
        folder = button("Folder…", actions["open_folder"].trigger)
        zone = QFrame()
        zone.setObjectName("drop")
        zone.setMinimumHeight(230)
        zone.setLayout(column(None, *lines, row(None, choose, folder, None, margin=8), None, margin=24))
        links = [
            button(title, actions[f"show_{title.lower()}"].trigger, "quiet", icon)
            for title, icon in (
                ("Memories", "database-outline"),
                ("Glossaries", "book-open-outline"),
                ("Models", "cube-outline"),
                ("Settings", "cog-outline"),
            )
        ]
        side = page(column(zone, column(*links, spacing=2), None, spacing=16))
        side.setFixedWidth(340)
        return side

    def _show(self, projects: "list[Project]") -> None:
        self.entries = [_Entry(project) for project in projects]
        self.projects.clear()
        self.projects.addItems([f"{entry.project.name}, {entry.details}" for entry in self.entries])
        self.projects.setCurrentRow(0)
        self.projects.is_known = True
        self.projects.viewport().update()
        self._filter()
        for at, project in enumerate(projects):
            self._desk.reader.ask(self, ("tally", at), partial(_tally, project.id), partial(self._count, project))
        self.listed.emit()

    def _count(self, project: "Project", tally: "Tally") -> None:
        for at, entry in enumerate(self.entries):
            if entry.project is project:
                self.entries[at] = _Entry(project, tally)
                self.projects.item(at).setText(f"{project.name}, {entry.details}, {tally.share_finished:.0%} done")

    def _filter(self) -> None:
        for at, (project, _) in enumerate(self.entries):
            named = f"{project.name} {project.client}".casefold()
            self.projects.setRowHidden(at, self._search.text().casefold() not in named)

    def _show_menu(self, point: QPoint) -> None:
        from dragoman.gui.dialogs import removing

        if (at := self.projects.currentRow()) < 0:
            return
        project = self.entries[at].project
        endings = {
            "Remove…": removing.remove,
            "Purge, with its memory and backups…": removing.purge_project,
            **({"Purge everything of this client…": removing.purge_client} if project.client else {}),
        }
        pop_up(
            self,
            self.projects.viewport().mapToGlobal(point),
            [("Open", lambda: self.chosen.emit(project.id))],
            [(title, partial(end, self, self._desk, project, self.refresh)) for title, end in endings.items()],
        )


class _Projects(QListWidget):
    is_known = False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.is_known and not self.count():
            draw_advice(self, "No projects yet.\nDrop a file anywhere on this window to start one.")


class _Line(QStyledItemDelegate):
    def __init__(self, screen: StartScreen) -> None:
        super().__init__(screen)
        self._screen = screen

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, 2 * option.fontMetrics.height() + 26)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, align = self._screen.entries[index.row()], Qt.AlignmentFlag
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(option.rect, theme.colour("current"))
        painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme.colour("line"))
        inside = option.rect.adjusted(16, 11, -16, -12)
        painter.setPen(theme.colour("muted"))
        painter.drawText(inside.adjusted(0, 0, -150, 0), align.AlignBottom, entry.details)
        if tally := entry.tally:
            painter.drawText(inside, align.AlignRight, f"{int(100 * tally.share_finished)}% confirmed")
            for share, colour in ((1, "border"), (tally.share_finished, "good")):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour(colour))
                painter.drawRoundedRect(QRectF(inside.right() - 130, inside.bottom() - 9, 130 * share, 5), 2.5, 2.5)
        font = option.font
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(theme.colour("text"))
        name = painter.fontMetrics().elidedText(entry.project.name, Qt.TextElideMode.ElideRight, inside.width() - 150)
        painter.drawText(inside, align.AlignLeft | align.AlignAbsolute, name)
        painter.restore()


def _projects(library: "Library") -> "list[Project]":
    from dragoman.projects.project import list_projects

    return list_projects(library)


def _tally(project_id: int, library: "Library") -> "Tally":
    from dragoman.projects.documents import tally

    return tally(library, project_id)
