"""Removing a project, and purging it or its client, after saying what will go."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import button, label, row
from dragoman.projects import purging
from dragoman.projects.holdings import Holdings, KnownProject, Presence, all_holdings
from dragoman.projects.project import Project
from dragoman_messages.errors import DragomanError

Then = Callable[[], object]


class FormerProjects(Dialog):
    """Lists the projects whose text is only in memories or backups, so that they can be purged too."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, "Former projects", 640, 420)
        self._desk = desk
        self._projects: list[KnownProject] = []
        self.table = Table("Former projects", {"Project": 0, "Client": 180, "State": 140}, lambda _: self._purge())
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        about = label("These are no longer in the library, but their text may be in memories and backups.", "muted")
        purges = button("Purge the project…", self._purge), button("Purge all of its client…", self._purge_client)
        self.lay_out(about, self.table, row(*purges, None), leave="Close")
        self._read()

    def _read(self) -> None:
        self._desk.reader.ask(self, "former projects", all_holdings, self._show)

    def _show(self, known: Holdings) -> None:
        self._projects = [project for project in known.projects if project.presence is not Presence.PRESENT]
        self.table.fill_with([(each.name, each.client, each.presence) for each in self._projects], "There are none.")

    def _chosen(self) -> KnownProject:
        if not self.table.selected:
            raise DragomanError("Choose a project")
        return self._projects[self.table.selected[0]]

    def _purge(self) -> None:
        purge_project(self, self._desk, self._chosen(), self._read)

    def _purge_client(self) -> None:
        if not self._chosen().client:
            raise DragomanError("That project names no client")
        purge_client(self, self._desk, self._chosen(), self._read)


def remove(parent: QWidget, desk: Desk, project: Project, then: Then) -> None:
    task = tasks.Call("dragoman.projects.purging:remove_project", project=project)
    question = "Its documents and their translations go. Its memories and glossaries stay."
    ask(
        parent,
        f"Remove {project.name}?",
        question,
        "Remove",
        partial(desk.jobs.start, parent, "Removing", task, always=then),
    )


def purge_project(parent: QWidget, desk: Desk, project: Project | KnownProject, then: Then) -> None:
    planning = partial(purging.plan_project_purge, name=project.uid)
    desk.reader.ask(parent, "purge", planning, partial(_ask, parent, desk, then))


def purge_client(parent: QWidget, desk: Desk, project: Project | KnownProject, then: Then) -> None:
    planning = partial(purging.plan_client_purge, client=project.client)
    desk.reader.ask(parent, "purge", planning, partial(_ask, parent, desk, then))


def _ask(parent: QWidget, desk: Desk, then: Then, plan: purging.Purge) -> None:
    def start(chosen: purging.Purge) -> None:
        desk.jobs.start(
            parent, "Purging", tasks.Call("dragoman.projects.purging:purge", plan=chosen), _tell, always=then
        )

    lines = plan.summary("Attached, and kept unless you say so", with_ids=False)
    question = "\n".join(["These are erased from the library and its backups. It cannot be undone.", "", *lines])
    others = [Offer("Purge the attached too", partial(start, plan.with_attached()))] if plan.attached else []
    ask(parent, "Purge for good?", question, "Purge", partial(start, plan), others)


def _tell(unclean: list[Path]) -> None:
    if unclean:
        raise DragomanError(f"Purged, but for backups that cannot be opened; delete {', '.join(map(str, unclean))}")
