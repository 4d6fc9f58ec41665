"""Installing a model from the Hub or from disk: prepared aside, tried, and only then put among the others."""

import itertools
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman_models import layouts
from dragoman_models.catalogue import ENCODER, Entry, Kind, Model, catalogue, find_entry
from dragoman_models.errors import DragomanError
from dragoman_models.hardware import require_llama
from dragoman_models.installed import (
    DESCRIPTION,
    InstalledModel,
    Workspace,
    find_installed,
    installed_models,
    located,
    read_description,
    short_names,
    with_files,
    workspace,
)
from dragoman_models.layouts import UnusableModelError
from dragoman_models.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.trial import Trial, nonsense

if TYPE_CHECKING:
    from dragoman_models.hub import Offer

_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(:\w[\w.-]*)?", re.ASCII)
_LOCAL = "local/"
_NOT_ON_THE_HUB = re.compile(rf"^{_LOCAL}|--|\.\.|[.-](/|:|$)|\.(git|gguf|argosmodel)$|[^/:]{{97}}")
_MAX_PACKAGE_BYTES = 16 << 30
_NOT_A_MODEL = (
    "it is not a model: give a Hugging Face, CTranslate2 or COMET folder, an .argosmodel, .gguf or .ckpt file"
)


def entry_for(name: str) -> Entry:
    """The catalogue's entry, or a bare one for any other repository on the Hub."""
    if entry := find_entry(name) or _entry_called(name):
        return entry
    if not _ID.fullmatch(name) or _NOT_ON_THE_HUB.search(name):
        raise DragomanError(f"{name} is neither a model's ID nor a file or folder. See: dragoman models list")
    return Entry(id=name, kind=Kind.LLM if ":" in name or name.upper().endswith("GGUF") else Kind.NMT)


def ensure(
    name: str, trial: Trial | None = None, progress: Progress = no_progress, notify: Notify = no_notice
) -> InstalledModel:
    """The model, downloaded only if it is not there."""
    model = find_installed(name)
    return model.checked() if model else install(name, trial, progress, notify)


def install(
    name: str, trial: Trial | None = None, progress: Progress = no_progress, notify: Notify = no_notice
) -> InstalledModel:
    """Download the model unless it is there and every byte of it is as installed."""
    model = find_installed(name)
    cause = model.damage(thorough=True) if model else ""
    if model and not cause:
        return model
    if model and model.id.startswith(_LOCAL):
        raise model.damaged(cause)
    entry = entry_for(model.id if model else name)
    if entry.kind is Kind.LLM:
        require_llama()  # before gigabytes are downloaded
    from dragoman_models import hub

    return install_offer(hub.request(entry), trial, progress, notify)


def companions() -> list[Entry]:
    """What a translation model needs beside it, and is not there."""
    return [] if find_installed(ENCODER) else [entry_for(ENCODER)]


def install_offer(offer: "Offer", trial: Trial | None, progress: Progress, notify: Notify) -> InstalledModel:
    """A translation model brings its companions, so that the user can then go offline."""
    model = _download(offer, trial, progress, notify)
    for entry in companions() if model.kind in (Kind.NMT, Kind.LLM) else ():
        try:
            install(entry.id, None, progress, notify)
        except DragomanError as error:
            notify(f"The encoder, which places formatting, is still missing: {error}")
    return model


def _download(offer: "Offer", trial: Trial | None, progress: Progress, notify: Notify) -> InstalledModel:
    from dragoman_models import hub

    entry = offer.entry
    with workspace(entry.id, progress) as space:
        if (model := find_installed(entry.id)) and not model.damage(thorough=True):
            return model  # another process was at it meanwhile
        notify(f"Installing {entry}{'' if entry.commercial else '; its licence forbids paid work'}.")
        if entry.kind is Kind.COMET:
            import_module("dragoman_models.encoder").ensure_encoder(progress)  # a checkpoint lacks its vocabulary
        source = hub.download(offer, space.downloads, progress)
        if entry.kind is Kind.LLM:
            source = _gguf_in(source, entry)
        model = replace(located(entry, space.staging), revision=offer.revision)
        try:
            return _finish(_prepared(source, model, entry.id, progress), space, trial, progress, notify)
        except UnusableModelError:
            shutil.rmtree(space.downloads, ignore_errors=True)
            raise


@contextmanager
def fetched_llm(entry: Entry, progress: Progress) -> Iterator[InstalledModel]:
    """Downloaded for another machine, and neither tried nor kept: this one may be far too small for it."""
    from dragoman_models import hub

    offer = hub.request(entry)
    with workspace(entry.id, progress) as space:
        path = _gguf_in(hub.download(offer, space.downloads, progress), entry)
        files = {path.name: path.stat().st_size}
        yield replace(located(entry, path.parent), revision=offer.revision, files=files, size=files[path.name])
        shutil.rmtree(space.downloads, ignore_errors=True)


def _gguf_in(download: Path, entry: Entry) -> Path:
    return download / entry.files[0] if entry.files else next(download.glob("*.gguf"))


def add(
    path: Path,
    trial: Trial | None = None,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    languages: tuple[str, str] | None = None,
) -> InstalledModel:
    """Install from disk, with no network. The languages serve a model that does not state its own."""
    path = absolute(path)
    identity = identify(path)
    with workspace(identity.id, progress) as space:
        with _naming(str(path)):
            source = _unpacked(path, space.downloads) if path.is_file() and identity.kind is Kind.NMT else path
        try:
            model = _prepared(source, located(identity, space.staging), str(path), progress)
        finally:
            shutil.rmtree(space.downloads, ignore_errors=True)
        if model.kind is Kind.NMT and not (model.sources and model.targets):
            if not languages:
                raise DragomanError(f"{path}: it does not say which languages it translates; give --from and --to")
            model = replace(model, sources=model.sources or languages[:1], targets=model.targets or languages[1:])
        model = replace(model, origin=str(path), origin_stamp=stamp(path))
        return _finish(model, space, trial, progress, notify)


def absolute(path: Path) -> Path:
    """Links are not followed: in the Hub's cache, a link has the file's name and its target only a checksum."""
    return Path(os.path.normpath(path.expanduser().absolute()))


def stamp(path: Path) -> str:
    """Changes when the file or folder does."""
    states = [file.stat() for file in ([path] if path.is_file() else path.iterdir()) if file.exists()]
    return f"{sum(state.st_size for state in states)}-{max((state.st_mtime_ns for state in states), default=0)}"


def in_place(path: Path) -> InstalledModel:
    """A GGUF file, to be used where it lies."""
    identity = identify(path)
    files = {path.name: path.stat().st_size}
    return replace(located(identity, path.parent), files=files, size=files[path.name], origin=str(path))


def is_gguf(path: Path) -> bool:
    return path.suffix.lower() == ".gguf"


def identify(path: Path) -> Model:
    """What the files are, under an ID that replaces no other model."""
    with _naming(str(path)):
        return _identity(path)


def _identity(path: Path) -> Model:
    known = _recognised(path)
    if known and known.kind is Kind.ENCODER:
        return known  # there is only one
    taken = {model.id.casefold() for model in installed_models() if model.origin != str(path) and not model.damage()}
    local = _LOCAL + (re.sub(r"[^A-Za-z0-9_.]+", "-", _name_of(path)).strip("-.")[:80] or "model")
    names = itertools.chain([known.id] if known else [], [local], (f"{local}-{n}" for n in itertools.count(2)))
    model_id = next(name for name in names if name.casefold() not in taken)
    kind = Kind.LLM if is_gguf(path) else Kind.COMET if layouts.comet_checkpoint(path) else Kind.NMT
    return replace(known, id=model_id) if known else Model(id=model_id, kind=kind)


def _recognised(path: Path) -> Model | None:
    """The description that the files carry, or the catalogue's entry for them. Refuses what is no model."""
    if not path.exists():
        raise DragomanError("there is no such file or folder")
    if (path / DESCRIPTION).is_file():
        model = read_description(path)
        if cause := model.damage(thorough=True) or ("" if _ID.fullmatch(model.id) else f"{DESCRIPTION} has changed"):
            raise DragomanError(f"it is damaged: {cause}")
        return model
    if is_gguf(path):
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise DragomanError("it is not a GGUF file")
        entry = next((entry for entry in catalogue() if entry.files[:1] == (path.name,)), None)
    elif layouts.comet_checkpoint(path):
        entry = _entry_called(_name_of(path))
        entry = entry if entry and entry.kind is Kind.COMET else None
    elif path.is_dir() and not any((path / name).is_file() for name in ("config.json", "model.bin", "metadata.json")):
        raise DragomanError(_NOT_A_MODEL)
    elif layouts.read_settings(path / "config.json").get("model_type") in ("bert", "xlm-roberta"):
        entry = find_entry(ENCODER)
    else:
        entry = _entry_called(_name_of(path))
    return entry and replace(entry, revision="")


def _name_of(path: Path) -> str:
    if path.match(layouts.COMET_WEIGHTS):
        path = path.parents[1]
    in_hub_cache = re.search(r"models--.+?--(.+?)[/\\]snapshots[/\\]", str(path))
    return path.stem if path.is_file() else in_hub_cache[1] if in_hub_cache else path.name


def _entry_called(name: str) -> Entry | None:
    return next((entry for entry in catalogue() if name.casefold() in short_names(entry.id)), None)


def _unpacked(package: Path, folder: Path) -> Path:
    if not zipfile.is_zipfile(package):
        raise DragomanError("it is damaged or incomplete" if package.suffix == ".argosmodel" else _NOT_A_MODEL)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(package) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_PACKAGE_BYTES:
                raise DragomanError(f"it unpacks to more than {_MAX_PACKAGE_BYTES >> 30} GB")
            described = [name for name in archive.namelist() if re.fullmatch(r"([\w][^/]*/)?metadata\.json", name)]
            if not described:
                raise DragomanError(_NOT_A_MODEL)
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise DragomanError("it is damaged or incomplete") from error
    return (folder / described[0]).parent


def _prepared(source: Path, model: InstalledModel, name: str, progress: Progress) -> InstalledModel:
    with _naming(name):
        if (source / DESCRIPTION).is_file():
            for file in (*read_description(source).files, DESCRIPTION):
                (model.folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / file, model.folder / file)
            model = replace(read_description(model.folder), id=model.id)
        elif model.kind is Kind.NMT:
            model = layouts.prepare(source, model, progress)
        elif model.kind is Kind.LLM:
            _link_or_copy(source, model.folder / source.name)
        else:
            # Each other kind has a module of its name that converts and checks it.
            import_module(f"dragoman_models.{model.kind}").convert(source, model.folder, progress)
    return with_files(model)


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source.resolve())
    except OSError:
        shutil.copyfile(source, target)


def _finish(
    model: InstalledModel, space: Workspace, trial: Trial | None, progress: Progress, notify: Notify
) -> InstalledModel:
    name = model.origin or model.id
    if model.kind in (Kind.NMT, Kind.LLM):
        if trial is None:
            raise ValueError("A translation model is installed only with a trial.")
        if model.kind is Kind.NMT and not (model.sources and model.targets):
            raise UnusableModelError(f"{name} does not say which languages it translates; download it and add it")
        progress("Trying the model", 0, 0)
        fault = nonsense(model, trial)
        progress("Trying the model", 1, 1)
        # An LLM of the user's own choosing may need examples, or be meant for other languages.
        if fault and model.kind is Kind.LLM and not find_entry(model.id):
            notify(f"{name} runs, but may translate badly: {fault}.")
        elif fault:
            raise UnusableModelError(f"{name} was not installed, as it writes nonsense: {fault}")
    return space.publish(model)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except DragomanError as error:
        raise UnusableModelError(f"{name}: {error}") from error
    except FileNotFoundError as error:
        raise UnusableModelError(f"{name}: it has no {Path(error.filename).name}") from error
