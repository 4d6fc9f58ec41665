"""A job for a client: its languages, its brief, and how it is to be drafted."""

import json
import time
from dataclasses import asdict, dataclass
from secrets import token_hex
from typing import Any

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name
from dragoman.library.policies import record_policy
from dragoman.library.rows import insert, update
from dragoman.pipeline.job import Brief, Engine, Formality, Job, Policy, Preset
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


_PROJECTS = "SELECT id, uid, name, client, job, instructions, created, changed FROM projects"


def create_project(
    library: Library, name: str, job: Job, *, client: str = "", memory_id: int | None = None, share: bool = False
) -> Project:
    """It writes to a new memory of its own, unless one is chosen. `share` is as in resources.attach_memory."""
    from dragoman.projects.resources import attach_memory, own_memory

    with library.transaction() as connection:
        if not client and not share:
            # Choosing a client's memory is as good as naming the client.
            owner = connection.execute("SELECT client FROM owners WHERE memory_id = ?", (memory_id,)).fetchone()
            client = (owner and owner[0]) or ""
        now = time.time()
        values = {"uid": token_hex(8), "name": _free(library, name), "client": known_client(library, client)}
        project_id = insert(library, "projects", {**values, "job": _pack(job), "created": now, "changed": now})
        record_policy(library, project_id, job.policy)
        project = get_project(library, project_id)
        if memory_id is None:
            memory_id = own_memory(library, project, project.name)
        attach_memory(library, project, memory_id, write=True, share=share)
    return project


def get_project(library: Library, project_id: int) -> Project:
    found = library.connection.execute(f"{_PROJECTS} WHERE id = ?", (project_id,)).fetchone()
    if not found:
        raise DragomanError("the project has been removed")
    return _project(found)


def list_projects(library: Library) -> list[Project]:
    """The most recently changed first."""
    return [_project(found) for found in library.connection.execute(f"{_PROJECTS} ORDER BY changed DESC, id DESC")]


def find_project(library: Library, name: str) -> Project:
    if project := next((found for found in list_projects(library) if same_name(found.name, name)), None):
        return project
    raise DragomanError(f"there is no project called '{name}'; dragoman project list shows them")


def save_project(library: Library, project: Project) -> Changed:
    """Store its name, client, job and instructions. The languages are settled once it has documents."""
    with library.transaction() as connection:
        stored = get_project(library, project.id)
        languages = {(job.source_language, job.target_language) for job in (stored.job, project.job)}
        has_documents = connection.execute("SELECT 1 FROM documents WHERE project_id = ?", (project.id,)).fetchone()
        if len(languages) > 1 and has_documents:
            raise DragomanError("a project's languages cannot be changed once it has documents")
        client = known_client(library, project.client)
        if client != stored.client:
            from dragoman.projects.resources import hand_over

            hand_over(library, stored, client)
        values = {"name": _free(library, project.name, project.id), "client": client, "job": _pack(project.job)}
        update(library, "projects", project.id, {**values, "instructions": project.instructions})
        record_policy(library, project.id, project.job.policy)
        return log_change(library, project.id, layout=True)


def list_clients(library: Library) -> list[str]:
    found = library.connection.execute(
        "SELECT client FROM projects UNION SELECT client FROM former_projects UNION SELECT client FROM owners"
    )
    return sorted((client for (client,) in found if client), key=str.casefold)


def known_client(library: Library, name: str) -> str:
    """As it was first spelt, so that ACME and Acme are one client."""
    return next((client for client in list_clients(library) if same_name(client, name)), tidy_name(name))


def _free(library: Library, name: str, own_id: int | None = None) -> str:
    if not tidy_name(name):
        raise DragomanError("a project needs a name")
    if any(same_name(other.name, name) and other.id != own_id for other in list_projects(library)):
        raise DragomanError(f"there is already a project called '{name}'")
    return tidy_name(name)


def _pack(job: Job) -> str:
    return json.dumps(asdict(job), ensure_ascii=False)


def _project(columns: tuple[Any, ...]) -> Project:
    project_id, uid, name, client, packed, *rest = columns
    stored = json.loads(packed)
    stored |= {
        "engine": Engine(stored["engine"]),
        "preset": Preset(stored["preset"]),
        "policy": Policy(stored["policy"]),
        "models": tuple(stored["models"]),
        "brief": Brief(**stored["brief"] | {"formality": Formality(stored["brief"]["formality"])}),
    }
    return Project(project_id, uid, name, client, Job(**stored), *rest)
