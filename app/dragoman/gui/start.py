"""The start screen: somewhere to drop a file, and the recent projects."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import joined, past_time, tr
from dragoman.gui.theme import IMAGES, theme
from dragoman.gui.views import Index, draw_placeholder
from dragoman.gui.widgets import button, column, field, label, page, pop_up, row

if TYPE_CHECKING:
    from dragoman.library.database import Library
    from dragoman.projects.documents import Tally
    from dragoman.projects.project import Project

_FORMATS = tr("Word, PowerPoint, Excel, PDF, XLIFF, Trados and memoQ packages, InDesign, web pages, subtitles and more")


class _Entry(NamedTuple):
    project: "Project"
    tally: "Tally | None" = None

    @property
    def details(self) -> str:
        job = self.project.job
        words = tr("{count:# word|# words}", count=self.tally.words.total()) if self.tally else ""
        pair = f"{job.source_language} → {', '.join(self.project.target_languages)}"
        return joined(self.project.client, pair, past_time(self.project.changed), words)


class StartScreen(QWidget):
    chosen = Signal(int)
    listed = Signal()

    def __init__(self, background: Background, keymap: Keymap) -> None:
        super().__init__()
        self._background, self._keymap = background, keymap
        self.entries: list[_Entry] = []
        self.projects = _Projects()
        self.projects.setAccessibleName(tr("Recent projects"))
        self.projects.setObjectName("projects")
        self.projects.setItemDelegate(_ProjectPainter(self))
        self.projects.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.projects.customContextMenuRequested.connect(self._show_menu)
        for signal in (self.projects.activated, self.projects.clicked):
            signal.connect(self._choose)
        self._search = field(tr("Find a project"), hint=tr("Find a project or client"))
        self._search.textChanged.connect(self._filter)
        self._search.setMinimumWidth(180)
        self._search.setMaximumWidth(240)

        recent = column(row(label(tr("Recent projects"), "heading"), None, self._search), self.projects, spacing=10)
        body = row(self._side(), recent, spacing=32)
        content = page(column(self._masthead(), body, spacing=26))
        content.setMaximumSize(1080, 760)
        self.setLayout(row(None, content, None, margin=36, stretch=[1, 100]))
        self.setFocusProxy(self.projects)

    def refresh(self) -> None:
        self._background.query(self, _projects).then(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.setFocus()

    def _choose(self, index: QModelIndex) -> None:
        if self.isVisible():  # a double click comes here three times
            self.chosen.emit(self.entries[index.row()].project.id)

    def _masthead(self) -> QWidget:
        mark = label()
        mark.setPixmap(QIcon(str(IMAGES / "dragoman.svg")).pixmap(48))
        motto = label(tr("Your documents, memories and models stay on this machine."), "muted")
        return page(row(mark, column(label("Dragoman", "title"), motto, spacing=0), None, spacing=14))

    def _side(self) -> QWidget:
        actions = self._keymap.actions
        lines = label(tr("Drop a file to translate it"), "heading"), label(_FORMATS, "muted", wrap=True)
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button(tr("Choose files…"), actions["open_files"].trigger, "primary")
        folder = button(tr("Folder…"), actions["open_folder"].trigger)
        zone = QFrame()
        zone.setObjectName("drop")
        zone.setMinimumHeight(230)
        zone.setLayout(column(None, *lines, row(None, choose, folder, None, margin=8), None, margin=24))
        links = [
            button(title, actions[action].trigger, "quiet", icon)
            for title, action, icon in (
                (tr("Memories"), "show_memories", "database-outline"),
                (tr("Glossaries"), "show_glossaries", "book-open-outline"),
                (tr("Models"), "show_models", "cube-outline"),
                (tr("Settings"), "show_settings", "cog-outline"),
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
        self.projects.is_loaded = True
        self.projects.viewport().update()
        self._filter()
        for at, project in enumerate(projects):
            self._background.query(self, _tally, project.id).then(partial(self._count, project), topic=("tally", at))
        self.listed.emit()

    def _count(self, project: "Project", tally: "Tally") -> None:
        for at, entry in enumerate(self.entries):
            if entry.project is project:
                self.entries[at] = _Entry(project, tally)
                done = tr("{share:.0%} done", share=tally.share_finished)
                self.projects.item(at).setText(f"{project.name}, {self.entries[at].details}, {done}")

    def _filter(self) -> None:
        for at, (project, _) in enumerate(self.entries):
            named = f"{project.name} {project.client}".casefold()
            self.projects.setRowHidden(at, self._search.text().casefold() not in named)

    def _show_menu(self, point: QPoint) -> None:
        from dragoman.gui.dialogs import removing

        if (at := self.projects.currentRow()) < 0:
            return
        project = self.entries[at].project
        arguments = self, self._background, project, self.refresh
        removals = [(tr("Remove…"), partial(removing.remove, *arguments))]
        removals.append((tr("Purge, with its memory and backups…"), partial(removing.purge_project, *arguments)))
        if project.client:
            removals.append((tr("Purge everything of this client…"), partial(removing.purge_client, *arguments)))
        place = self.projects.viewport().mapToGlobal(point)
        pop_up(self, place, [(tr("Open"), lambda: self.chosen.emit(project.id))], removals)


class _Projects(QListWidget):
    is_loaded = False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.is_loaded and not self.count():
            draw_placeholder(self, tr("No projects yet.\nDrop a file anywhere on this window to start one."))


class _ProjectPainter(QStyledItemDelegate):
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
            confirmed = tr("{percent}% confirmed", percent=int(100 * tally.share_finished))
            painter.drawText(inside, align.AlignRight, confirmed)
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


# These two import late and on the query's thread, so that the window is on the screen first.
def _projects(library: "Library") -> "list[Project]":
    from dragoman.projects.project import language_to_open, projects_with_languages

    return list(map(language_to_open, projects_with_languages(library)))


def _tally(library: "Library", project_id: int) -> "Tally":
    from dragoman.projects.languages import tally_together

    return tally_together(library, project_id)
