"""The models that were learnt from memories. They hold clients' text, so they lie with the library and have owners.

Each has a folder, with a description, the version in use, and the checkpoint of any training that was stopped.
"""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.policies import Policy
from dragoman_messages.errors import DragomanError
from dragoman_models.installed import InstalledModel, sha256
from dragoman_models.languages import same_language

LEAST_PAIRS = 200  # with fewer, too few can be held back to tell whether a model has got better
_DESCRIPTION = "learnt.json"


@dataclass(frozen=True)
class LearntModel:
    """What was learnt from one memory, for one direction and one model."""

    folder: Path
    memory_key: str
    source_language: str
    target_language: str
    base: str  # the model's ID
    base_checksum: str
    client: str = ""  # the only one that it serves; with none, it has no text that a client's project confirmed
    projects: tuple[str, ...] = ()  # the uids of those whose text it has
    version: str = ""  # the subfolder in use; there is none until a training has ended well
    checksums: tuple[tuple[str, str], ...] = ()  # of that version's files, with their names
    entries: int = 0  # how many the memory had then
    date: str = ""

    @property
    def weights(self) -> Path:
        """The folder of the version in use."""
        return self.folder / self.version

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint"

    def is_of(self, model: InstalledModel) -> bool:
        return self.base_checksum == model.checksums.get("model.bin")

    def as_installed(self, base: InstalledModel) -> InstalledModel:
        return replace(base, folder=self.weights)

    def is_allowed(self, library: Library, client: str | None) -> bool:
        """Tell whether it may serve this client, or with None a user who has named its memory for a file."""
        # A project may have got another client or a stricter policy since its text was learnt.
        projects = [each for each in known_projects(library) if each.uid in self.projects] if self.projects else []
        if any(project.policy == Policy.NO_MACHINE for project in projects):
            return False
        if client is None:
            return True
        return self._is_owned_by(library, client) and all(same_name(each.client or client, client) for each in projects)

    def is_damaged(self) -> bool:
        paths = {self.weights / name: checksum for name, checksum in self.checksums}
        return not all(path.is_file() and sha256(path) == checksum for path, checksum in paths.items())

    def with_checksums(self) -> "LearntModel":
        paths = [path for path in sorted(self.weights.iterdir()) if path.is_file()]
        return replace(self, checksums=tuple((path.name, sha256(path)) for path in paths))

    def save(self) -> None:
        """Write the description, all at once. This fails if the model has been erased meanwhile."""
        fields = {name: value for name, value in asdict(self).items() if name != "folder"}
        (part := self.folder / f"{_DESCRIPTION}.part").write_text(json.dumps(fields, indent=1), encoding="utf-8")
        part.replace(self.folder / _DESCRIPTION)

    def erase(self) -> None:
        erase_folder(self.folder)

    def _is_owned_by(self, library: Library, client: str) -> bool:
        if not self.client or same_name(self.client, client):
            return True
        # A memory that was made for a project goes with it to another client, or to the client's new name.
        query = "SELECT client, uid, memory_id FROM owners JOIN origins USING (memory_id) WHERE client != ''"
        owners = library.connection.execute(query)
        return any(same_name(owner, client) for owner, uid, number in owners if key_of(uid, number) == self.memory_key)


class ProjectTerms(NamedTuple):
    """On what terms a present or a removed project's text may be used."""

    id: int
    uid: str
    client: str
    policy: str | None


def known_projects(library: Library) -> list[ProjectTerms]:
    projects = "SELECT id, uid, client FROM projects UNION ALL SELECT id, uid, client FROM former_projects"
    query = f"SELECT id, uid, client, policy FROM ({projects}) LEFT JOIN project_policies ON project_id = id"
    return list(map(ProjectTerms._make, library.connection.execute(query)))


def key_of(memory_uid: str | None, memory_id: int) -> str:
    """Name a memory for good. Ids come again after a backup is restored, but only the oldest memories lack a uid."""
    return memory_uid or f"memory{memory_id}"


def memory_key(library: Library, memory_id: int) -> str:
    found = library.connection.execute("SELECT uid FROM origins WHERE memory_id = ?", (memory_id,)).fetchone()
    return key_of(found[0], memory_id) if found else "none"


def learnt_folder(library: Library) -> Path:
    return library.folder / "learnt"


def new_learnt(library: Library, memory_id: int, languages: tuple[str, str], model: InstalledModel) -> LearntModel:
    """Describe a model that is yet to be learnt."""
    key, checksum = memory_key(library, memory_id), model.checksums["model.bin"]
    folder = learnt_folder(library) / "-".join([key, *languages, checksum[:8]])
    return LearntModel(folder, key, *languages, model.id, checksum)


def read_learnt(folder: Path) -> LearntModel | None:
    """Return the model in a folder, or None if its description is absent or damaged."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        fields = json.loads((folder / _DESCRIPTION).read_bytes())
        fields.update(projects=tuple(fields["projects"]), checksums=tuple(map(tuple, fields["checksums"])))
        return LearntModel(folder, **fields)
    return None


def learnt_from(
    library: Library, memory_ids: Iterable[int], languages: tuple[str, str] | None = None
) -> list[LearntModel]:
    """Return the models of these memories, for one direction or for all."""
    folders = [path for each in memory_ids for path in learnt_folder(library).glob(f"{memory_key(library, each)}-*")]
    found = filter(None, map(read_learnt, sorted(folders)))
    return [each for each in found if not languages or _fits(each, languages)]


def erase_orphans(library: Library) -> None:
    """Erase the models of memories that a restore has taken away, which nobody could name any more."""
    # Listed first, so that the model of a memory that is made meanwhile is not among them.
    if found := list(filter(None, map(read_learnt, learnt_folder(library).glob("*/")))):
        memories = library.connection.execute("SELECT uid, memory_id FROM origins WHERE memory_id IS NOT NULL")
        keys = {key_of(*memory) for memory in memories}
        for learnt in found:
            if learnt.memory_key not in keys:
                with suppress(DragomanError):  # it is tried again next time
                    learnt.erase()


def erase_folder(folder: Path) -> None:
    """Delete a learnt model. Its description goes first, so that whatever Windows holds on to is never used."""
    (folder / _DESCRIPTION).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        raise DragomanError("learning.in-use", folder=folder)


def _fits(learnt: LearntModel, languages: tuple[str, str]) -> bool:
    """Tell whether a model writes a job's language. One that has learnt a regional variant writes no other."""
    source, target = languages
    is_other_variant = "-" in target and "-" in learnt.target_language and target != learnt.target_language
    fits_both = same_language(learnt.source_language, source) and same_language(learnt.target_language, target)
    return fits_both and not is_other_variant
