"""The models folder. A model is there whole, with its description, or not at all."""

import hashlib
import json
import math
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.catalogue import Model, ModelKind, find_entry
from dragoman_models.folders import models_folder

DESCRIPTION = "dragoman-model.json"
PROBES = "dragoman-probes"  # a folder, for what the model has shown that it can do


@dataclass(frozen=True, kw_only=True)
class InstalledModel(Model):
    folder: Path
    files: Mapping[str, int] = field(default_factory=dict, compare=False)  # their sizes
    checksums: Mapping[str, str] = field(default_factory=dict, compare=False)
    origin: str = ""  # the path that it was added from
    origin_stamp: str = ""
    language_tokens: Mapping[str, str] = field(default_factory=dict, compare=False)
    ends_source: bool = True  # whether the source's tokens must be followed by </s>

    @property
    def gguf(self) -> Path:
        return self.folder / next(name for name in sorted(self.files) if name.lower().endswith(".gguf"))

    @property
    def description(self) -> bytes:
        return json.dumps({name: value for name, value in asdict(self).items() if name != "folder"}, indent=1).encode()

    def damage(self, *, thorough: bool = False) -> Message | None:
        """Return what is wrong with the files, if anything. Unless `thorough`, only files written lately are read."""
        if not self.files:
            return Message("models.file-unreadable", name=DESCRIPTION)
        description, was_read = self.folder / DESCRIPTION, False
        last_look = description.stat().st_mtime_ns if self.checksums and description.exists() else math.inf
        for name, size in self.files.items():
            path = self.folder / name
            if ".." in Path(name).parts or Path(name).anchor or not path.is_file():
                return Message("models.file-missing", name=name)
            is_newer = path.stat().st_mtime_ns > last_look
            if path.stat().st_size != size or ((thorough or is_newer) and sha256(path) != self.checksums.get(name)):
                return Message("models.file-changed", name=name)
            was_read |= is_newer
        if was_read:
            with suppress(OSError):
                os.utime(description)
        return None

    @property
    def remedy(self) -> Message:
        if self.origin:
            return Message("models.repair-by-adding", path=self.origin)
        return Message("models.repair-by-installing", model=self.id)

    def damaged(self, cause: Message) -> DragomanError:
        return DragomanError("models.damaged", model=self.id, cause=cause, remedy=self.remedy)

    def checked(self) -> "InstalledModel":
        """Return this model, or raise DragomanError if it is damaged."""
        if cause := self.damage():
            raise self.damaged(cause)
        return self


def installed_models(kind: ModelKind | None = None) -> list[InstalledModel]:
    folders = sorted(path.parent for path in models_folder().glob(f"[!.]*/{DESCRIPTION}"))
    return [model for model in map(read_description, folders) if kind in (None, model.kind)]


def find_installed(name: str) -> InstalledModel | None:
    """Find a model by its ID in any case, or by the part after the owner, with or without the quantisation."""
    models, wanted = installed_models(), name.casefold()
    if exact := [model for model in models if model.id.casefold() == wanted]:
        return exact[0]
    matches = [model for model in models if wanted in short_names(model.id)]
    return matches[0] if len(matches) == 1 else None


def short_names(model_id: str) -> set[str]:
    repository = model_id.partition(":")[0]
    return {name.casefold() for name in (repository, repository.partition("/")[2], model_id.partition("/")[2])}


def folder_name(model_id: str) -> str:
    return model_id.replace("/", "--").replace(":", "@")


def read_description(folder: Path) -> InstalledModel:
    try:
        fields = json.loads((folder / DESCRIPTION).read_bytes())
        fields["kind"] = ModelKind(fields["kind"])
        fields.update(sources=tuple(fields["sources"]), targets=tuple(fields["targets"]))
        return InstalledModel(folder=folder, **fields)
    except (OSError, ValueError, KeyError, TypeError):
        # Still listed, so that it is reported as damaged and can be repaired or removed.
        model_id = folder.name.replace("--", "/", 1).replace("@", ":")
        return as_installed(find_entry(model_id) or Model(id=model_id, kind=ModelKind.NMT), folder)


def as_installed(model: Model, folder: Path) -> InstalledModel:
    return InstalledModel(folder=folder, **{name: getattr(model, name) for name in Model.__dataclass_fields__})


def with_files(model: InstalledModel) -> InstalledModel:
    """Return the model with the names and sizes of the files in its folder."""
    paths = [path for path in model.folder.rglob("*") if path.is_file() and path.name != DESCRIPTION]
    paths = [path for path in paths if path.parent.name != PROBES]
    files = {path.relative_to(model.folder).as_posix(): path.stat().st_size for path in sorted(paths)}
    return replace(model, files=files, size=sum(files.values()))


@dataclass(frozen=True)
class Workspace:
    """Where one model is prepared, out of sight of those who use the models folder."""

    downloads: Path  # outlives an interrupted install, which then resumes
    staging: Path
    destination: Path

    def publish(self, model: InstalledModel) -> InstalledModel:
        """Checksum the staged files, and put them in the model's place."""
        model = replace(model, checksums={name: sha256(self.staging / name) for name in model.files})
        (self.staging / DESCRIPTION).write_bytes(model.description)
        for name in (*model.files, DESCRIPTION):
            with suppress(PermissionError), (self.staging / name).open("r+b") as file:
                os.fsync(file.fileno())
        self.clear()
        self.staging.rename(self.destination)
        return replace(model, folder=self.destination)

    def clear(self) -> None:
        """Remove the model and its downloads. The rename makes it go all at once."""
        if self.destination.exists():
            self.downloads.mkdir(exist_ok=True)
            shutil.rmtree(self.downloads / ".old", ignore_errors=True)
            try:
                self.destination.rename(self.downloads / ".old")
            except PermissionError as error:
                raise DragomanError("models.in-use", folder=self.destination) from error
        shutil.rmtree(self.downloads, ignore_errors=True)


@contextmanager
def workspace(model_id: str, progress: Progress = no_progress) -> Iterator[Workspace]:
    """Lock a model's workspace, which one process holds at a time."""
    from filelock import FileLock, Timeout

    name, work = folder_name(model_id), models_folder() / ".work"
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / f"{name}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress(Message("models.waiting-for-other", model=model_id), 0, 0)
    space = Workspace(work / f"{name}.downloads", work / f"{name}.staging", models_folder() / name)
    try:
        shutil.rmtree(space.staging, ignore_errors=True)
        space.staging.mkdir()
        yield space
    finally:
        shutil.rmtree(space.staging, ignore_errors=True)
        lock.release()


def remove(name: str) -> str:
    """Delete a model, or what an interrupted install left of it. Return its ID."""
    model = find_installed(name) or find_entry(name)
    if model:
        with workspace(model.id) as space:
            if isinstance(model, InstalledModel):
                replace(space, destination=model.folder).clear()
                return model.id
            if space.downloads.exists():
                space.clear()
                return model.id
    raise DragomanError("models.not-installed", name=name)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
