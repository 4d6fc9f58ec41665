"""Installing a model from the Hub or from disk: prepared aside, tried, and only then put among the others."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models import layouts, similarity
from dragoman_models.catalogue import ENCODER, CatalogueEntry, ModelKind, find_entry
from dragoman_models.hardware import require_llama
from dragoman_models.identifying import LOCAL, absolute, entry_for, identify, naming, stamp
from dragoman_models.installed import (
    DESCRIPTION,
    InstalledModel,
    Workspace,
    as_installed,
    find_installed,
    read_description,
    with_files,
    workspace,
)
from dragoman_models.layouts import UnusableModelError
from dragoman_models.preparing import prepare
from dragoman_models.trial import Trial, trial_fault

if TYPE_CHECKING:
    from dragoman_models.hub import RemoteModel


def ensure(
    name: str, trial: Trial | None = None, progress: Progress = no_progress, notify: Notify = no_notice
) -> InstalledModel:
    """Return the model, downloaded only if it is not there."""
    model = find_installed(name)
    return model.checked() if model else install(name, trial, progress, notify)


def ensure_encoder(progress: Progress = no_progress) -> Path:
    """Return the encoder's folder, downloading it if need be."""
    return ensure(ENCODER, progress=progress).folder


def install(
    name: str, trial: Trial | None = None, progress: Progress = no_progress, notify: Notify = no_notice
) -> InstalledModel:
    """Download the model unless it is there and every byte of it is as installed."""
    model = find_installed(name)
    if model:
        if not (cause := model.damage(thorough=True)):
            return model
        if model.id.startswith(LOCAL):
            raise model.damaged(cause)
    entry = entry_for(model.id if model else name)
    if entry.kind is ModelKind.LLM:
        require_llama()  # before gigabytes are downloaded
    from dragoman_models import hub

    return install_remote(hub.request(entry, progress), trial, progress, notify)


def companions() -> list[CatalogueEntry]:
    """Return what a translation model needs beside it, and is not there."""
    return [] if find_installed(ENCODER) else [entry_for(ENCODER)]


def install_remote(remote: "RemoteModel", trial: Trial | None, progress: Progress, notify: Notify) -> InstalledModel:
    """Download and install a model. A translation model brings the encoder, so that the user can go offline."""
    model = _download(remote, trial, progress, notify)
    for entry in companions() if model.kind in (ModelKind.NMT, ModelKind.LLM) else ():
        try:
            install(entry.id, None, progress, notify)
        except DragomanError as error:
            notify(Message("models.encoder-still-missing", cause=error))
    return model


def _download(remote: "RemoteModel", trial: Trial | None, progress: Progress, notify: Notify) -> InstalledModel:
    from dragoman_models import hub

    entry = remote.entry
    with workspace(entry.id, progress) as space:
        if (model := find_installed(entry.id)) and not model.damage(thorough=True):
            return model  # another process was at it meanwhile
        notify(Message("models.installing" if entry.commercial else "models.installing-non-commercial", model=entry))
        if entry.kind is ModelKind.COMET:
            ensure_encoder(progress)  # a checkpoint lacks its vocabulary
        source = hub.download(remote, space.downloads, progress)
        if entry.kind is ModelKind.LLM:
            source = _gguf_in(source, entry)
        model = replace(as_installed(entry, space.staging), revision=remote.revision)
        try:
            return _try_and_publish(_converted(source, model, entry.id, progress), space, trial, progress, notify)
        except UnusableModelError:
            shutil.rmtree(space.downloads, ignore_errors=True)
            raise


@contextmanager
def fetched_llm(entry: CatalogueEntry, progress: Progress) -> Iterator[InstalledModel]:
    """Download an LLM for another machine. It is neither tried nor kept, as this one may be too small for it."""
    from dragoman_models import hub

    remote = hub.request(entry, progress)
    with workspace(entry.id, progress) as space:
        path = _gguf_in(hub.download(remote, space.downloads, progress), entry)
        files = {path.name: path.stat().st_size}
        yield replace(as_installed(entry, path.parent), revision=remote.revision, files=files, size=files[path.name])
        shutil.rmtree(space.downloads, ignore_errors=True)


def _gguf_in(download: Path, entry: CatalogueEntry) -> Path:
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
        is_argos = path.is_file() and identity.kind is ModelKind.NMT
        try:
            with naming(str(path)):
                source = layouts.unpack_argos(path, space.downloads) if is_argos else path
            model = _converted(source, as_installed(identity, space.staging), str(path), progress)
        finally:
            shutil.rmtree(space.downloads, ignore_errors=True)
        if model.kind is ModelKind.NMT and not (model.sources and model.targets):
            if not languages:
                raise DragomanError(Message("models.languages-unstated").about(path))
            model = replace(model, sources=model.sources or languages[:1], targets=model.targets or languages[1:])
        model = replace(model, origin=str(path), origin_stamp=stamp(path))
        return _try_and_publish(model, space, trial, progress, notify)


def _converted(source: Path, model: InstalledModel, name: str, progress: Progress) -> InstalledModel:
    with naming(name):
        if (source / DESCRIPTION).is_file():
            for file in (*read_description(source).files, DESCRIPTION):
                (model.folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / file, model.folder / file)
            model = replace(read_description(model.folder), id=model.id)
        elif model.kind is ModelKind.NMT:
            model = prepare(source, model, progress)
        elif model.kind is ModelKind.LLM:
            try:
                (model.folder / source.name).hardlink_to(source.resolve())
            except OSError:
                shutil.copyfile(source, model.folder / source.name)
        elif model.kind is ModelKind.ENCODER:
            from dragoman_models import encoder

            encoder.convert(source, model.folder, progress)
        elif model.kind is ModelKind.SIMILARITY:
            similarity.convert(source, model.folder, progress)
        else:
            from dragoman_models import comet_conversion

            comet_conversion.convert(source, model.folder, progress)
    return with_files(model)


def _try_and_publish(
    model: InstalledModel, space: Workspace, trial: Trial | None, progress: Progress, notify: Notify
) -> InstalledModel:
    name = model.origin or model.id
    if model.kind in (ModelKind.NMT, ModelKind.LLM):
        if trial is None:
            raise ValueError("A translation model is installed only with a trial.")
        if model.kind is ModelKind.NMT and not (model.sources and model.targets):
            raise UnusableModelError("models.hub-languages-unstated", model=name)
        progress(Message("models.trying"), 0, 0)
        fault = trial_fault(model, trial)
        progress(Message("models.trying"), 1, 1)
        # An LLM of the user's own choosing may need examples, or be meant for other languages.
        if fault and model.kind is ModelKind.LLM and not find_entry(model.id):
            notify(Message("models.may-translate-badly", model=name, fault=fault))
        elif fault:
            raise UnusableModelError("models.writes-nonsense", model=name, fault=fault)
    return space.publish(model)
