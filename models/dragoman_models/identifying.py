"""Which model a name, a file or a folder stands for."""

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models import layouts
from dragoman_models.catalogue import ENCODER, LABSE, CatalogueEntry, Model, ModelKind, catalogue, find_entry
from dragoman_models.installed import (
    DESCRIPTION,
    InstalledModel,
    as_installed,
    installed_models,
    read_description,
    short_names,
)
from dragoman_models.layouts import UnusableModelError
from dragoman_models.similarity import is_labse

_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(:\w[\w.-]*)?", re.ASCII)
LOCAL = "local/"
_NOT_ON_THE_HUB = re.compile(rf"^{LOCAL}|--|\.\.|[.-](/|:|$)|\.(git|gguf|argosmodel)$|[^/:]{{97}}")


def entry_for(name: str) -> CatalogueEntry:
    """Return the catalogue's entry, or a bare one for any other repository on the Hub."""
    if entry := find_entry(name) or _entry_called(name):
        return entry
    if not _ID.fullmatch(name) or _NOT_ON_THE_HUB.search(name):
        raise DragomanError("models.unknown-name", name=name)
    is_llm = ":" in name or name.upper().endswith("GGUF")
    return CatalogueEntry(id=name, kind=ModelKind.LLM if is_llm else ModelKind.NMT)


def absolute(path: Path) -> Path:
    """Make a path absolute without following links: in the Hub's cache, only the link has the file's name."""
    return Path(os.path.normpath(path.expanduser().absolute()))


def stamp(path: Path) -> str:
    """Return a string that changes when the file or folder does."""
    states = [file.stat() for file in ([path] if path.is_file() else path.iterdir()) if file.exists()]
    return f"{sum(state.st_size for state in states)}-{max((state.st_mtime_ns for state in states), default=0)}"


def in_place(path: Path) -> InstalledModel:
    """Describe a GGUF file as a model to be used where it lies."""
    identity = identify(path)
    files = {path.name: path.stat().st_size}
    return replace(as_installed(identity, path.parent), files=files, size=files[path.name], origin=str(path))


def is_gguf(path: Path) -> bool:
    return path.suffix.lower() == ".gguf"


def identify(path: Path) -> Model:
    """Return what the files are, under an ID that replaces no other model."""
    with naming(str(path)):
        known = _recognised(path)
    if known and known.kind in (ModelKind.ENCODER, ModelKind.SIMILARITY):
        return known  # there is only one of each
    taken = {model.id.casefold() for model in installed_models() if model.origin != str(path) and not model.damage()}
    local = LOCAL + (re.sub(r"[^A-Za-z0-9_.]+", "-", _name_of(path)).strip("-.")[:80] or "model")
    names = itertools.chain([known.id] if known else [], [local], (f"{local}-{n}" for n in itertools.count(2)))
    model_id = next(name for name in names if name.casefold() not in taken)
    if known:
        return replace(known, id=model_id)
    if is_gguf(path):
        return Model(id=model_id, kind=ModelKind.LLM)
    return Model(id=model_id, kind=ModelKind.COMET if layouts.comet_checkpoint(path) else ModelKind.NMT)


def _recognised(path: Path) -> Model | None:
    """Return the description that the files carry, or the catalogue's entry for them. Refuses what is no model."""
    if not path.exists():
        raise DragomanError("models.no-such-path")
    if (path / DESCRIPTION).is_file():
        model = read_description(path)
        cause = model.damage(thorough=True)
        if not cause and not _ID.fullmatch(model.id):
            cause = Message("models.file-changed", name=DESCRIPTION)
        if cause:
            raise DragomanError("models.copy-damaged", cause=cause)
        return model
    if is_gguf(path):
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise DragomanError("models.not-gguf")
        entry = next((entry for entry in catalogue() if entry.files[:1] == (path.name,)), None)
    elif layouts.comet_checkpoint(path):
        entry = _entry_called(_name_of(path))
        entry = entry if entry and entry.kind is ModelKind.COMET else None
    elif path.is_dir() and not any((path / name).is_file() for name in ("config.json", "model.bin", "metadata.json")):
        raise DragomanError("models.not-a-model")
    elif (config := layouts.read_settings(path / "config.json")).get("model_type") in ("bert", "xlm-roberta"):
        entry = find_entry(LABSE if is_labse(config) else ENCODER)
    else:
        entry = _entry_called(_name_of(path))
    return entry and replace(entry, revision="")


def _name_of(path: Path) -> str:
    if path.match(layouts.COMET_WEIGHTS):
        path = path.parents[1]
    if path.is_file():
        return path.stem
    in_hub_cache = re.search(r"models--.+?--(.+?)[/\\]snapshots[/\\]", str(path))
    return in_hub_cache[1] if in_hub_cache else path.name


def _entry_called(name: str) -> CatalogueEntry | None:
    return next((entry for entry in catalogue() if name.casefold() in short_names(entry.id)), None)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn a failure into an UnusableModelError with the model's name before it."""
    try:
        yield
    except DragomanError as error:
        raise UnusableModelError(error.message.about(name)) from error
    except FileNotFoundError as error:
        raise UnusableModelError(Message("models.file-absent", name=Path(error.filename).name).about(name)) from error
