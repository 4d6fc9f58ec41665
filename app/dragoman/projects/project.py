"""A job for a client: its languages, its brief, and how it is to be drafted."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from secrets import token_hex
from typing import Any

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name
from dragoman.library.policies import record_policy
from dragoman.library.rows import insert, named_rows, read_row, update
from dragoman.library.user_data import PROJECT_FOLDER
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman.projects import owners
from dragoman.projects.changes import Changed, log_change
from dragoman_messages.errors import DragomanError


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    uid: str
    name: str
    client: str
    job: Job
    instructions: str
    created: float
    changed: float


def create_project(
    library: Library, name: str, job: Job, *, client: str = "", memory_id: int | None = None, share: bool = False
) -> Project:
    """Make a project, which writes to the chosen memory or else a new one. `share` is as in `attach_memory`."""
    with library.transaction():
        if not client and not share:
            # Choosing a client's memory is as good as naming the client.
            client = owners.client_of_memory(library, memory_id)
        now = time.time()
        values = {"uid": token_hex(8), "name": _checked_name(library, name), "client": known_client(library, client)}
        project_id = insert(library, "projects", {**values, "job": _pack(job), "created": now, "changed": now})
        record_policy(library, project_id, job.policy)
        project = get_project(library, project_id)
        if memory_id is None:
            memory_id = owners.new_memory(library, project.id, project.name)
        owners.use_memory(library, project.id, memory_id, penalty=0, write=True, share=share)
        log_change(library, project.id, layout=True)
    return project


def get_project(library: Library, project_id: int) -> Project:
    found = read_row(library, "projects", project_id)
    if not found:
        raise DragomanError("projects.removed")
    return _project(found)


def list_projects(library: Library) -> list[Project]:
    """Return all projects, the most recently changed first."""
    found = library.connection.execute("SELECT * FROM projects ORDER BY changed DESC, id DESC")
    return list(map(_project, named_rows(found)))


def find_project(library: Library, name: str) -> Project:
    if project := next((found for found in list_projects(library) if same_name(found.name, name)), None):
        return project
    raise DragomanError("projects.no-such-project", name=name)


def save_project(library: Library, project: Project) -> Changed:
    """Store a project's name, client, job and instructions. The languages are settled once it has documents."""
    from dragoman.projects.checks.counts import recount  # listing projects does without the segments' modules

    with library.transaction() as connection:
        stored = get_project(library, project.id)
        has_documents = connection.execute("SELECT 1 FROM documents WHERE project_id = ?", (project.id,)).fetchone()
        if stored.job.languages != project.job.languages and has_documents:
            raise DragomanError("projects.languages-settled")
        client = known_client(library, project.client)
        values = {"name": _checked_name(library, project.name, project.id), "client": client, "job": _pack(project.job)}
        update(library, "projects", project.id, {**values, "instructions": project.instructions})
        if client != stored.client:
            owners.hand_over(library, project.id)
            recount(library, project.id)  # by the new client's profile of checks
        record_policy(library, project.id, project.job.policy)
        return log_change(library, project.id, layout=True)


def retire_projects(library: Library, ids: Sequence[int]) -> None:
    """Delete projects, but keep their names and clients, by which their text in memories and backups can be purged."""
    each = [(project_id,) for project_id in ids]
    execute = library.connection.executemany
    execute("INSERT INTO former_projects SELECT id, uid, name, client FROM projects WHERE id = ?", each)
    execute("DELETE FROM projects WHERE id = ?", each)


def forget_retired(library: Library, ids: Sequence[int]) -> None:
    library.connection.executemany("DELETE FROM former_projects WHERE id = ?", [(each,) for each in ids])


def list_clients(library: Library) -> list[str]:
    found = library.connection.execute(
        "SELECT client FROM projects UNION SELECT client FROM former_projects UNION SELECT client FROM owners"
    )
    return sorted((client for (client,) in found if client), key=str.casefold)


def known_client(library: Library, name: str) -> str:
    """Return a client's name as it was first spelt, so that ACME and Acme are one client."""
    return next((client for client in list_clients(library) if same_name(client, name)), tidy_name(name))


def folder_of(project: Project) -> Path | None:
    """Return where the project's files came from or last went. The folder used last may be another client's."""
    name = PROJECT_FOLDER.get(project.uid)
    return Path(name) if name else None


def keep_folder(project: Project, folder: Path) -> None:
    PROJECT_FOLDER.set(str(folder.absolute()), project.uid)


def _checked_name(library: Library, name: str, own_id: int | None = None) -> str:
    if not tidy_name(name):
        raise DragomanError("projects.name-needed")
    if any(same_name(other.name, name) and other.id != own_id for other in list_projects(library)):
        raise DragomanError("projects.name-taken", name=name)
    return tidy_name(name)


def _pack(job: Job) -> str:
    return json.dumps(asdict(job), ensure_ascii=False)


def _project(columns: dict[str, Any]) -> Project:
    stored = json.loads(columns["job"])
    stored |= {
        "engine": EngineChoice(stored["engine"]),
        "preset": Preset(stored["preset"]),
        "policy": Policy(stored["policy"]),
        "models": tuple(stored["models"]),
        "leave_out": tuple(stored.get("leave_out", ())),
        "brief": TranslationBrief(**stored["brief"] | {"formality": Formality(stored["brief"]["formality"])}),
    }
    return Project(
        job=Job(**stored), **{each.name: columns[each.name] for each in fields(Project) if each.name != "job"}
    )
