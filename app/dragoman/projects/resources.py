"""A project's memories and glossaries, and keeping one client's apart from another's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.memory import store as memory_store
from dragoman.pipeline.job import Job, Policy
from dragoman.projects.changes import Changed, log_change
from dragoman.projects.project import Project, list_projects
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import same_language

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.memory.search import Memories

MAX_PENALTY = 50


class OtherClientError(DragomanError):
    """A memory or glossary serves another client, and may be attached only if it is to be shared."""


@dataclass(frozen=True, slots=True)
class AttachedMemory:
    id: int
    name: str
    penalty: int  # taken from the score of each of its matches
    written: bool  # confirmed segments go into it


@dataclass(frozen=True, slots=True)
class AttachedGlossary:
    id: int
    name: str


def attached_memories(library: Library, project_id: int) -> list[AttachedMemory]:
    """The one that is written comes first."""
    found = library.connection.execute(
        "SELECT id, name, penalty, written FROM project_memories JOIN memories ON id = memory_id "
        "WHERE project_id = ? ORDER BY written DESC, penalty, id",
        (project_id,),
    )
    return [AttachedMemory(memory_id, name, penalty, bool(written)) for memory_id, name, penalty, written in found]


def attached_glossaries(library: Library, project_id: int) -> list[AttachedGlossary]:
    """Where they disagree, the earlier one wins."""
    found = library.connection.execute(
        "SELECT id, name FROM project_glossaries JOIN glossaries ON id = glossary_id "
        "WHERE project_id = ? ORDER BY priority",
        (project_id,),
    )
    return [AttachedGlossary(*columns) for columns in found]


def clients_resources(library: Library, client: str, job: Job) -> tuple[dict[int, int], list[int]]:
    """Return the client's memories, with their penalties, and glossaries that are of use in a job's languages.

    Those of the client's projects in the same languages come first. The others, also those left by removed projects,
    count if they hold both languages, in either direction.
    """
    from dragoman.glossary.store import has_language

    languages = job.source_language, job.target_language

    def is_alike(project: Project) -> bool:
        return all(map(same_language, (project.job.source_language, project.job.target_language), languages))

    memories: dict[int, int] = {}
    glossaries: list[int] = []

    def offer_memory(memory_id: int, penalty: int, always: bool = False) -> None:
        if always or memory_store.has_languages(library, memory_id, languages):
            memories.setdefault(memory_id, penalty)

    def offer_glossary(glossary_id: int, always: bool = False) -> None:
        if always or all(has_language(library, glossary_id, language) for language in languages):
            glossaries.append(glossary_id)

    theirs = [each for each in list_projects(library) if each.client and same_name(each.client, client)]
    for project in sorted(theirs, key=is_alike, reverse=True):
        for memory in attached_memories(library, project.id):
            offer_memory(memory.id, memory.penalty, is_alike(project))
        for glossary in attached_glossaries(library, project.id):
            offer_glossary(glossary.id, is_alike(project))
    left_behind = library.connection.execute(
        "SELECT memory_id, glossary_id, client FROM owners "
        "WHERE client != '' AND coalesce(project_uid, '') NOT IN (SELECT uid FROM projects) ORDER BY rowid DESC"
    )
    for memory_id, glossary_id, owner in left_behind.fetchall():
        if memory_id and same_name(owner, client):
            offer_memory(memory_id, 0)
        elif same_name(owner, client):
            offer_glossary(glossary_id)
    return memories, list(dict.fromkeys(glossaries))


def check_open_to_models(library: Library, memories: Iterable[str]) -> None:
    """Refuse a memory that serves only projects whose policy keeps their text from every model."""
    served = [
        (project, each.name) for project in list_projects(library) for each in attached_memories(library, project.id)
    ]
    for memory in memories:
        projects = [project for project, name in served if same_name(name, memory)]
        if projects and all(project.job.policy is Policy.NO_MACHINE for project in projects):
            raise DragomanError(
                f"the memory '{memory}' serves '{projects[0].name}', whose policy allows no machine translation"
            )


def open_memories(library: Library, project: Project) -> "Memories":
    from dragoman.memory.search import Memories

    chosen = [(memory.id, memory.penalty) for memory in attached_memories(library, project.id)]
    return Memories(library, chosen, project.job.source_language, project.job.target_language)


def kept_memories(library: Library, project: Project) -> "Memories":
    """Return the project's memories as the last call opened them, since an edit has no time to open indexes anew."""
    choice = attached_memories(library, project.id), project.job.source_language, project.job.target_language
    opened_for, memories = library.kept.get("memories", (None, None))
    if memories is None or opened_for != choice:
        memories = open_memories(library, project)
        library.kept["memories"] = choice, memories
    kept: Memories = memories
    return kept


def open_terminology(library: Library, project: Project) -> "Terminology":
    from dragoman.glossary.matching import Terminology

    chosen = [glossary.id for glossary in attached_glossaries(library, project.id)]
    return Terminology(library, chosen, project.job.source_language, project.job.target_language)


def attach_memory(
    library: Library, project: Project, memory_id: int, *, penalty: int = 0, write: bool = False, share: bool = False
) -> Changed:
    """Read it, or change its penalty. With `write` it takes over from the memory written so far, which is still read.

    A memory that a client's project writes to is that client's. Another's is refused, unless it is to be shared.
    """
    if not 0 <= penalty <= MAX_PENALTY:
        raise DragomanError(f"a penalty is between 0 and {MAX_PENALTY}")
    with library.transaction() as connection:
        _claim(library, project, "memory_id", memory_id, take=write, share=share)
        if write:
            connection.execute("UPDATE project_memories SET written = 0 WHERE project_id = ?", (project.id,))
        connection.execute(
            "INSERT INTO project_memories VALUES (?, ?, ?, ?) ON CONFLICT (project_id, memory_id) "
            "DO UPDATE SET penalty = excluded.penalty, written = written OR excluded.written",
            (project.id, memory_id, penalty, write),
        )
        return log_change(library, project.id, layout=True)


def detach_memory(library: Library, project: Project, memory_id: int) -> Changed:
    with library.transaction() as connection:
        if any(memory.id == memory_id and memory.written for memory in attached_memories(library, project.id)):
            raise DragomanError("the project writes to that memory; choose another to write to first")
        connection.execute(
            "DELETE FROM project_memories WHERE (project_id, memory_id) = (?, ?)", (project.id, memory_id)
        )
        return log_change(library, project.id, layout=True)


def attach_glossary(
    library: Library, project: Project, glossary_id: int, *, first: bool = False, share: bool = False
) -> Changed:
    """After the others, or before them. One that is attached already moves there."""
    priority = "min(priority) - 1" if first else "max(priority) + 1"
    with library.transaction() as connection:
        _claim(library, project, "glossary_id", glossary_id, take=False, share=share)
        connection.execute(
            f"INSERT OR REPLACE INTO project_glossaries SELECT ?1, ?2, coalesce({priority}, 0) "
            "FROM project_glossaries WHERE project_id = ?1",
            (project.id, glossary_id),
        )
        return log_change(library, project.id, layout=True)


def detach_glossary(library: Library, project: Project, glossary_id: int) -> Changed:
    with library.transaction() as connection:
        statement = "DELETE FROM project_glossaries WHERE (project_id, glossary_id) = (?, ?)"
        connection.execute(statement, (project.id, glossary_id))
        return log_change(library, project.id, layout=True)


def written_memory(library: Library, project: Project) -> int:
    """If it has been deleted, the project gets a new one: confirmed work always reaches a memory."""
    memories = attached_memories(library, project.id)
    if memories and memories[0].written:
        return memories[0].id
    memory_id = own_memory(library, project, project.name)
    library.connection.execute("INSERT INTO project_memories VALUES (?, ?, 0, 1)", (project.id, memory_id))
    return memory_id


def written_glossary(library: Library, project: Project) -> int:
    """The one that takes new terms: the first, or else a new one of the project's own."""
    with library.transaction():
        if not attached_glossaries(library, project.id):
            attach_glossary(library, project, own_glossary(library, project, project.name))
        return attached_glossaries(library, project.id)[0].id


def own_memory(library: Library, project: Project, name: str) -> int:
    """A new memory that is purged with the project, and that has the project's policy."""
    with library.transaction() as connection:
        memory_id = memory_store.create_memory(library, memory_store.free_name(library, name)).id
        connection.execute("INSERT INTO owners VALUES (?, NULL, ?, ?)", (memory_id, project.client, project.uid))
        connection.execute("UPDATE origins SET project_id = ? WHERE memory_id = ?", (project.id, memory_id))
    return memory_id


def own_glossary(library: Library, project: Project, name: str) -> int:
    from dragoman.glossary.store import create_glossary, free_name

    with library.transaction() as connection:
        glossary_id = create_glossary(library, free_name(library, name)).id
        connection.execute("INSERT INTO owners VALUES (NULL, ?, ?, ?)", (glossary_id, project.client, project.uid))
        connection.execute("UPDATE origins SET project_id = ? WHERE glossary_id = ?", (project.id, glossary_id))
    return glossary_id


def hand_over(library: Library, project: Project, client: str) -> None:
    """The project's client is about to change. What was made for the project goes with it."""
    library.connection.execute("UPDATE owners SET client = ? WHERE project_uid = ?", (client, project.uid))
    moved = replace(project, client=client)
    for memory in attached_memories(library, project.id):
        _claim(library, moved, "memory_id", memory.id, take=memory.written, share=False)
    for glossary in attached_glossaries(library, project.id):
        _claim(library, moved, "glossary_id", glossary.id, take=False, share=False)


def _claim(library: Library, project: Project, column: str, resource_id: int, *, take: bool, share: bool) -> None:
    execute = library.connection.execute
    table, kind = ("memories", "memory") if column == "memory_id" else ("glossaries", "glossary")
    named = execute(f"SELECT name FROM {table} WHERE id = ?", (resource_id,)).fetchone()
    if not named:
        raise DragomanError(f"that {kind} has been deleted")
    query = f"SELECT client, project_uid FROM owners WHERE {column} = ?"
    client, made_for = execute(query, (resource_id,)).fetchone() or ("", None)
    if client is None:
        return
    others = {client} if client else _readers(library, project, resource_id) if take else set()
    if not share and (other := min(others - {"", project.client}, default=None)):
        raise OtherClientError(f"the {kind} '{named[0]}' serves the client {other}; to use it for another, say --share")
    if client or made_for or take or share:
        owner = None if share else project.client if take else client
        values = resource_id, owner, made_for if made_for == project.uid and not share else None
        execute(f"INSERT OR REPLACE INTO owners ({column}, client, project_uid) VALUES (?, ?, ?)", values)


def _readers(library: Library, project: Project, memory_id: int) -> set[str]:
    """The clients whose projects would see what this one writes there."""
    found = library.connection.execute(
        "SELECT client FROM projects JOIN project_memories ON id = project_id WHERE memory_id = ? AND id != ?",
        (memory_id, project.id),
    )
    return {client for (client,) in found}
