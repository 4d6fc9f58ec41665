"""What jobs run in their own processes. Each imports its operation there, which spares the window that time."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.library.database import Library
    from dragoman.operations.context import JobContext
    from dragoman.pipeline.job import Job
    from dragoman.projects.delivery.problems import Problems
    from dragoman.projects.documents import Document
    from dragoman.projects.project import Project
    from dragoman_models.catalogue import Entry
    from dragoman_models.installed import InstalledModel

Result = TypeVar("Result")


class Call:
    """An operation by its name, with whichever of the errand's library, progress and notify it takes."""

    def __init__(self, name: str, /, **arguments: object) -> None:
        self._name, self._arguments = name, arguments

    def given(self, **more: object) -> "Call":
        return Call(self._name, **self._arguments, **more)

    def __call__(self, errand: "JobContext") -> Any:
        from inspect import signature
        from pkgutil import resolve_name

        operation = resolve_name(self._name)
        lent = {"library", "progress", "notify"} & set(signature(operation).parameters)
        return operation(**{name: getattr(errand, name) for name in lent}, **self._arguments)


class Start(NamedTuple):
    """What a new project is made of."""

    name: str
    client: str
    job: "Job"
    paths: Sequence[Path]
    glossaries: Sequence[Path]  # those of the paths that are such, whatever their names say
    memory_id: int | None
    glossary_id: int | None
    with_clients: bool  # the memories and glossaries of the client's earlier projects


def on_library(operation: Callable[["Library"], Result], errand: "JobContext") -> Result:
    return operation(errand.library)


def start_project(start: Start, errand: "JobContext") -> tuple[int, list[str]]:
    """Its id, and what could not be used. A project without a document is taken back."""
    from dragoman.projects.documents import list_documents
    from dragoman.projects.project import create_project
    from dragoman.projects.purging import discard_project
    from dragoman.projects.resources import attach_glossary, attach_memory, clients_resources

    library = errand.library
    memories, glossaries = clients_resources(library, start.client, start.job) if start.with_clients else ({}, [])
    project = create_project(library, start.name, start.job, client=start.client, memory_id=start.memory_id)
    try:
        if start.glossary_id:
            attach_glossary(library, project, start.glossary_id)
        failures = take_files(project, start.paths, start.glossaries, errand)
        if not list_documents(library, project.id):
            raise DragomanError(failures[0] if failures else "none of these files is a document to translate")
        # After the files, so that a glossary that came with this job outranks the older ones.
        for memory_id in sorted(memories.keys() - {start.memory_id}):
            attach_memory(library, project, memory_id, penalty=memories[memory_id])
        for glossary_id in (each for each in glossaries if each != start.glossary_id):
            attach_glossary(library, project, glossary_id)
    finally:
        if not list_documents(library, project.id):
            discard_project(library, project)
    return project.id, failures


def take_files(
    project: "Project", paths: Sequence[Path], glossaries: Sequence[Path], errand: "JobContext"
) -> list[str]:
    """Documents, memories and glossaries alike. Gives what could not be used."""
    from dragoman.projects.intake.attaching import attach_glossary_file, attach_memory_file
    from dragoman.projects.intake.glancing import Use, use_of
    from dragoman.projects.intake.starting import add_paths

    failures = []
    for path in paths:
        try:
            if (use := Use.GLOSSARY if path in glossaries else use_of(path)) is Use.DOCUMENT:
                outcomes = add_paths(errand.library, project, [path], errand.progress, errand.notify)
                failures += [str(outcome) for outcome in outcomes if isinstance(outcome, DragomanError)]
            else:
                attach = attach_memory_file if use is Use.MEMORY else attach_glossary_file
                attach(errand.library, project, path, errand.progress, errand.notify)
        except DragomanError as error:
            failures.append(str(error))
    return failures


def update_document(
    project: "Project", document: "Document", path: Path, force: bool, errand: "JobContext"
) -> tuple[str, list[str] | None]:
    """What was done, and a line for each piece of work that has no place now. None for a file that seems no version."""
    from dragoman.projects.intake.adding import update_file
    from dragoman.projects.intake.packages import add_package, is_package
    from dragoman.projects.intake.refusing import NotAVersionError

    if is_package(path):
        outcomes = add_package(errand.library, project, path, errand.progress, errand.notify, updating=True)
        failures = ". ".join(str(each) for each in outcomes if isinstance(each, DragomanError))
        return failures or "The package is updated", []
    try:
        done = update_file(errand.library, project, document, path, errand.progress, errand.notify, force=force)
    except NotAVersionError as error:
        return str(error), None
    return f"{done.document.name}: {done.counts}", list(map(str, done.lost))


def pretranslate(
    project: "Project", offered: "list[Entry]", errand: "JobContext", **which: Any
) -> "tuple[int, int, int] | list[Entry]":
    """How many segments were drafted, flagged and left empty; or else the models that must be offered first."""
    from dragoman.formats.units import Origin
    from dragoman.projects.drafts import pretranslation
    from dragoman.projects.drafts.preparing import install_offered

    notify = errand.notify
    if not any(pretranslation.open_segments(errand.library, project, which["ids"], redo=which["redo"])):
        return 0, 0, 0
    if unoffered := install_offered(project.job, offered, errand.progress, notify):
        return unoffered
    errand.progress("Preparing to translate", 0, 0)
    drafted = pretranslation.pretranslate(errand.library, project, errand.progress, notify, **which)
    return drafted.origins.total() - drafted.origins[Origin.NONE], drafted.flagged, drafted.origins[Origin.NONE]


def export(
    kinds: Sequence[str], options: dict[str, Any], errand: "JobContext"
) -> "tuple[list[Path], list[str], Problems | None]":
    """Return what was written, what failed, and the problems of the first kind."""
    from dragoman.projects.delivery.exporting import Kind, export_project

    exports = [export_project(errand.library, progress=errand.progress, kind=Kind(kind), **options) for kind in kinds]
    outcomes = [outcome for each in exports for outcome in each.outcomes]
    written = [outcome for outcome in outcomes if isinstance(outcome, Path)]
    return written, [str(outcome) for outcome in outcomes if not isinstance(outcome, Path)], exports[0].problems


def device_in_use(errand: "JobContext") -> str:
    from dragoman_models import hardware

    processor = f"{hardware.cores()} processor cores and {hardware.memory() / 2**30:.0f} GB of memory"
    if hardware.metal_memory():
        return f"Models run on {processor}; LLMs try the GPU first"
    cards = ", ".join(f"{gpu.name} ({gpu.memory >> 30} GB)" for gpu in hardware.gpus())
    return f"{cards} is tried first; checking a model says where it runs" if cards else f"Models run on {processor}"


def install_model(name: str | Path, languages: tuple[str, str] | None, errand: "JobContext") -> str:
    """Gives what to tell the user."""
    from dragoman_engines.trial import trial_translation
    from dragoman_models import installing

    if isinstance(name, Path):
        model = installing.add(name, trial_translation, errand.progress, errand.notify, languages)
    else:
        model = installing.install(name, trial_translation, errand.progress, errand.notify)
    errand.progress(f"Starting {model.id}", 0, 0)
    device = _device_of(model, errand)
    place = "the processor" if device == "cpu" else "the graphics card"
    return f"{model.id} is installed and whole" + f", and runs on {place}" * bool(device)


def _device_of(model: "InstalledModel", errand: "JobContext") -> str:
    """Only loading it tells, as a card may lack the libraries or the memory."""
    from dragoman_engines.llm.engine import LlmEngine
    from dragoman_engines.nmt.engine import nmt_worker
    from dragoman_models.catalogue import Kind
    from dragoman_models.hardware import can_run_llms

    if model.kind is Kind.NMT:
        with nmt_worker([model], errand.notify) as worker:
            return str(worker.call("device", model.id))
    if model.kind is Kind.LLM and can_run_llms():
        with LlmEngine(model, errand.notify) as engine:
            return engine.device()
    return ""
