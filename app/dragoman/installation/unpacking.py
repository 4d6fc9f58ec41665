"""Installing a kit: unpacked and checked aside, and only then put in place, all of it or none."""

import os
import shutil
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from dragoman.installation.kit import Copier, Part, opened
from dragoman_models.catalogue import readable_size
from dragoman_models.errors import DragomanError
from dragoman_models.folders import gpu_folder, models_folder
from dragoman_models.gpu_libraries import this_system
from dragoman_models.installed import DESCRIPTION, folder_name, read_description, workspace
from dragoman_models.progress import Notify, Progress, no_notice, no_progress


def install_kit(path: Path, progress: Progress = no_progress, notify: Notify = no_notice) -> list[Part]:
    """Gives what was installed."""
    with opened(path) as (archive, parts), workspace("kit", progress) as space, ExitStack() as locks:
        parts = [part for part in parts if _is_wanted(part, notify)]
        size = sum(part.size for part in parts)
        if size > shutil.disk_usage(space.staging).free:
            raise DragomanError(f"the disk of {models_folder()} lacks the {readable_size(size)} that it needs")
        copier = Copier("Checking the kit", size, progress)
        for part in parts:
            _unpack(part, archive, space.staging / "new" / part.folder, copier)
        for name in sorted(part.folder for part in parts if not _is_dictionary(part)):
            locks.enter_context(workspace(name, progress))
        _put_in_place(parts, space.staging / "new", space.staging / "old")
    return parts


def _is_dictionary(part: Part) -> bool:
    return part.folder.startswith("dictionaries/")


def _is_wanted(part: Part, notify: Notify) -> bool:
    """What the user brought here themselves may be their only copy, so a kit never replaces it."""
    place = models_folder() / part.folder
    if part.system and part.system != this_system():
        notify(f"Left out, as this machine has another system: {part.title}.")
    elif place.exists() and (_is_dictionary(part) or _is_own_model(place)):
        notify(f"Left out, as this machine has its own, which you can remove first: {part.title}.")
    else:
        return True
    return False


def _is_own_model(folder: Path) -> bool:
    model = read_description(folder)
    return bool(model.origin) and not model.damage()


def _unpack(part: Part, archive: zipfile.ZipFile, folder: Path, copier: Copier) -> None:
    for name, checksum in part.checksums.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(f"{part.folder}/{name}") as member, path.open("xb") as file:
            if copier.copy(member, file) != checksum:
                raise DragomanError(f"its file {name} does not match its checksum; copy the kit again")
            file.flush()
            os.fsync(file.fileno())
    if not _is_dictionary(part) and part.folder != gpu_folder().name:
        model = read_description(folder)
        # A description names files too, and those must be the ones that were checked.
        described = {*model.files, DESCRIPTION} if isinstance(model.files, dict) else set()
        if described != set(part.checksums) or folder_name(str(model.id)) != part.folder or model.damage():
            raise DragomanError(f"its model {part.title} is not as it is described")


def _put_in_place(parts: Sequence[Part], new: Path, old: Path) -> None:
    moved: list[tuple[Path, Path]] = []
    try:
        for part in parts:
            place = models_folder() / part.folder
            for source, target in (place, old / part.folder), (new / part.folder, place):
                if source.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    source.rename(target)
                    moved.append((source, target))
    except BaseException as error:
        for source, target in reversed(moved):
            target.rename(source)
        if isinstance(error, PermissionError):
            raise DragomanError(f"{place} is in use or read-only; close Dragoman's other windows first") from error
        raise
