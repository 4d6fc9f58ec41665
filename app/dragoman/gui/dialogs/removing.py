"""Removing a project, and purging it or its client, after saying what will go."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog, InputError, ask
from dragoman.gui.dialogs.tables import ValueTable
from dragoman.gui.language import tr, worded
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import button, label, row
from dragoman.operations.projects import purge, remove_project
from dragoman.projects import purging
from dragoman.projects.inventory import Inventory, KnownProject, Presence, full_inventory
from dragoman.projects.project import Project

Then = Callable[[], object]
_STATES = {Presence.REMOVED: tr("removed"), Presence.IN_BACKUPS: tr("only in backups")}


class FormerProjectsDialog(Dialog):
    """Lists the projects whose text is only in memories or backups, so that they can be purged too."""

    def __init__(self, parent: QWidget, background: Background) -> None:
        super().__init__(parent, tr("Former projects"), 640, 420)
        self._background = background
        widths = {tr("Project"): 0, tr("Client"): 180, tr("State"): 140}
        self.table: ValueTable[KnownProject] = ValueTable(tr("Former projects"), widths, lambda _: self._purge())
        about = label(tr("These are no longer in the library, but their text may be in memories and backups."), "muted")
        of_project = button(tr("Purge the project…"), self._purge)
        of_client = button(tr("Purge all of its client…"), self._purge_client)
        self.lay_out(about, self.table, row(of_project, of_client, None), leave=tr("Close"))
        self._read()

    def _read(self) -> None:
        self._background.query(self, full_inventory).then(self._show)

    def _show(self, known: Inventory) -> None:
        former = known.former()
        self.table.offer(former, lambda each: (each.name, each.client, _STATES[each.presence]), tr("There are none."))

    def _chosen(self) -> KnownProject:
        if not self.table.chosen:
            raise InputError(tr("Choose a project"))
        return self.table.chosen

    def _purge(self) -> None:
        purge_project(self, self._background, self._chosen(), self._read)

    def _purge_client(self) -> None:
        if not self._chosen().client:
            raise InputError(tr("That project names no client"))
        purge_client(self, self._background, self._chosen(), self._read)


def remove(parent: QWidget, background: Background, project: Project, then: Then) -> None:
    """Remove a project if the user agrees."""

    def start() -> None:
        background.job(parent, tr("Removing"), remove_project, project).always(then)

    question = tr("Its documents and their translations go. Its memories and glossaries stay.")
    ask(parent, tr("Remove {name}?", name=project.name), question, tr("Remove"), start)


def purge_project(parent: QWidget, background: Background, project: Project | KnownProject, then: Then) -> None:
    """Show what purging the project would erase, and erase it if the user agrees."""
    background.query(parent, purging.plan_project_purge, project.uid).then(partial(_ask, parent, background, then))


def purge_client(parent: QWidget, background: Background, project: Project | KnownProject, then: Then) -> None:
    """Show what purging the project's client would erase, and erase it if the user agrees."""
    background.query(parent, purging.plan_client_purge, project.client).then(partial(_ask, parent, background, then))


def _ask(parent: QWidget, background: Background, then: Then, plan: purging.PurgePlan) -> None:
    def start(chosen: purging.PurgePlan) -> None:
        background.job(parent, tr("Purging"), purge, chosen).always(then)

    lines = map(worded, plan.summary(tr("Attached, and kept unless you say so"), with_ids=False))
    question = "\n".join([tr("These are erased from the library and its backups. It cannot be undone."), "", *lines])
    others = [Offer(tr("Purge the attached too"), partial(start, plan.with_attached()))] if plan.attached else []
    ask(parent, tr("Purge for good?"), question, tr("Purge"), partial(start, plan), others)
