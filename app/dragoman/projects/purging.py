"""Removing a project, and purging a project or a client from the library, its indexes and its backups."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from dragoman.formats.unfinished import clear_abandoned
from dragoman.glossary.store import delete_glossary
from dragoman.library.backups import Occasion, backup_folder, holding_backups, list_backups
from dragoman.library.database import Library, explaining
from dragoman.library.names import same_name
from dragoman.memory.confirmations import forget_project
from dragoman.memory.index_files import discard_references
from dragoman.memory.store import delete_memory
from dragoman.projects.folders import forget_folders
from dragoman.projects.project import Project
from dragoman_models.errors import DragomanError
from dragoman_models.progress import Progress, no_progress

Named = dict[int, str]


@dataclass(frozen=True)
class Purge:
    """What is to go, to be shown before it does."""

    client: str  # empty when it is one project
    projects: dict[str, str]  # names by uid
    memories: Named
    glossaries: Named
    # Attached, and used by no other project, but not known to be the client's.
    other_memories: Named
    other_glossaries: Named

    def with_attached(self) -> "Purge":
        memories, glossaries = self.memories | self.other_memories, self.glossaries | self.other_glossaries
        return replace(self, memories=memories, glossaries=glossaries, other_memories={}, other_glossaries={})


def remove_project(library: Library, project: Project) -> None:
    """Its memories and glossaries stay, with what it confirmed into them."""
    with library.transaction():
        _remove(library, project.id)
        discard_references(library, project.uid)


def discard_project(library: Library, project: Project) -> None:
    """Take back a project that could not be started, with what was made for it."""
    with library.transaction() as connection:
        plan = _plan(library, "", {project.uid: project.name})
        connection.execute("DELETE FROM projects WHERE id = ?", (project.id,))
        discard_references(library, project.uid)
        _delete_resources(library, plan)


def plan_project_purge(library: Library, name: str) -> Purge:
    """Of the project with that name, and of any removed ones that had it."""
    if projects := {uid: called for _, uid, called, _ in _all_projects(library) if same_name(called, name)}:
        return _plan(library, "", projects)
    raise DragomanError(f"there is no project called '{name}'; dragoman project list shows them")


def plan_client_purge(library: Library, client: str) -> Purge:
    purge = _plan(library, client, {})
    if not (purge.projects or purge.memories or purge.glossaries):
        raise DragomanError(f"there is no client called '{client}'; dragoman project list shows them")
    return purge


def purge(library: Library, plan: Purge, progress: Progress = no_progress) -> list[Path]:
    """It cannot be undone. Cut short, it can be run again. Gives the backups that could not be opened and cleaned."""
    clear_abandoned()
    with holding_backups(library.folder):
        backups = list_backups(library.folder)
        unclean = sorted(backup_folder(library.folder).glob("*.damaged*"))
        same_ids = True
        for done, backup in enumerate(backups):
            progress("Purging", done, len(backups) + 1)
            # After a restore, ids are given out again.
            same_ids = same_ids and backup.occasion is not Occasion.BEFORE_RESTORE
            try:
                with Library(backup.path.parent, backup.path.name) as copy:
                    _erase(copy, _as_it_was(copy, plan, same_ids))
                    copy.connection.execute("PRAGMA journal_mode=DELETE")
            except DragomanError:
                unclean.append(backup.path)
        progress("Purging", len(backups), len(backups) + 1)
        forget_folders(plan.projects)
        _erase(library, plan)
    return unclean


def _all_projects(library: Library) -> list[tuple[int, str, str, str]]:
    query = "SELECT id, uid, name, client FROM projects UNION ALL SELECT * FROM former_projects"
    return library.connection.execute(query).fetchall()


def _plan(library: Library, client: str, known: dict[str, str]) -> Purge:
    def is_theirs(owner: str | None, uid: str | None) -> bool:
        return uid in known or bool(owner and same_name(owner, client))

    theirs = [found for found in _all_projects(library) if is_theirs(found[3], found[1])]
    ids = json.dumps([project_id for project_id, *_ in theirs])
    owned: list[Named] = []
    attached: list[Named] = []
    for table, column in (("memories", "memory_id"), ("glossaries", "glossary_id")):
        found = library.connection.execute(
            f"SELECT id, name, client, project_uid FROM {table} JOIN owners ON id = {column}"
        )
        owned.append({number: name for number, name, owner, uid in found if is_theirs(owner, uid)})
        only_theirs = library.connection.execute(
            f"SELECT id, name FROM {table} JOIN project_{table} ON id = {column} "
            "GROUP BY id HAVING min(project_id IN (SELECT value FROM json_each(?)))",
            (ids,),
        )
        attached.append({number: name for number, name in only_theirs if number not in owned[-1]})
    return Purge(client, {uid: name for _, uid, name, _ in theirs}, owned[0], owned[1], attached[0], attached[1])


def _as_it_was(backup: Library, plan: Purge, same_ids: bool) -> Purge:
    """A backup may know a memory by another name, or not yet as the client's."""

    def same(table: str, wanted: Named) -> Named:
        found: Iterable[tuple[int, str]] = backup.connection.execute(f"SELECT id, name FROM {table}")
        return {number: name for number, name in found if name in wanted.values() or (same_ids and number in wanted)}

    then = _plan(backup, plan.client, plan.projects)
    memories, glossaries = same("memories", plan.memories), same("glossaries", plan.glossaries)
    return replace(then, memories=then.memories | memories, glossaries=then.glossaries | glossaries)


def _erase(library: Library, plan: Purge) -> None:
    if not (plan.projects or plan.memories or plan.glossaries):
        return
    with library.transaction() as connection:
        for project_id, uid, _, _ in _all_projects(library):
            if uid in plan.projects:
                forget_project(library, project_id)
                _remove(library, project_id)
                discard_references(library, uid)
        _delete_resources(library, plan)
        # Any prompt may quote a memory that its project once read.
        connection.execute("UPDATE drafts SET prompt = '' WHERE prompt != ''")
        connection.execute(
            "UPDATE step_rows SET content = json_replace(content, '$.prompt', '') WHERE table_name = 'drafts'"
        )
    # Moving rows between pages leaves copies that even secure deletion does not reach.
    with explaining(library.path):
        library.connection.execute("VACUUM")
    with library.transaction() as connection:
        connection.executemany("DELETE FROM former_projects WHERE uid = ?", [(uid,) for uid in plan.projects])
    with explaining(library.path):
        if library.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise DragomanError("the purge will be complete once every Dragoman window and command has been closed")


def _delete_resources(library: Library, plan: Purge) -> None:
    for memory_id in plan.memories:
        delete_memory(library, memory_id)
    for glossary_id in plan.glossaries:
        delete_glossary(library, glossary_id)


def _remove(library: Library, project_id: int) -> None:
    execute = library.connection.execute
    execute("INSERT INTO former_projects SELECT id, uid, name, client FROM projects WHERE id = ?", (project_id,))
    execute("DELETE FROM projects WHERE id = ?", (project_id,))
