"""Listing, installing and removing models, and setting up a model server."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.operations.context import JobContext
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models.catalogue import CatalogueEntry, Model, ModelKind
from dragoman_models.installed import InstalledModel, remove

if TYPE_CHECKING:
    from dragoman_engines.llm.server import Server


class ModelState(StrEnum):
    INSTALLED = "installed"
    DAMAGED = "damaged"
    SUGGESTED = "suggested"
    AVAILABLE = "available"


class ListedModel(NamedTuple):
    model: Model
    state: ModelState
    is_suggested: bool  # the best LLM for this machine, whether or not it is installed


def list_models(languages: tuple[str, str] | None = None) -> list[ListedModel]:
    """List the installed models and the catalogue; with a pair of languages, those for the pair, the best first."""
    from dragoman_models import choice

    suggested = choice.suggested_llm(*languages or ()).id
    listed = []
    for model in choice.ranked(*languages) if languages else choice.every_model():
        if isinstance(model, InstalledModel):
            state = ModelState.DAMAGED if model.damage() else ModelState.INSTALLED
        else:
            state = ModelState.SUGGESTED if model.id == suggested else ModelState.AVAILABLE
        listed.append(ListedModel(model, state, model.id == suggested))
    return listed


def missing_companions() -> list[CatalogueEntry]:
    """Return what a translation model needs beside it and is not installed: the encoder, or nothing."""
    from dragoman_models.installing import companions

    return companions()


def install_model(context: JobContext, name: str | Path, languages: tuple[str, str] | None = None) -> InstalledModel:
    """Download or repair the model of an ID, or add the one at a path. The languages serve one that states none."""
    from dragoman_engines.trial import trial_translation
    from dragoman_models import installing

    if isinstance(name, Path):
        return installing.add(name, trial_translation, context.progress, context.notify, languages)
    return installing.install(name, trial_translation, context.progress, context.notify)


def install_and_check_model(context: JobContext, name: str | Path, languages: tuple[str, str] | None = None) -> Message:
    """Install a model, and say where it runs. Only loading it tells, as a card may lack libraries or memory."""
    from dragoman_engines.trial import running
    from dragoman_models.hardware import can_run_llms

    model = install_model(context, name, languages)
    context.progress(Message("models.starting", model=model.id), 0, 0)
    if model.kind is ModelKind.NMT or (model.kind is ModelKind.LLM and can_run_llms()):
        with running(model, context.notify) as engine:
            is_on_gpu = engine.device() == "gpu"
        return Message("models.installed-on-gpu" if is_on_gpu else "models.installed-on-cpu", model=model.id)
    return Message("models.installed", model=model.id)


def remove_model(context: JobContext, name: str) -> str:
    """Delete a model, and return its ID."""
    return remove(name)


def describe_hardware(context: JobContext) -> Message:
    """Say what models will run on."""
    from dragoman_models import hardware

    cores, gigabytes = hardware.cores(), hardware.memory() / 2**30
    if hardware.metal_memory():
        return Message("models.hardware-apple", cores=cores, gigabytes=gigabytes)
    if cards := [Message("models.card", name=gpu.name, gigabytes=gpu.memory >> 30) for gpu in hardware.gpus()]:
        return Message("models.hardware-cards", cards=cards)
    return Message("models.hardware-processor", cores=cores, gigabytes=gigabytes)


def save_server(address: str, model: str, key: str | None, notify: Notify) -> bool:
    """Store a model server without calling it, and return whether it has changed.

    No address turns the server off, and a key of None keeps the stored one.
    """
    from dragoman.pipeline.server import store_server, stored_server

    server, stored = None, stored_server()
    if address.strip():
        from dragoman_engines.llm.server import Server

        server = Server(address.strip(), model.strip(), (key or "").strip(), stored.style if stored else "")
        str(server)  # refuses what is no address
    store_server(server, notify, keep_key=key is None)
    return server != stored


def turn_on_server(context: JobContext, server: "Server") -> None:
    """Check that a model server answers, and then store it."""
    from dragoman.pipeline.server import store_server
    from dragoman_engines.llm.server import ServerEngine

    with ServerEngine(server) as engine:
        context.notify(Message("models.server-answers", model=engine.model))
    store_server(server, context.notify)
