"""Removing a project, and purging it or its client, after saying what will go."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs.base import ask
from dragoman.gui.messages import Offer
from dragoman.projects import purging
from dragoman.projects.project import Project
from dragoman_models.errors import DragomanError


def remove(parent: QWidget, desk: Desk, project: Project, then: Callable[[], object]) -> None:
    task = tasks.Call("dragoman.projects.purging:remove_project", project=project)
    question = "Its documents and their translations go. Its memories and glossaries stay."
    ask(
        parent,
        f"Remove {project.name}?",
        question,
        "Remove",
        partial(desk.jobs.start, parent, "Removing", task, always=then),
    )


def purge_project(parent: QWidget, desk: Desk, project: Project, then: Callable[[], object]) -> None:
    _purge(parent, desk, purging.plan_project_purge(desk.library, project.name), then)


def purge_client(parent: QWidget, desk: Desk, project: Project, then: Callable[[], object]) -> None:
    _purge(parent, desk, purging.plan_client_purge(desk.library, project.client), then)


def _purge(parent: QWidget, desk: Desk, plan: purging.Purge, then: Callable[[], object]) -> None:
    def start(chosen: purging.Purge) -> None:
        desk.jobs.start(
            parent, "Purging", tasks.Call("dragoman.projects.purging:purge", plan=chosen), _tell, always=then
        )

    attached = [*plan.other_memories.values(), *plan.other_glossaries.values()]
    named = {
        "Projects": [*plan.projects.values()],
        "Memories": [*plan.memories.values()],
        "Glossaries": [*plan.glossaries.values()],
        "Attached, and kept unless you say so": attached,
    }
    lines = [f"{title}: {', '.join(names)}" for title, names in named.items() if names]
    question = "\n".join(["These are erased from the library and its backups. It cannot be undone.", "", *lines])
    others = [Offer("Purge the attached too", partial(start, plan.with_attached()))] if attached else []
    ask(parent, "Purge for good?", question, "Purge", partial(start, plan), others)


def _tell(unclean: list[Path]) -> None:
    if unclean:
        raise DragomanError(f"Purged, but for backups that cannot be opened; delete {', '.join(map(str, unclean))}")
