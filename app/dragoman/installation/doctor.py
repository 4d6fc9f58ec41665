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
from dragoman.installation.diagnosis import Diagnosis, State
from dragoman.installation.display import check_window
from dragoman.library import preferences
from dragoman.library.backups import list_backups
from dragoman.library.database import FILE_NAME, explaining
from dragoman.library.migrations import newest_version, version_of
from dragoman.quality.dictionaries import list_dictionaries
from dragoman_engines.contract import Ability
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.nmt.probed import stored_probes
from dragoman_engines.nmt.probing import probe
from dragoman_engines.stand_ins import STYLES
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress, no_progress
from dragoman_models import hardware
from dragoman_models.catalogue import ENCODER, Kind, readable_size
from dragoman_models.folders import home_folder, models_folder
from dragoman_models.installed import InstalledModel, find_installed, installed_models
from dragoman_models.trial import trial_languages

_LITTLE_ROOM = 2_000_000_000  # less than a first model and the encoder take to install
_NO_ROOM = 50_000_000
_HABITS = {
    Ability.EXAMPLES: ("goes on after an example", "does not go on after an example"),
    Ability.TERMS: ("follows terms", "does not follow terms"),
    Ability.SENTENCES: ("keeps a second sentence", "drops a second sentence"),
}


def examine(progress: Progress = no_progress) -> list[Diagnosis]:
    checks: dict[str, Callable[[str], Iterator[Diagnosis]]] = {
        "Machine": _machine,
        "Home folder": lambda subject: _folder(subject, home_folder(), "DRAGOMAN_HOME"),
        "Models folder": lambda subject: _folder(subject, models_folder(), "DRAGOMAN_MODELS"),
        "Settings": _settings,
        "Library": _library,
        "Model": _models,
        "Spelling": _spelling,
        "GPU": runtimes.check_gpu,
        "CTranslate2": runtimes.check_nmt,
        "llama.cpp": runtimes.check_llm,
        "ONNX Runtime": runtimes.check_onnx,
        "Window": check_window,
    }
    report: list[Diagnosis] = []
    for done, (subject, check) in enumerate(checks.items()):
        progress("Checking", done, len(checks))
        # Whatever is wrong with one thing, the others are still looked at.
        try:
            report.extend(check(subject))
        except Exception as error:
            cause = str(error) if isinstance(error, DragomanError | OSError) else type(error).__name__
            report.append(Diagnosis(subject, State.FAULT, cause))
    return report


def _machine(subject: str) -> Iterator[Diagnosis]:
    versions = f"Dragoman {metadata.version('dragoman')}, Python {platform.python_version()}"
    size = f"{hardware.cores()} cores, {hardware.memory() / 2**30:.0f} GB of memory"
    yield Diagnosis(subject, State.OK, f"{versions}; {platform.system()} {platform.machine()}, {size}")


def _folder(subject: str, folder: Path, variable: str) -> Iterator[Diagnosis]:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        remedy = f"Allow writing to it, or name another folder in {variable}."
        # Models that are there work all the same, as in a folder that an office shares.
        state = State.NOTE if folder == models_folder() and installed_models() else State.FAULT
        yield Diagnosis(subject, state, f"{nearest} cannot be written to: {error.strerror}", remedy)
        return
    free = shutil.disk_usage(nearest).free
    if free >= _LITTLE_ROOM:
        yield Diagnosis(subject, State.OK, f"{folder}, with {readable_size(free)} free")
    else:
        remedy = f"Make room on its disk, or move the folder and name the new place in {variable}."
        state = State.FAULT if free < _NO_ROOM else State.NOTE
        yield Diagnosis(subject, state, f"{folder}, with no more than {readable_size(free)} free", remedy)


def _settings(subject: str) -> Iterator[Diagnosis]:
    preferences.AUTHOR.get()
    yield Diagnosis(subject, State.OK, "readable")


def _library(subject: str) -> Iterator[Diagnosis]:
    path, backups = home_folder() / FILE_NAME, list_backups(home_folder())
    backed_up = f"last backed up {backups[0].made.astimezone():%Y-%m-%d %H:%M}" if backups else "no backup yet"
    if not path.exists():
        remedy = "If it was lost, bring it back with: dragoman library restore" if backups else ""
        yield Diagnosis(subject, State.NOTE if backups else State.OK, f"not made yet; {backed_up}", remedy)
        return
    # Library would upgrade the file.
    with explaining(path), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        version = version_of(connection, path)
        is_sound = connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    if not is_sound:
        remedy = "Bring back a backup with: dragoman library restore"
        yield Diagnosis(subject, State.FAULT, f"{path} is damaged; {backed_up}", remedy)
    elif not os.access(path, os.W_OK):
        yield Diagnosis(subject, State.FAULT, f"{path} is read-only", "Allow writing to it.")
    else:
        form = f"format {version}" + ", to be upgraded when it is next opened" * (version < newest_version())
        yield Diagnosis(subject, State.OK, f"sound, {readable_size(path.stat().st_size)}, {form}; {backed_up}")


def _models(subject: str) -> Iterator[Diagnosis]:
    for model in installed_models():
        if cause := model.damage(thorough=True):
            yield Diagnosis(subject, State.FAULT, f"{model.id} is damaged: {cause}", model.remedy)
        else:
            yield Diagnosis(subject, State.OK, f"{model.id} is whole ({readable_size(model.size)}, {model.licence})")
            if model.kind is Kind.NMT:
                yield from _probes(model)
    if not find_installed(ENCODER):
        remedy = f"It comes with the first translation model, or in a kit, or with: dragoman models install {ENCODER}"
        yield Diagnosis(subject, State.NOTE, "the encoder, for formatting and risk, is not installed", remedy)


def _probes(model: InstalledModel) -> Iterator[Diagnosis]:
    """For each direction that the model was probed in. One that never was is probed now, and nothing is stored."""
    probes = stored_probes(model)
    if not probes:
        pair = trial_languages(model)
        try:
            with nmt_worker([model]) as worker:
                probes = {pair: probe(NmtEngine(worker, model), *pair)}
        except DragomanError as error:
            yield Diagnosis("Probe", State.NOTE, f"{model.id} could not be probed: {error}")
    for (source, target), (abilities, styles) in probes.items():
        habits = [words[ability not in abilities] for ability, words in _HABITS.items()]
        examples = " ".join(f"{STYLES[name].stems[0]}1{STYLES[name].ending}" for name in styles)
        habits.append(f"copies the stand-ins {examples}" if styles else "copies no stand-ins")
        report = f"{model.id}, {source} to {target}: {', '.join(habits)}"
        if styles or not abilities.isdisjoint(_HABITS):
            yield Diagnosis("Probe", State.OK, report)
        else:
            advice = "It failed every part of the probe. Read its drafts with care, or choose another model."
            yield Diagnosis("Probe", State.NOTE, report, advice)


def _spelling(subject: str) -> Iterator[Diagnosis]:
    if languages := sorted(dictionary.language for dictionary in list_dictionaries()):
        yield Diagnosis(subject, State.OK, " ".join(languages))
    else:
        yield Diagnosis(subject, State.NOTE, "there is no dictionary", "Get one with: dragoman spelling install LANG")
