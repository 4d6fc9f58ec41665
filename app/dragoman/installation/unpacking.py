"""Installing a kit: unpacked and checked aside, and only then put in place, all of it or none."""

import os
import shutil
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from dragoman.installation.kit import GPU_WHEELS, Copier, KitPart, opened
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models import gpu_libraries
from dragoman_models.catalogue import readable_size
from dragoman_models.folders import models_folder
from dragoman_models.installed import DESCRIPTION, folder_name, read_description, workspace
from dragoman_models.training_libraries import TRAINING_WHEELS


def install_kit(path: Path, progress: Progress = no_progress, notify: Notify = no_notice) -> list[KitPart]:
    """Install a kit, and return the parts that were installed."""
    with opened(path) as (archive, parts), workspace("kit", progress) as space, ExitStack() as locks:
        parts = [part for part in parts if _is_wanted(part, notify)]
        room = sum(gpu_libraries.ROOM if _is_for_gpu(part) else part.size for part in parts)
        if room > shutil.disk_usage(space.staging).free:
            raise DragomanError("installation.no-room-for-kit", folder=models_folder(), size=readable_size(room))
        copier = Copier(Message("installation.checking-kit"), sum(part.size for part in parts), progress)
        for part in parts:
            _unpack(part, archive, space.staging / "new" / part.folder, copier)
        gpu_libraries.unpack(space.staging / "new" / GPU_WHEELS, progress)
        for name in sorted(part.folder.partition("/")[0] for part in parts if not _is_dictionary(part)):
            locks.enter_context(workspace(name, progress))
        _put_in_place(parts, space.staging / "new", space.staging / "old")
    return parts


def _is_dictionary(part: KitPart) -> bool:
    return part.folder.startswith("dictionaries/")


def _is_for_gpu(part: KitPart) -> bool:
    return part.folder in ("gpu", GPU_WHEELS)


def _is_trusted(part: KitPart) -> bool:
    """Tell whether a kit lists NVIDIA's own files and no others. Unpacking then holds the files to that list."""
    system = gpu_libraries.this_system()
    trusted = gpu_libraries.trusted_wheels(system) if system else {}
    if any(part.checksums.get(name, checksum) != checksum for name, checksum in trusted.items()):
        raise DragomanError("installation.kit-untrusted-libraries")
    return part.folder == GPU_WHEELS and part.checksums == trusted


def _is_wanted(part: KitPart, notify: Notify) -> bool:
    """Tell whether to install a part. What the user added may be their only copy, so a kit never replaces it."""
    place = models_folder() / part.folder
    if part.system and part.system != gpu_libraries.this_system():
        notify(Message("installation.left-out-system", part=part.title))
    elif _is_for_gpu(part):
        if _is_trusted(part):
            return True
        notify(Message("installation.left-out-unchecked", part=part.title))
    elif place.exists() and (_is_dictionary(part) or _is_own_model(place)):
        notify(Message("installation.left-out-own", part=part.title))
    else:
        return True
    return False


def _is_own_model(folder: Path) -> bool:
    model = read_description(folder)
    return bool(model.origin) and not model.damage()


def _unpack(part: KitPart, archive: zipfile.ZipFile, folder: Path, copier: Copier) -> None:
    for name, checksum in part.checksums.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(f"{part.folder}/{name}") as member, path.open("xb") as file:
            if copier.copy(member, file) != checksum:
                raise DragomanError("installation.kit-file-changed", name=name)
            file.flush()
            os.fsync(file.fileno())
    # The libraries for training stay packed, and are held to their own checksums when they are first needed.
    if not (_is_dictionary(part) or _is_for_gpu(part) or part.folder == TRAINING_WHEELS):
        model = read_description(folder)
        # A description names files too, and those must be the ones that were checked.
        described = {*model.files, DESCRIPTION} if isinstance(model.files, dict) else set()
        if described != set(part.checksums) or folder_name(str(model.id)) != part.folder or model.damage():
            raise DragomanError("installation.kit-model-misdescribed", model=part.title)


def _put_in_place(parts: Sequence[KitPart], new: Path, old: Path) -> None:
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
            raise DragomanError("installation.place-in-use", folder=place) from error
        raise
