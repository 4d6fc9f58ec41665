"""A project's memories and glossaries, and keeping one client's apart from another's."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.memory import store as memory_store
from dragoman.pipeline.job import Job, Policy
from dragoman.projects import owners
from dragoman.projects.changes import Changed, log_change
from dragoman.projects.project import Project, list_projects
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import same_language

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.memory.search import Memories

MAX_PENALTY = 50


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
    """Return the project's memories, first the one that it writes to."""
    found = library.connection.execute(
        "SELECT id, name, penalty, written FROM project_memories JOIN memories ON id = memory_id "
        "WHERE project_id = ? ORDER BY written DESC, penalty, id",
        (project_id,),
    )
    return [AttachedMemory(memory_id, name, penalty, bool(written)) for memory_id, name, penalty, written in found]


def attached_glossaries(library: Library, project_id: int) -> list[AttachedGlossary]:
    """Return the project's glossaries. Where they disagree, the earlier one wins."""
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

    languages = job.languages
    memories: dict[int, int] = {}
    glossaries: list[int] = []

    def is_alike(project: Project) -> bool:
        return all(map(same_language, project.job.languages, languages))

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
    for memory_id, glossary_id, owner in owners.left_to_clients(library):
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
            raise DragomanError("projects.memory-closed-to-models", memory=memory, project=projects[0].name)


def open_memories(library: Library, project: Project) -> "Memories":
    from dragoman.memory.search import Memories

    chosen = [(memory.id, memory.penalty) for memory in attached_memories(library, project.id)]
    return Memories(library, chosen, *project.job.languages, project.client)


def kept_memories(library: Library, project: Project) -> "Memories":
    """Return the project's memories as the last call opened them, since an edit has no time to open indexes anew."""
    choice = attached_memories(library, project.id), project.job.languages
    opened_for, memories = library.kept.get("memories", (None, None))
    if memories is None or opened_for != choice:
        memories = open_memories(library, project)
        library.kept["memories"] = choice, memories
    kept: Memories = memories
    return kept


def open_terminology(library: Library, project: Project) -> "Terminology":
    from dragoman.glossary.matching import Terminology

    chosen = [glossary.id for glossary in attached_glossaries(library, project.id)]
    return Terminology(library, chosen, *project.job.languages)


def attach_memory(
    library: Library, project: Project, memory_id: int, *, penalty: int = 0, write: bool = False, share: bool = False
) -> Changed:
    """Have the project read a memory, or change its penalty. With `write`, confirmations go there from now on.

    A memory that a client's project writes to is that client's. Another's is refused, unless it is to be shared.
    """
    if not 0 <= penalty <= MAX_PENALTY:
        raise DragomanError("projects.penalty-range", highest=MAX_PENALTY)
    with library.transaction():
        owners.use_memory(library, project.id, memory_id, penalty, write=write, share=share)
        return log_change(library, project.id, layout=True)


def detach_memory(library: Library, project: Project, memory_id: int) -> Changed:
    with library.transaction():
        if any(memory.id == memory_id and memory.written for memory in attached_memories(library, project.id)):
            raise DragomanError("projects.memory-is-written")
        owners.stop_using(library, project.id, "memory_id", memory_id)
        return log_change(library, project.id, layout=True)


def attach_glossary(
    library: Library, project: Project, glossary_id: int, *, first: bool = False, share: bool = False
) -> Changed:
    """Attach a glossary after the others, or before them. One that is attached already moves there."""
    with library.transaction():
        owners.use_glossary(library, project.id, glossary_id, first=first, share=share)
        return log_change(library, project.id, layout=True)


def detach_glossary(library: Library, project: Project, glossary_id: int) -> Changed:
    with library.transaction():
        owners.stop_using(library, project.id, "glossary_id", glossary_id)
        return log_change(library, project.id, layout=True)


def written_memory(library: Library, project: Project) -> int:
    """Return the id of the memory that takes confirmations. If it has been deleted, the project gets a new one."""
    memories = attached_memories(library, project.id)
    if memories and memories[0].written:
        return memories[0].id
    memory_id = owners.new_memory(library, project.id, project.label)
    owners.use_memory(library, project.id, memory_id, penalty=0, write=True, share=False)
    return memory_id


def written_glossary(library: Library, project: Project) -> int:
    """Return the id of the glossary that takes new terms: the first, or else a new one of the project's own."""
    with library.transaction():
        if not attached_glossaries(library, project.id):
            attach_glossary(library, project, own_glossary(library, project, project.label))
        return attached_glossaries(library, project.id)[0].id


def own_glossary(library: Library, project: Project, name: str) -> int:
    """Make a glossary that is purged with the project, and that has the project's policy."""
    from dragoman.glossary.store import create_glossary, free_name

    with library.transaction():
        glossary_id = create_glossary(library, free_name(library, name)).id
        owners.record_owner(library, project.id, "glossary_id", glossary_id)
    return glossary_id
