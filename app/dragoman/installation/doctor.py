"""What works on this machine, and how to mend what does not. It changes nothing, and reads no text of the user's."""

import os
import platform
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import metadata
from pathlib import Path

from dragoman.installation import runtimes
from dragoman.installation.diagnosis import Diagnosis, Health
from dragoman.library import preferences
from dragoman.library.backups import list_backups
from dragoman.library.database import FILE_NAME
from dragoman.library.file import explaining_errors
from dragoman.library.migrations import newest_version, version_of
from dragoman.quality.dictionaries import list_dictionaries
from dragoman_engines.contract import Ability
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.nmt.probing import probe, stored_probes
from dragoman_engines.stand_ins import STYLES
from dragoman_messages.errors import DragomanError, message_of
from dragoman_messages.message import Message, verbatim
from dragoman_messages.progress import Progress, no_progress
from dragoman_models import hardware
from dragoman_models.catalogue import ENCODER, ModelKind, readable_size
from dragoman_models.folders import home_folder, models_folder
from dragoman_models.installed import InstalledModel, find_installed, installed_models
from dragoman_models.trial import trial_languages

_LITTLE_ROOM = 2_000_000_000  # less than a first model and the encoder take to install
_NO_ROOM = 50_000_000
# What is said of a model that has each ability, and of one that lacks it.
_WORDINGS = {
    Ability.EXAMPLES: ("installation.follows-examples", "installation.ignores-examples"),
    Ability.TERMS: ("installation.follows-terms", "installation.ignores-terms"),
    Ability.SENTENCES: ("installation.keeps-sentences", "installation.drops-sentences"),
}


def examine(progress: Progress = no_progress) -> list[Diagnosis]:
    """Run every check, and return the report's lines."""
    checks: dict[Message, Callable[[Message], Iterator[Diagnosis]]] = {
        Message("installation.machine"): _machine,
        Message("installation.home-folder"): lambda subject: _folder(subject, home_folder(), "DRAGOMAN_HOME"),
        Message("installation.models-folder"): lambda subject: _folder(subject, models_folder(), "DRAGOMAN_MODELS"),
        Message("installation.settings"): _settings,
        Message("installation.library"): _library,
        Message("installation.model"): _models,
        Message("installation.spelling"): _spelling,
        Message("installation.gpu"): runtimes.check_gpu,
        verbatim("CTranslate2"): runtimes.check_nmt,
        verbatim("llama.cpp"): runtimes.check_llm,
        verbatim("ONNX Runtime"): runtimes.check_onnx,
        Message("installation.window"): runtimes.check_window,
    }
    report: list[Diagnosis] = []
    for done, (subject, check) in enumerate(checks.items()):
        progress(Message("installation.checking"), done, len(checks))
        # Whatever is wrong with one thing, the others are still looked at.
        try:
            report.extend(check(subject))
        except Exception as error:
            cause = message_of(error) if isinstance(error, DragomanError | OSError) else verbatim(type(error).__name__)
            report.append(Diagnosis(subject, Health.FAULT, cause))
    return report


def _machine(subject: Message) -> Iterator[Diagnosis]:
    versions = f"Dragoman {metadata.version('dragoman')}, Python {platform.python_version()}"
    system, gigabytes = f"{platform.system()} {platform.machine()}", hardware.memory() / 2**30
    summary = Message(
        "installation.machine-summary", versions=versions, system=system, cores=hardware.cores(), gigabytes=gigabytes
    )
    yield Diagnosis(subject, Health.OK, summary)


def _folder(subject: Message, folder: Path, variable: str) -> Iterator[Diagnosis]:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        remedy = Message("installation.allow-or-move", variable=variable)
        # Models that are there work all the same, as in a folder that an office shares.
        state = Health.NOTE if folder == models_folder() and installed_models() else Health.FAULT
        summary = Message("installation.unwritable", folder=nearest, cause=error.strerror)
        yield Diagnosis(subject, state, summary, remedy)
        return
    free = shutil.disk_usage(nearest).free
    if free >= _LITTLE_ROOM:
        yield Diagnosis(subject, Health.OK, Message("installation.room", folder=folder, size=readable_size(free)))
    else:
        remedy = Message("installation.make-room", variable=variable)
        state = Health.FAULT if free < _NO_ROOM else Health.NOTE
        summary = Message("installation.little-room", folder=folder, size=readable_size(free))
        yield Diagnosis(subject, state, summary, remedy)


def _settings(subject: Message) -> Iterator[Diagnosis]:
    preferences.AUTHOR.get()
    yield Diagnosis(subject, Health.OK, Message("installation.readable"))


def _library(subject: Message) -> Iterator[Diagnosis]:
    path, backups = home_folder() / FILE_NAME, list_backups(home_folder())
    if backups:
        backed_up = Message("installation.backed-up", time=f"{backups[0].made.astimezone():%Y-%m-%d %H:%M}")
    else:
        backed_up = Message("installation.no-backup")
    if not path.exists():
        summary = Message("installation.no-library", backup=backed_up)
        if backups:
            yield Diagnosis(subject, Health.NOTE, summary, Message("installation.restore-if-lost"))
        else:
            yield Diagnosis(subject, Health.OK, summary)
        return
    # Opening it as a Library would upgrade the file.
    with explaining_errors(path), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        version = version_of(connection, path)
        is_sound = connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    if not is_sound:
        summary = Message("installation.library-damaged", path=path, backup=backed_up)
        yield Diagnosis(subject, Health.FAULT, summary, Message("installation.restore"))
    elif not os.access(path, os.W_OK):
        summary = Message("installation.read-only", path=path)
        yield Diagnosis(subject, Health.FAULT, summary, Message("installation.allow-writing"))
    else:
        code = "installation.library-to-upgrade" if version < newest_version() else "installation.library-sound"
        size = readable_size(path.stat().st_size)
        yield Diagnosis(subject, Health.OK, Message(code, size=size, version=version, backup=backed_up))


def _models(subject: Message) -> Iterator[Diagnosis]:
    for model in installed_models():
        if cause := model.damage(thorough=True):
            summary = Message("installation.model-damaged", model=model.id, cause=cause)
            yield Diagnosis(subject, Health.FAULT, summary, model.remedy)
        else:
            size = readable_size(model.size)
            summary = Message("installation.model-whole", model=model.id, size=size, licence=model.licence)
            yield Diagnosis(subject, Health.OK, summary)
            if model.kind is ModelKind.NMT:
                yield from _probes(model)
    if not find_installed(ENCODER):
        remedy = Message("installation.get-encoder", encoder=ENCODER)
        yield Diagnosis(subject, Health.NOTE, Message("installation.no-encoder"), remedy)


def _probes(model: InstalledModel) -> Iterator[Diagnosis]:
    """Report each direction that the model was probed in. One that never was is probed now, and nothing is stored."""
    subject, probes = Message("installation.probe"), stored_probes(model)
    if not probes:
        pair = trial_languages(model)
        try:
            with nmt_worker([model]) as worker:
                probes = {pair: probe(NmtEngine(worker, model), *pair)}
        except DragomanError as error:
            yield Diagnosis(subject, Health.NOTE, Message("installation.probe-failed", model=model.id, cause=error))
    for (source, target), (abilities, styles) in probes.items():
        habits = [Message(has if ability in abilities else lacks) for ability, (has, lacks) in _WORDINGS.items()]
        if examples := [f"{STYLES[name].stems[0]}1{STYLES[name].ending}" for name in styles]:
            habits.append(Message("installation.copies-stand-ins", examples=examples))
        else:
            habits.append(Message("installation.copies-no-stand-ins"))
        report = Message("installation.probe-result", model=model.id, source=source, target=target, habits=habits)
        if styles or not abilities.isdisjoint(_WORDINGS):
            yield Diagnosis(subject, Health.OK, report)
        else:
            yield Diagnosis(subject, Health.NOTE, report, Message("installation.failed-every-probe"))


def _spelling(subject: Message) -> Iterator[Diagnosis]:
    if languages := sorted(dictionary.language for dictionary in list_dictionaries()):
        yield Diagnosis(subject, Health.OK, verbatim(" ".join(languages)))
    else:
        remedy = Message("installation.get-dictionary")
        yield Diagnosis(subject, Health.NOTE, Message("installation.no-dictionary"), remedy)
