"""Whose each memory and glossary is, which keeps one client's apart from another's, and which projects use it."""

from typing import Literal

from dragoman.library.database import Library
from dragoman.library.policies import record_made_for
from dragoman.library.rows import read_row
from dragoman_messages.errors import DragomanError

Column = Literal["memory_id", "glossary_id"]

# A query for the ids of all the target languages, present or removed, of the project whose id is ?1.
IDS_OF_LANGUAGES = """
    SELECT ?1 UNION SELECT project_id FROM project_languages
    WHERE group_uid = (SELECT group_uid FROM project_languages WHERE project_id = ?1)
"""
_UIDS_OF_LANGUAGES = f"""
    SELECT uid FROM projects WHERE id IN ({IDS_OF_LANGUAGES})
    UNION SELECT uid FROM former_projects WHERE id IN ({IDS_OF_LANGUAGES})
"""


class OtherClientError(DragomanError):
    """A memory or glossary serves another client, and may be attached only if it is to be shared."""


def client_of_memory(library: Library, memory_id: int | None) -> str:
    """Return the client whose memory this is, or an empty string."""
    found = library.connection.execute("SELECT client FROM owners WHERE memory_id = ?", (memory_id,)).fetchone()
    return found[0] if found and found[0] else ""


def made_for(library: Library, project_uid: str) -> list[tuple[int | None, int | None]]:
    """Return the memory's id or the glossary's of each that was made for the project, and that no other has used."""
    query = "SELECT memory_id, glossary_id FROM owners WHERE project_uid = ?"
    return library.connection.execute(query, (project_uid,)).fetchall()


def left_to_clients(library: Library) -> list[tuple[int, int, str]]:
    """Return the memory's id, the glossary's and the client of each that is a client's but no present project's own."""
    return library.connection.execute(
        "SELECT memory_id, glossary_id, client FROM owners "
        "WHERE client != '' AND coalesce(project_uid, '') NOT IN (SELECT uid FROM projects) ORDER BY rowid DESC"
    ).fetchall()


def new_memory(library: Library, project_id: int, name: str) -> int:
    """Make a memory that is purged with the project, and that has the project's policy."""
    from dragoman.memory import store as memory_store  # listing projects does without the memory's modules

    with library.transaction():
        memory_id = memory_store.create_memory(library, memory_store.free_name(library, name)).id
        record_owner(library, project_id, "memory_id", memory_id)
    return memory_id


def record_owner(library: Library, project_id: int, column: Column, resource_id: int) -> None:
    """Record that a new memory or glossary was made for the project."""
    statement = f"INSERT INTO owners ({column}, client, project_uid) SELECT ?, client, uid FROM projects WHERE id = ?"
    library.connection.execute(statement, (resource_id, project_id))
    record_made_for(library, column, resource_id, project_id)


def use_memory(library: Library, project_id: int, memory_id: int, penalty: int, *, write: bool, share: bool) -> None:
    """Attach a memory to the project, unless it is another client's. See `resources.attach_memory`."""
    _claim(library, project_id, "memory_id", memory_id, take=write, share=share)
    if write:
        library.connection.execute("UPDATE project_memories SET written = 0 WHERE project_id = ?", (project_id,))
    library.connection.execute(
        "INSERT INTO project_memories VALUES (?, ?, ?, ?) ON CONFLICT (project_id, memory_id) "
        "DO UPDATE SET penalty = excluded.penalty, written = written OR excluded.written",
        (project_id, memory_id, penalty, write),
    )


def use_glossary(library: Library, project_id: int, glossary_id: int, *, first: bool, share: bool) -> None:
    """Attach a glossary to the project, unless it is another client's. See `resources.attach_glossary`."""
    _claim(library, project_id, "glossary_id", glossary_id, take=False, share=share)
    priority = "min(priority) - 1" if first else "max(priority) + 1"
    library.connection.execute(
        f"INSERT OR REPLACE INTO project_glossaries SELECT ?1, ?2, coalesce({priority}, 0) "
        "FROM project_glossaries WHERE project_id = ?1",
        (project_id, glossary_id),
    )


def stop_using(library: Library, project_id: int, column: Column, resource_id: int) -> None:
    table = "project_memories" if column == "memory_id" else "project_glossaries"
    library.connection.execute(f"DELETE FROM {table} WHERE project_id = ? AND {column} = ?", (project_id, resource_id))


def hand_over(library: Library, project_id: int) -> None:
    """Give what was made for a project to its new client, and refuse what that client may not use."""
    execute = library.connection.execute
    statement = f"UPDATE owners SET client = ?2 WHERE project_uid IN ({_UIDS_OF_LANGUAGES})"
    execute(statement, (project_id, _client(library, project_id)))
    query = "SELECT memory_id, written FROM project_memories WHERE project_id = ? ORDER BY written DESC, penalty"
    for memory_id, written in execute(query, (project_id,)).fetchall():
        _claim(library, project_id, "memory_id", memory_id, take=written, share=False)
    query = "SELECT glossary_id FROM project_glossaries WHERE project_id = ? ORDER BY priority"
    for (glossary_id,) in execute(query, (project_id,)).fetchall():
        _claim(library, project_id, "glossary_id", glossary_id, take=False, share=False)


def pass_to_other_languages(library: Library, project_id: int, uid: str) -> None:
    """Let what was made for one language of a project, which is to go, belong to another language that uses it."""
    execute = library.connection.execute
    for memory_id, glossary_id in made_for(library, uid):
        column, table = ("memory_id", "project_memories") if memory_id else ("glossary_id", "project_glossaries")
        query = f"""SELECT id, uid FROM projects JOIN {table} ON project_id = id
            WHERE {column} = ?2 AND id != ?1 AND id IN ({IDS_OF_LANGUAGES})"""
        resource_id = memory_id or glossary_id or 0
        if heir := execute(query, (project_id, resource_id)).fetchone():
            execute(f"UPDATE owners SET project_uid = ? WHERE {column} = ?", (heir[1], resource_id))
            record_made_for(library, column, resource_id, heir[0])


def is_made_for_a_project(library: Library, memory_id: int) -> bool:
    """Tell whether a memory began as one project's own, and was not made by the user."""
    query = "SELECT 1 FROM origins WHERE memory_id = ? AND project_id"
    return library.connection.execute(query, (memory_id,)).fetchone() is not None


def _claim(library: Library, project_id: int, column: Column, resource_id: int, *, take: bool, share: bool) -> None:
    """Refuse another client's memory or glossary. `take` makes it this client's, and `share` everybody's."""
    execute, is_memory = library.connection.execute, column == "memory_id"
    table = "memories" if is_memory else "glossaries"
    named = execute(f"SELECT name FROM {table} WHERE id = ?", (resource_id,)).fetchone()
    if not named:
        raise DragomanError("projects.memory-deleted" if is_memory else "projects.glossary-deleted")
    own_client = _client(library, project_id)
    query = f"SELECT client, project_uid FROM owners WHERE {column} = ?"
    client, maker = execute(query, (resource_id,)).fetchone() or ("", None)
    if client is None:  # it is shared already
        return
    served = _other_readers(library, project_id, resource_id) if take and not client else {client}
    if not share and (others := served - {"", own_client}):
        code = "projects.others-memory" if is_memory else "projects.others-glossary"
        raise OtherClientError(code, name=named[0], client=min(others))
    statement = f"INSERT OR REPLACE INTO owners ({column}, client, project_uid) VALUES (?, ?, ?)"
    if share:
        execute(statement, (resource_id, None, None))
    elif client or maker or take:
        is_own = (maker,) in execute(_UIDS_OF_LANGUAGES, (project_id,)).fetchall()
        execute(statement, (resource_id, own_client if take else client, maker if is_own else None))


def _client(library: Library, project_id: int) -> str:
    if found := read_row(library, "projects", project_id):
        return str(found["client"])
    raise DragomanError("projects.removed")


def _other_readers(library: Library, project_id: int, memory_id: int) -> set[str]:
    """Return the clients whose projects would see what this one writes into the memory."""
    query = "SELECT client FROM projects JOIN project_memories ON id = project_id WHERE memory_id = ? AND id != ?"
    return {client for (client,) in library.connection.execute(query, (memory_id, project_id))}
