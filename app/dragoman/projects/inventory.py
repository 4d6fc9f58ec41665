"""Which projects, memories and glossaries the library and its backups hold, and whose they are.

Names and row ids say nothing across files: things are renamed and handed to other clients, and ids are given out again
after a restore. The queries here must read every released format.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from dragoman.library.backups import backup_files
from dragoman.library.database import Library, open_backup
from dragoman.library.names import same_name
from dragoman.projects.project import shown_name
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

ResourceTable = Literal["memories", "glossaries"]

_COLUMNS: dict[ResourceTable, str] = {"memories": "memory_id", "glossaries": "glossary_id"}
_FINGERPRINTS: dict[ResourceTable, str] = {
    "memories": "SELECT stamp FROM memory_pairs p JOIN memory_changes ON pair_id = p.id WHERE memory_id = ? "
    "ORDER BY p.id, position LIMIT 20",
    "glossaries": "SELECT id, identity FROM concepts WHERE glossary_id = ? ORDER BY id LIMIT 20",
}
_WRITERS = """
    SELECT DISTINCT memory_id, project_id FROM memory_changes JOIN memory_pairs p ON p.id = pair_id
    WHERE project_id IS NOT NULL
"""


class Presence(StrEnum):
    PRESENT = "present"
    REMOVED = "removed"
    IN_BACKUPS = "only in backups"


class KnownProject(NamedTuple):
    id: int  # in the file that it was read from
    uid: str
    name: str
    client: str
    presence: Presence
    group_uid: str  # the same for all the target languages of one project
    language: str  # empty unless the project has had several

    @property
    def label(self) -> Message:
        """Its name, with its client and where it is."""
        client = self.client or Message("projects.no-client")
        if self.presence is Presence.REMOVED:
            return Message("projects.known-removed", name=self.name, client=client)
        if self.presence is Presence.IN_BACKUPS:
            return Message("projects.known-in-backups", name=self.name, client=client)
        return Message("projects.known-present", name=self.name, client=client)


class ResourceOwner(NamedTuple):
    client: str | None  # None when it is shared, and empty while its projects name no client
    project_uid: str | None  # the project that it was made for, while no other has used it


@dataclass(frozen=True)
class Resource:
    """A memory or a glossary, as one file has it."""

    table: ResourceTable
    id: int
    name: str
    uid: str | None  # None for one that was made before format 3
    fingerprints: frozenset[object]  # of its earliest contents, which stand in for a missing uid
    owner: ResourceOwner | None
    readers: frozenset[str]  # the uids of the projects that it is attached to
    writers: frozenset[str]  # and of those that have confirmed into it

    def is_same_as(self, other: "Resource") -> bool:
        """Tell whether this is the same memory or glossary as one in another file."""
        if self.table != other.table or self.uid != other.uid or self.id != other.id:
            return False
        if self.uid or (self.table == "memories" and self.fingerprints & other.fingerprints):
            return True
        mine, theirs = (each.owner or ResourceOwner("", None) for each in (self, other))
        if mine.project_uid and theirs.project_uid:
            return mine.project_uid == theirs.project_uid
        may_be_handed_over = mine.project_uid or theirs.project_uid
        if mine.client and theirs.client and mine.client != theirs.client and not may_be_handed_over:
            return False
        # Two clients may import the same terms, but a memory's stamps are random.
        have_other_stamps = self.table == "memories" and self.fingerprints and other.fingerprints
        return bool(self.fingerprints & other.fingerprints) or (
            same_name(self.name, other.name) and not have_other_stamps
        )


class Inventory(NamedTuple):
    projects: list[KnownProject]
    resources: list[Resource]

    def former(self) -> list[KnownProject]:
        """Return the projects that are gone, and the removed languages of those that are present."""
        whole = one_for_each(self.projects)
        present = {each.group_uid for each in whole if each.presence is Presence.PRESENT}
        languages = [
            each._replace(name=f"{each.name} ({each.language})") for each in self.projects if each.group_uid in present
        ]
        return [each for each in (*whole, *languages) if each.presence is not Presence.PRESENT]


def one_for_each(projects: Iterable[KnownProject]) -> list[KnownProject]:
    """Keep one of each project's languages: the one that the library knows best, as it has the latest name."""
    groups: dict[str, list[KnownProject]] = {}
    for each in projects:
        groups.setdefault(each.group_uid, []).append(each)
    return [min(group, key=lambda each: list(Presence).index(each.presence)) for group in groups.values()]


def inventory_of(library: Library) -> Inventory:
    """Read what one file holds."""
    with library.snapshot():
        found = library.connection.execute(
            "SELECT id, uid, name, client, ? FROM projects "
            "UNION ALL SELECT id, uid, name, client, ? FROM former_projects",
            (Presence.PRESENT, Presence.REMOVED),
        )
        query = "SELECT project_id, group_uid, language FROM project_languages"
        groups = {row[0]: row[1:] for row in library.connection.execute(query)} if library.version >= 5 else {}
        projects = [
            KnownProject(number, uid, shown_name(name, uid), client, Presence(at), *groups.get(number, (uid, "")))
            for number, uid, name, client, at in found
        ]
        uids = {project.id: project.uid for project in projects}
        return Inventory(projects, [each for table in _COLUMNS for each in _resources(library, table, uids)])


def full_inventory(library: Library) -> Inventory:
    """Read all that the library and its backups hold, each thing as the newest file that has it knows it."""
    projects, resources = inventory_of(library)
    for path in backup_files(library.folder):
        # A purge names the backups that cannot be read.
        with suppress(DragomanError), open_backup(path) as backup:
            then, known = inventory_of(backup), {project.uid for project in projects}
            projects += [each._replace(presence=Presence.IN_BACKUPS) for each in then.projects if each.uid not in known]
            resources += [each for each in then.resources if not any(map(each.is_same_as, resources))]
    return Inventory(projects, resources)


def _resources(library: Library, table: ResourceTable, project_uids: dict[int, str]) -> Iterator[Resource]:
    execute, column = library.connection.execute, _COLUMNS[table]

    def projects_by_resource(query: str) -> defaultdict[int, frozenset[str]]:
        users = defaultdict[int, frozenset[str]](frozenset)
        for resource_id, project_id in execute(query):
            if project_id in project_uids:
                users[resource_id] |= {project_uids[project_id]}
        return users

    readers = projects_by_resource(f"SELECT {column}, project_id FROM project_{table}")
    writers = projects_by_resource(_WRITERS) if table == "memories" else defaultdict(frozenset)
    owners = {row[0]: ResourceOwner(*row[1:]) for row in execute(f"SELECT {column}, client, project_uid FROM owners")}
    uids = dict(execute(f"SELECT {column}, uid FROM origins")) if library.version >= 3 else {}
    for number, name in execute(f"SELECT id, name FROM {table}").fetchall():
        fingerprints = frozenset(() if uids.get(number) else execute(_FINGERPRINTS[table], (number,)))
        yield Resource(
            table, number, name, uids.get(number), fingerprints, owners.get(number), readers[number], writers[number]
        )
