"""A job for a client: its languages, its brief, and how it is to be drafted.

A project with several target languages is stored as a `Project` for each. They have the same name, client, policy and
instructions, and all else is each one's own, so that code which works on segments knows of one language only.
"""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from secrets import token_hex
from typing import Any

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name
from dragoman.library.policies import record_policy
from dragoman.library.rows import insert, named_rows, update
from dragoman.library.user_data import LAST_LANGUAGE, PROJECT_FOLDER
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman.projects import owners
from dragoman.projects.changes import Changed, log_change
from dragoman_messages.errors import DragomanError, UsageError

_PROJECTS = """
    SELECT projects.*, coalesce(group_uid, uid) AS group_uid
    FROM projects LEFT JOIN project_languages ON project_id = id
"""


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
    group_uid: str  # the same for all of its languages
    target_languages: tuple[str, ...]  # all of them, in the order in which they were added

    @property
    def has_several_languages(self) -> bool:
        return len(self.target_languages) > 1

    @property
    def label(self) -> str:
        """Its name, with this language if it has others."""
        return f"{self.name} ({self.job.target_language})" if self.has_several_languages else self.name


def create_project(
    library: Library,
    name: str,
    job: Job,
    *,
    client: str = "",
    memory_id: int | None = None,
    share: bool = False,
    more_languages: Sequence[tuple[Job, int | None]] = (),
) -> Project:
    """Make a project, which writes to the chosen memory or else a new one. `share` is as in `attach_memory`.

    `more_languages` has the job and the memory of each further target language. The first language is returned.
    """
    with library.transaction():
        if not client and not share:
            # Choosing a client's memory is as good as naming the client.
            client = owners.client_of_memory(library, memory_id)
        first = _insert(library, _checked_name(library, name), known_client(library, client), job)
        for each, _ in more_languages:
            _insert_language(library, first, each)
        languages = all_languages(library, first.id)
        for project, chosen in zip(languages, [memory_id, *(each for _, each in more_languages)], strict=True):
            _give_memory(library, project, chosen, share=share)
    return languages[0]


def create_language(library: Library, project: Project, job: Job, memory_id: int | None = None) -> Project:
    """Give a project a further target language, with no documents yet. It writes to the chosen memory or a new one."""
    with library.transaction():
        added = _insert_language(library, project, job)
        _give_memory(library, added, memory_id, share=False)
        log_in_languages(library, project.id)
    return added


def get_project(library: Library, project_id: int) -> Project:
    return next(each for each in all_languages(library, project_id) if each.id == project_id)


def all_languages(library: Library, project_id: int) -> list[Project]:
    """Return the project in each of its target languages, in the order in which they were added."""
    query = f"{_PROJECTS} WHERE id IN ({owners.IDS_OF_LANGUAGES}) ORDER BY id"
    if found := list(named_rows(library.connection.execute(query, (project_id,)))):
        return _languages(found)
    raise DragomanError("projects.removed")


def projects_with_languages(library: Library) -> list[list[Project]]:
    """Return each project as the list of its languages, the most recently changed project first."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for found in named_rows(library.connection.execute(f"{_PROJECTS} ORDER BY changed DESC, id DESC")):
        groups.setdefault(found["group_uid"], []).append(found)
    return [_languages(sorted(group, key=lambda found: found["id"])) for group in groups.values()]


def list_projects(library: Library) -> list[Project]:
    """Return every language of every project, the most recently changed project first."""
    return [each for languages in projects_with_languages(library) for each in languages]


def find_languages(library: Library, name: str, language: str | None = None) -> list[Project]:
    """Return the project of this name in all its target languages, or only in the one that is given."""
    for languages in projects_with_languages(library):
        if same_name(languages[0].name, name):
            return [one_language(languages, language)] if language else languages
    raise DragomanError("projects.no-such-project", name=name)


def find_project(library: Library, name: str, language: str | None = None) -> Project:
    """Return the project of this name. If it has several target languages, one must be given."""
    return one_language(find_languages(library, name), language)


def one_language(languages: Sequence[Project], wanted: str | None) -> Project:
    """Choose among a project's languages. de will do for de-CH, if there is no other German."""
    tags = {each.job.target_language: each for each in languages}
    fitting = [tag for tag in tags if tag == wanted] or [tag for tag in tags if wanted in (None, tag.split("-")[0])]
    if len(fitting) > 1:
        raise UsageError("languages.which", project=languages[0].name, tags=fitting, first=fitting[0])
    if not fitting:
        raise DragomanError("languages.lacking", project=languages[0].name, tag=wanted, tags=list(tags))
    return tags[fitting[0]]


def save_project(library: Library, project: Project) -> Changed:
    """Store a project's name, client, job and instructions. The languages are settled once it has documents.

    The name, the client, the policy and the instructions change in all of its target languages.
    """
    from dragoman.projects.checks.counts import recount  # listing projects does without the segments' modules

    with library.transaction() as connection:
        stored, languages = get_project(library, project.id), all_languages(library, project.id)
        has_documents = connection.execute("SELECT 1 FROM documents WHERE project_id = ?", (project.id,)).fetchone()
        if stored.job.languages != project.job.languages and (has_documents or stored.has_several_languages):
            raise DragomanError("projects.languages-settled")
        name, client = _checked_name(library, project.name, stored.group_uid), known_client(library, project.client)
        for each in languages:
            job = project.job if each.id == project.id else replace(each.job, policy=project.job.policy)
            values = {"name": _stored_name(name, each.uid, each.group_uid), "client": client, "job": _pack(job)}
            update(library, "projects", each.id, {**values, "instructions": project.instructions})
        # The text of a language that was removed is still this project's.
        for (each_id,) in connection.execute(owners.IDS_OF_LANGUAGES, (project.id,)).fetchall():
            record_policy(library, each_id, project.job.policy)
            connection.execute("UPDATE former_projects SET name = ?, client = ? WHERE id = ?", (name, client, each_id))
        if client != stored.client:
            for each in languages:
                owners.hand_over(library, each.id)
                recount(library, each.id)  # by the new client's profile of checks
        return log_in_languages(library, project.id)


def log_in_languages(library: Library, project_id: int) -> Changed:
    """Record a change of settings in each of the project's languages, and return that of this one."""
    changes = {each.id: log_change(library, each.id, layout=True) for each in all_languages(library, project_id)}
    return changes[project_id]


def retire_projects(library: Library, ids: Sequence[int]) -> None:
    """Delete projects, but keep their names and clients, by which their text in memories and backups can be purged."""
    each = [(project_id,) for project_id in ids]
    execute = library.connection.executemany
    execute("INSERT INTO former_projects SELECT id, uid, name, client FROM projects WHERE id = ?", each)
    execute("DELETE FROM projects WHERE id = ?", each)


def forget_retired(library: Library, ids: Sequence[int]) -> None:
    each = [(project_id,) for project_id in ids]
    library.connection.executemany("DELETE FROM former_projects WHERE id = ?", each)
    if library.version >= 5:
        library.connection.executemany("DELETE FROM project_languages WHERE project_id = ?", each)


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


def language_to_open(languages: Sequence[Project]) -> Project:
    """Return the language that was open last, with the time of the latest change in any of them."""
    last = LAST_LANGUAGE.get(languages[0].uid) if len(languages) > 1 else ""
    project = next((each for each in languages if each.job.target_language == last), languages[0])
    return replace(project, changed=max(each.changed for each in languages))


def shown_name(stored_name: str, uid: str) -> str:
    """Return a project's name as the user gave it."""
    return stored_name.removesuffix(f" {uid}")


def _stored_name(name: str, uid: str, group_uid: str) -> str:
    """Return the name for the table, in which no two rows may have the same."""
    return name if uid == group_uid else f"{name} {uid}"


def _insert(library: Library, name: str, client: str, job: Job, first: Project | None = None) -> Project:
    now, uid = time.time(), token_hex(8)
    values = {"uid": uid, "name": _stored_name(name, uid, first.group_uid if first else uid), "client": client}
    values |= {"job": _pack(job), "instructions": first.instructions if first else ""}
    project_id = insert(library, "projects", {**values, "created": now, "changed": now})
    record_policy(library, project_id, job.policy)
    return get_project(library, project_id)


def _insert_language(library: Library, project: Project, job: Job) -> Project:
    stored = get_project(library, project.id)
    if job.target_language in stored.target_languages:
        raise DragomanError("languages.there-already", tag=job.target_language)
    if job.target_language == stored.job.source_language:
        raise DragomanError("languages.is-the-source", tag=job.target_language)
    job = replace(job, source_language=stored.job.source_language, policy=stored.job.policy)
    added = _insert(library, stored.name, stored.client, job, stored)
    rows = [(each.id, stored.group_uid, each.job.target_language) for each in (stored, added)]
    library.connection.executemany("INSERT OR REPLACE INTO project_languages VALUES (?, ?, ?)", rows)
    return get_project(library, added.id)


def _give_memory(library: Library, project: Project, memory_id: int | None, *, share: bool) -> None:
    if memory_id is None:
        memory_id = owners.new_memory(library, project.id, project.label)
    owners.use_memory(library, project.id, memory_id, penalty=0, write=True, share=share)
    log_change(library, project.id, layout=True)


def _checked_name(library: Library, name: str, own_group: str | None = None) -> str:
    if not tidy_name(name):
        raise DragomanError("projects.name-needed")
    if any(same_name(other.name, name) and other.group_uid != own_group for other in list_projects(library)):
        raise DragomanError("projects.name-taken", name=name)
    return tidy_name(name)


def _pack(job: Job) -> str:
    return json.dumps(asdict(job), ensure_ascii=False)


def _languages(rows: Sequence[dict[str, Any]]) -> list[Project]:
    """Return a project's languages, given the rows of them all."""
    jobs = [_unpack(each["job"]) for each in rows]
    targets = tuple(job.target_language for job in jobs)
    projects = []
    for row, job in zip(rows, jobs, strict=True):
        values = row.copy()
        values.update(name=shown_name(row["name"], row["uid"]), job=job, target_languages=targets)
        projects.append(Project(**{each.name: values[each.name] for each in fields(Project)}))
    return projects


def _unpack(packed: str) -> Job:
    stored = json.loads(packed)
    stored |= {
        "engine": EngineChoice(stored["engine"]),
        "preset": Preset(stored["preset"]),
        "policy": Policy(stored["policy"]),
        "models": tuple(stored["models"]),
        "leave_out": tuple(stored.get("leave_out", ())),
        "brief": TranslationBrief(**stored["brief"] | {"formality": Formality(stored["brief"]["formality"])}),
    }
    return Job(**stored)
