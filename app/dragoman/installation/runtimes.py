"""Trying the three runtimes, each in a worker as at work, and on an installed model where there is one."""

import shutil
import sys
from collections.abc import Callable, Iterator

from dragoman.installation.diagnosis import TURN_ON_GPU, Diagnosis, State
from dragoman_engines.contract import Request
from dragoman_engines.llm.engine import LlmEngine
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.probes import Account
from dragoman_engines.worker import Worker, WorkerDiedError
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify
from dragoman_models import hardware
from dragoman_models.catalogue import ENCODER, Kind
from dragoman_models.encoder import WORDS
from dragoman_models.gpu_libraries import ADD_LLAMA
from dragoman_models.installed import InstalledModel, installed_models

_SENTENCE = "Maria: 25."  # of any language
_ADD_LLM = 'Use the desktop build, or add the extra llm: ./run extras llm, or pip install ".[llm]"'
_REINSTALL = "Install Dragoman again. To see the runtime's own messages, set DRAGOMAN_DEBUG=1."


def check_gpu(subject: str) -> Iterator[Diagnosis]:
    for card in (cards := hardware.gpus()):
        memory = f"{card.free / 2**30:.1f} of {card.memory / 2**30:.0f} GB free"
        yield Diagnosis(subject, State.OK, f"{card.name}, with {memory}")
    if not cards and shutil.which("nvidia-smi"):
        remedy = "Check CUDA_VISIBLE_DEVICES, and run nvidia-smi: after an update, the driver needs a restart."
        yield Diagnosis(subject, State.NOTE, "NVIDIA's driver is installed, but shows no card", remedy)
    elif metal := hardware.metal_memory():
        yield Diagnosis(subject, State.OK, f"Apple silicon, with {metal / 2**30:.0f} GB for an LLM; NMT uses the CPU")
    elif not cards:
        yield Diagnosis(
            subject, State.OK, "no NVIDIA card or driver" + ", and none is needed" * (sys.platform != "darwin")
        )


def check_nmt(subject: str) -> Iterator[Diagnosis]:
    def translate(model: InstalledModel, notify: Notify) -> bool:
        with nmt_worker([model], notify) as worker:
            list(NmtEngine(worker, model).translate([Request(_SENTENCE, model.sources[0], model.targets[0])]))
            return bool(worker.call("device", model.id) == "cuda")

    yield _tried(subject, "NMT models", ("ctranslate2",), _smallest(Kind.NMT), translate)


def check_llm(subject: str) -> Iterator[Diagnosis]:
    def translate(model: InstalledModel, notify: Notify) -> bool:
        with LlmEngine(model, notify) as engine:
            list(engine.translate([Request(_SENTENCE, "en", "de")]))
            return engine.device() == "gpu"

    if hardware.can_run_llms():
        yield _tried(subject, "LLMs", ("llama",), _smallest(Kind.LLM), translate)
    else:
        remedy = ADD_LLAMA if hardware.gpus() else _ADD_LLM
        yield Diagnosis(subject, State.NOTE, "not installed, so only NMT drafts", remedy)


def check_onnx(subject: str) -> Iterator[Diagnosis]:
    encoder = _smallest(Kind.ENCODER)
    yield _tried(subject, "formatting and risk", ("onnx", encoder and encoder.folder / WORDS), encoder)


def _smallest(kind: Kind) -> InstalledModel | None:
    whole = [model for model in installed_models(kind) if not model.damage()]
    return min(whole, key=lambda model: model.size, default=None)


def _tried(
    subject: str,
    use: str,
    probe: tuple[str, *tuple[object, ...]],
    model: InstalledModel | None,
    runs_on_gpu: Callable[[InstalledModel, Notify], bool] | None = None,
) -> Diagnosis:
    notices: list[str] = []
    try:
        with Worker("dragoman_engines.probes:Probes") as worker:
            account: Account = worker.call(*probe)
    except DragomanError as error:
        cause = "it crashes" if isinstance(error, WorkerDiedError) else str(error).removeprefix("the model failed: ")
        return Diagnosis(subject, State.FAULT, f"it does not run: {cause}", _REINSTALL)
    try:
        on_gpu = runs_on_gpu(model, notices.append) if model and runs_on_gpu else account.on_gpu
    except DragomanError as error:
        assert model
        return Diagnosis(subject, State.FAULT, f"{account.build} loads, but not {model.id}: {error}", model.remedy)
    trial = f"tried with {model.id.replace(ENCODER, 'the encoder')}" if model else "no model to try yet"
    summary = f"{use} on the {'GPU' if on_gpu else 'CPU'}; {trial}; version {account.build}"
    if on_gpu or not hardware.gpus():
        return Diagnosis(subject, State.OK, summary, " ".join(notices), "gpu" if on_gpu else "cpu")
    if account.lacks:
        remedy = f"It lacks {', '.join(account.lacks)}. {ADD_LLAMA if probe == ('llama',) else TURN_ON_GPU}"
    else:
        remedy = " ".join([*notices, "CUDA 12 needs NVIDIA's driver 525 or later, and free memory on the card."])
    return Diagnosis(subject, State.NOTE, summary, remedy, "cpu")
