"""Trying the three runtimes, each in a worker as at work, and on an installed model where there is one."""

import shutil
import sys
from collections.abc import Callable, Iterator

from dragoman.installation.diagnosis import Diagnosis, Health
from dragoman_engines.contract import Request
from dragoman_engines.llm.engine import LlmEngine
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.runtime_checks import RuntimeChecks, RuntimeReport
from dragoman_engines.worker import Worker, WorkerDiedError
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models import hardware
from dragoman_models.catalogue import ENCODER, ModelKind
from dragoman_models.encoder import WORDS
from dragoman_models.installed import InstalledModel, installed_models

_SENTENCE = "Maria: 25."  # of any language


def check_gpu(subject: Message) -> Iterator[Diagnosis]:
    for card in (cards := hardware.gpus()):
        summary = Message("installation.card", name=card.name, free=card.free / 2**30, gigabytes=card.memory / 2**30)
        yield Diagnosis(subject, Health.OK, summary)
    if not cards and shutil.which("nvidia-smi"):
        remedy = Message("installation.check-driver")
        yield Diagnosis(subject, Health.NOTE, Message("installation.driver-without-card"), remedy)
    elif metal := hardware.metal_memory():
        yield Diagnosis(subject, Health.OK, Message("installation.apple-silicon", gigabytes=metal / 2**30))
    elif not cards:
        code = "installation.no-card" if sys.platform == "darwin" else "installation.no-card-needed"
        yield Diagnosis(subject, Health.OK, Message(code))


def check_nmt(subject: Message) -> Iterator[Diagnosis]:
    def translate(model: InstalledModel, notify: Notify) -> bool:
        with nmt_worker([model], notify) as worker:
            list(NmtEngine(worker, model).translate([Request(_SENTENCE, model.sources[0], model.targets[0])]))
            return bool(worker.call("device", model.id) == "cuda")

    yield _try_runtime(subject, Message("installation.for-nmt"), ("ctranslate2",), _smallest(ModelKind.NMT), translate)


def check_llm(subject: Message) -> Iterator[Diagnosis]:
    def translate(model: InstalledModel, notify: Notify) -> bool:
        with LlmEngine(model, notify) as engine:
            list(engine.translate([Request(_SENTENCE, "en", "de")]))
            return engine.device() == "gpu"

    if hardware.can_run_llms():
        yield _try_runtime(subject, Message("installation.for-llms"), ("llama",), _smallest(ModelKind.LLM), translate)
    else:
        remedy = Message("models.add-llama" if hardware.gpus() else "installation.add-llm-extra")
        yield Diagnosis(subject, Health.NOTE, Message("installation.no-llama"), remedy)


def check_onnx(subject: Message) -> Iterator[Diagnosis]:
    encoder = _smallest(ModelKind.ENCODER)
    yield _try_runtime(
        subject, Message("installation.for-encoder"), ("onnx", encoder and encoder.folder / WORDS), encoder
    )


def _smallest(kind: ModelKind) -> InstalledModel | None:
    whole = [model for model in installed_models(kind) if not model.damage()]
    return min(whole, key=lambda model: model.size, default=None)


def _try_runtime(
    subject: Message,
    use: Message,
    check: tuple[str, *tuple[object, ...]],
    model: InstalledModel | None,
    runs_on_gpu: Callable[[InstalledModel, Notify], bool] | None = None,
) -> Diagnosis:
    notices: list[Message] = []
    try:
        with Worker(RuntimeChecks) as worker:
            report: RuntimeReport = worker.call(*check)
    except DragomanError as error:
        if isinstance(error, WorkerDiedError):
            summary = Message("installation.runtime-crashes")
        else:
            cause = error.message.values["cause"] if error.code == "engines.failed" else error
            summary = Message("installation.runtime-fails", cause=cause)
        return Diagnosis(subject, Health.FAULT, summary, Message("installation.reinstall-runtime"))
    try:
        on_gpu = runs_on_gpu(model, notices.append) if model and runs_on_gpu else report.on_gpu
    except DragomanError as error:
        assert model
        summary = Message("installation.model-does-not-load", build=report.build, model=model.id, cause=error)
        return Diagnosis(subject, Health.FAULT, summary, model.remedy)
    if model:
        trial = Message("installation.tried-encoder" if model.id == ENCODER else "installation.tried", model=model.id)
    else:
        trial = Message("installation.untried")
    device = "gpu" if on_gpu else "cpu"
    summary = Message("installation.runtime", use=use, device=device.upper(), trial=trial, build=report.build)
    if on_gpu or not hardware.gpus():
        return Diagnosis(subject, Health.OK, summary, Message("installation.notices", notices=notices), device)
    if not report.lacks:
        remedy = Message("installation.notices", notices=[*notices, Message("installation.cuda-needs")])
    elif check == ("llama",):
        remedy = Message("installation.lacks-llama-build", parts=report.lacks, advice=Message("models.add-llama"))
    else:
        remedy = Message("installation.lacks-gpu-libraries", parts=report.lacks)
    return Diagnosis(subject, Health.NOTE, summary, remedy, device)
