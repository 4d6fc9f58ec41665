"""The files that translation models come in."""

import json
import re
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import Any

from dragoman_messages.errors import DragomanError

WEIGHTS = ("model.safetensors", "model.bin", "pytorch_model.bin")
COMET_WEIGHTS, COMET_SETTINGS = "checkpoints/model.ckpt", "hparams.yaml"
SOURCE_PIECES = (
    "source.spm", "spiece.model", "sentencepiece.bpe.model", "sentencepiece.model", "src.spm.model", "joint.spm.model",
)  # fmt: skip
TARGET_PIECES = ("target.spm", "tgt.spm.model")
VOCABULARIES = tuple(f"{side}_vocabulary.{form}" for side in ("shared", "source", "target") for form in ("json", "txt"))
SIDE_FILES = (
    *SOURCE_PIECES, *TARGET_PIECES, *VOCABULARIES, "vocab.json", "target_vocab.json", "tokenizer_config.json",
    "README.md",
)  # fmt: skip

_MAX_PACKAGE_BYTES = 16 << 30


class UnusableModelError(DragomanError):
    """The Hub refuses the model, or it writes nonsense. Unlike a network failure, that is reason to take another."""


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError as error:
        raise DragomanError("models.file-absent", name=path.name) from error
    except ValueError as error:
        raise DragomanError("models.settings-damaged", name=path.name) from error


def read_settings(path: Path) -> dict[str, Any]:
    """Read a JSON object from a file that need not be there."""
    settings = read_json(path) if path.is_file() else {}
    if not isinstance(settings, dict):
        raise DragomanError("models.settings-damaged", name=path.name)
    return settings


def comet_checkpoint(path: Path) -> Path | None:
    """Return the weights of a COMET model, from its folder or as the file itself."""
    places = [path / COMET_WEIGHTS, path / Path(COMET_WEIGHTS).name] if path.is_dir() else [path]
    return next((place for place in places if place.suffix == ".ckpt" and place.is_file()), None)


def read_vocabulary(folder: Path, side: str = "source") -> list[str]:
    """Return the source or the target tokens of a CTranslate2 model."""
    path = first_file(folder, tuple(name for name in VOCABULARIES if name.startswith(("shared", side))))
    if not path:
        raise DragomanError("models.no-vocabulary")
    if path.suffix == ".json":
        return list(read_json(path))
    return re.split(r"\r?\n", path.read_bytes().decode(errors="replace").rstrip("\r\n"))


def unpack_argos(package: Path, folder: Path) -> Path:
    if not zipfile.is_zipfile(package):
        raise DragomanError("models.package-damaged" if package.suffix == ".argosmodel" else "models.not-a-model")
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(package) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_PACKAGE_BYTES:
                raise DragomanError("models.package-too-large", gigabytes=_MAX_PACKAGE_BYTES >> 30)
            described = [name for name in archive.namelist() if re.fullmatch(r"([\w][^/]*/)?metadata\.json", name)]
            if not described:
                raise DragomanError("models.not-a-model")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise DragomanError("models.package-damaged") from error
    return (folder / described[0]).parent


def first_file(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
