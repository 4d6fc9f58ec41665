"""Building a kit, on a machine with a network, for another's languages and hardware."""

import hashlib
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from dragoman.formats.saving import check_writable, saving
from dragoman.installation.kit import CONTENTS, FORMAT, GPU_WHEELS, Copier, KitOrder, KitPart
from dragoman.quality.dictionaries import Dictionary, dictionary_for
from dragoman.quality.dictionary_downloads import download_for, install_dictionary
from dragoman_engines.trial import trial_translation
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress
from dragoman_models import choice, gpu_libraries, installing, training_libraries
from dragoman_models.catalogue import ENCODER, ModelKind
from dragoman_models.folders import gpu_folder
from dragoman_models.identifying import entry_for
from dragoman_models.installed import DESCRIPTION, InstalledModel, find_installed, folder_name, workspace
from dragoman_models.languages import language_name


@dataclass(frozen=True)
class _PartFiles:
    part: KitPart
    files: Mapping[str, Path]
    model: InstalledModel | None = None


def build_kit(order: KitOrder, path: Path, progress: Progress, notify: Notify, *, force: bool = False) -> list[KitPart]:
    """Write a kit. NMT models, the encoder and dictionaries are installed here on the way, so that they are tried."""
    check_writable(path, replace=force)
    with ExitStack() as stack:
        sources = [
            *map(_model_source, _models(order, stack, progress, notify)),
            *_dictionaries(order, progress, notify),
        ]
        if order.gpu_memory:
            sources.append(_gpu_source(order, stack, progress, notify))
        if order.wants_learning:
            sources.append(_training_source(order, stack, progress))
        copier = Copier(Message("installation.writing-kit"), sum(source.part.size for source in sources), progress)
        with saving(path, replace=force) as file, zipfile.ZipFile(file, "w") as archive:
            parts = [_pack(source, archive, copier) for source in sources]
            archive.writestr(CONTENTS, json.dumps({"format": FORMAT, "parts": [part._asdict() for part in parts]}))
    return parts


def _models(order: KitOrder, stack: ExitStack, progress: Progress, notify: Notify) -> list[InstalledModel]:
    named = {name: choice.kind_of(name) for name in order.models}
    models = []
    for pair in order.pairs:
        if ModelKind.NMT in named.values():
            models += [leg.model for leg in choice.route(*pair, order.models, trial_translation, progress, notify)]
        else:
            models += choice.best_route(*pair, order.memory, trial_translation, progress, notify)
    if order.wants_llm and ModelKind.LLM not in named.values():
        named |= {choice.best_llm(*pair, order.memory, order.gpu_memory).id: ModelKind.LLM for pair in order.pairs}
    # The encoder goes first, as a COMET model takes its vocabulary.
    for name, kind in ({ENCODER: ModelKind.ENCODER} | named).items():
        if kind is ModelKind.LLM and not find_installed(name) and not Path(name).expanduser().exists():
            entry = entry_for(name)
            notify(Message("installation.downloading-llm", model=entry))
            models.append(stack.enter_context(installing.fetched_llm(entry, progress)))
        elif kind is not ModelKind.NMT:
            models.append(choice.obtain(name, order.pairs[0], trial_translation, progress, notify))
    return list({model.id: model for model in models}.values())


def _model_source(model: InstalledModel) -> _PartFiles:
    part = KitPart(folder_name(model.id), f"{model.id} ({model.licence})", model.size, {})
    return _PartFiles(part, {name: model.folder / name for name in model.files}, model)


def _dictionaries(order: KitOrder, progress: Progress, notify: Notify) -> Iterator[_PartFiles]:
    found = []
    for language in order.targets:
        try:
            found.append(dictionary_for(language) or _downloaded_dictionary(language, progress))
        except DragomanError as error:
            notify(Message("installation.kit-without-dictionary", language=language_name(language), cause=error))
    for dictionary in dict.fromkeys(found):
        tag = dictionary.language
        files = {f"{tag}{suffix}": dictionary.path.with_suffix(suffix) for suffix in (".aff", ".dic")}
        part = KitPart(f"dictionaries/{tag}", f"Dictionary for {language_name(tag)}", _size(files), {})
        yield _PartFiles(part, files)


def _downloaded_dictionary(language: str, progress: Progress) -> Dictionary:
    if not (download := download_for(language)):
        raise DragomanError("installation.no-dictionary-download")
    return install_dictionary(download, progress)


def _gpu_source(order: KitOrder, stack: ExitStack, progress: Progress, notify: Notify) -> _PartFiles:
    if not (system := order.system or gpu_libraries.this_system()):
        raise DragomanError("installation.gpu-system-unknown")
    notify(Message("models.downloading-gpu-libraries"))
    folder = stack.enter_context(workspace(gpu_folder().name, progress)).staging
    gpu_libraries.download(system, folder, progress)
    files = {name: folder / name for name in gpu_libraries.trusted_wheels(system)}
    return _PartFiles(KitPart(GPU_WHEELS, f"GPU libraries for {system.title()}", _size(files), {}, system), files)


def _training_source(order: KitOrder, stack: ExitStack, progress: Progress) -> _PartFiles:
    folder = stack.enter_context(workspace(training_libraries.NAME, progress)).staging
    names = training_libraries.download_for_kit(order.system, bool(order.gpu_memory), folder, progress)
    files = {name: folder / name for name in names}
    part = KitPart(training_libraries.TRAINING_WHEELS, "Libraries for learning", _size(files), {}, order.system or "")
    return _PartFiles(part, files)


def _size(files: Mapping[str, Path]) -> int:
    return sum(path.stat().st_size for path in files.values())


def _pack(source: _PartFiles, archive: zipfile.ZipFile, copier: Copier) -> KitPart:
    checksums = {}
    for name, path in source.files.items():
        with path.open("rb") as file, archive.open(f"{source.part.folder}/{name}", "w", force_zip64=True) as member:
            checksums[name] = copier.copy(file, member)
    if model := source.model:
        if changed := [name for name, checksum in model.checksums.items() if checksums[name] != checksum]:
            raise model.damaged(Message("models.file-changed", name=changed[0]))
        # The path that it was added from means nothing on the other machine.
        description = replace(model, checksums=checksums, origin="", origin_stamp="").description
        archive.writestr(f"{source.part.folder}/{DESCRIPTION}", description)
        checksums[DESCRIPTION] = hashlib.sha256(description).hexdigest()
    return source.part._replace(checksums=checksums)
