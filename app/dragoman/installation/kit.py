"""A kit: one file with all that a machine with no network needs. It is a ZIP file, with a list of checksums."""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import IO, NamedTuple

from dragoman.formats.reading import naming
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress
from dragoman_models.catalogue import readable_size
from dragoman_models.gpu_libraries import OperatingSystem
from dragoman_models.languages import same_language
from dragoman_models.training_libraries import TRAINING_WHEELS

SUFFIX = ".dragomankit"
CONTENTS = "kit.json"
FORMAT = 2  # 1 held the GPU's libraries unpacked, in the folder gpu
GPU_WHEELS = "gpu/nvidia"

_MAX_CONTENTS_BYTES = 4 << 20
_CHUNK = 4 << 20
_NAME = r"\w[\w.@-]*(?<!\.)"
_FOLDER = re.compile(rf"gpu|{GPU_WHEELS}|{TRAINING_WHEELS}|dictionaries/{_NAME}|{_NAME}--{_NAME}", re.ASCII)
# No step of it leads upwards or to another drive, on any system.
_STEP = re.compile(r"[^\\/:\x00-\x1f]*[^\\/:\x00-\x1f. ]")


@dataclass(frozen=True)
class KitOrder:
    """The languages and hardware of the machine that a kit is for."""

    sources: Sequence[str]
    targets: Sequence[str]
    memory: int  # bytes
    gpu_memory: int = 0
    system: OperatingSystem | None = None  # matters only with a GPU, or for learning
    models: Sequence[str] = ()  # IDs or paths; each kind that is named is not chosen
    wants_llm: bool = False
    wants_learning: bool = False

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [pair for pair in product(self.sources, self.targets) if not same_language(*pair)]


class KitPart(NamedTuple):
    """A model, a dictionary, or the libraries for a GPU or for training."""

    folder: str  # its place in the models folder, and in the kit
    title: str  # stored in the kit, so it is in English
    size: int
    checksums: dict[str, str]  # SHA-256, by the file's path in the folder
    system: str = ""  # the only one that it is of use on

    @property
    def description(self) -> Message:
        return Message("installation.kit-part", title=self.title, size=readable_size(self.size))

    def __str__(self) -> str:
        return self.description


class Copier:
    """Copies files and checksums them in one pass, as one task."""

    def __init__(self, task: Message, total: int, progress: Progress) -> None:
        self._task, self._total, self._progress = task, total, progress
        self._done = 0

    def copy(self, source: IO[bytes], target: IO[bytes]) -> str:
        checksum = hashlib.sha256()
        while chunk := source.read(_CHUNK):
            checksum.update(chunk)
            target.write(chunk)
            self._done += len(chunk)
            self._progress(self._task, self._done, self._total)
        return checksum.hexdigest()


def contents_of(path: Path) -> list[KitPart]:
    with opened(path) as (_, parts):
        return parts


@contextmanager
def opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, list[KitPart]]]:
    """Open a kit, and give its parts. Their paths and sizes can be trusted, but their files are yet to be checked."""
    with naming(path):
        try:
            with zipfile.ZipFile(path) as archive:
                yield archive, _parts(archive, path.stat().st_size)
        except (zipfile.BadZipFile, EOFError, NotImplementedError, UnicodeError) as error:
            raise DragomanError("installation.kit-damaged") from error


def _parts(archive: zipfile.ZipFile, size: int) -> list[KitPart]:
    members = {member.filename: member for member in archive.infolist()}
    # Nothing in a kit is compressed, so none can unpack to more than its own size.
    is_plain = not any(member.compress_type or member.flag_bits & 1 for member in members.values())
    if not is_plain or CONTENTS not in members or members[CONTENTS].file_size > _MAX_CONTENTS_BYTES:
        raise DragomanError("installation.not-a-kit")
    try:
        contents = json.loads(archive.read(CONTENTS))
        if contents["format"] > FORMAT:
            raise DragomanError("installation.kit-too-new")
        parts = [_checked(KitPart(**fields), members) for fields in contents["parts"]]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DragomanError("installation.kit-contents-damaged") from error
    if sum(part.size for part in parts) > size or len({part.folder.casefold() for part in parts}) < len(parts):
        raise DragomanError("installation.kit-contents-damaged")
    return parts


def _checked(part: KitPart, members: dict[str, zipfile.ZipInfo]) -> KitPart:
    steps = [step for name in part.checksums for step in name.split("/")]
    if not _FOLDER.fullmatch(part.folder) or not all(map(_STEP.fullmatch, steps)):
        raise DragomanError("installation.kit-unsafe-path")
    if not steps or not part.title.isprintable():
        raise ValueError
    return part._replace(size=sum(members[f"{part.folder}/{name}"].file_size for name in part.checksums))
