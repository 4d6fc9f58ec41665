"""Trying the three runtimes and Qt, each in a worker as at work, and on an installed model where there is one."""

import shutil
import sys
from collections.abc import Iterator

from dragoman.installation.diagnosis import Diagnosis, Health
from dragoman.installation.display import has_display, library_advice, starting_advice
from dragoman_engines.contract import Request
from dragoman_engines.runtime_checks import RuntimeChecks, RuntimeReport
from dragoman_engines.trial import running
from dragoman_engines.worker import Worker, WorkerDiedError
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models import hardware
from dragoman_models.catalogue import ModelKind
from dragoman_models.encoder import WORDS
from dragoman_models.installed import InstalledModel, installed_models
from dragoman_models.trial import trial_languages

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
    yield _try_runtime(subject, Message("installation.for-nmt"), _smallest(ModelKind.NMT), "ctranslate2")


def check_llm(subject: Message) -> Iterator[Diagnosis]:
    if hardware.can_run_llms():
        yield _try_runtime(subject, Message("installation.for-llms"), _smallest(ModelKind.LLM), "llama")
    else:
        remedy = Message("models.add-llama" if hardware.gpus() else "installation.add-llm-extra")
        yield Diagnosis(subject, Health.NOTE, Message("installation.no-llama"), remedy)


def check_onnx(subject: Message) -> Iterator[Diagnosis]:
    encoder = _smallest(ModelKind.ENCODER)
    graph = encoder.folder / WORDS if encoder else None
    yield _try_runtime(subject, Message("installation.for-encoder"), encoder, "onnx", graph)


def check_window(subject: Message) -> Iterator[Diagnosis]:
    if not has_display():
        yield Diagnosis(subject, Health.NOTE, Message("installation.no-display"), library_advice())
        return
    try:
        # Qt ends the process in which it cannot start.
        with Worker("dragoman.gui.probe:Probe") as worker:
            version, system, fonts = worker.call("describe")
    except DragomanError:
        yield Diagnosis(subject, Health.FAULT, Message("installation.qt-fails"), starting_advice())
        return
    if fonts:
        yield Diagnosis(subject, Health.OK, Message("installation.qt", version=version, system=system))
    else:
        yield Diagnosis(subject, Health.FAULT, Message("installation.no-font"), Message("installation.install-fonts"))


def _smallest(kind: ModelKind) -> InstalledModel | None:
    whole = [model for model in installed_models(kind) if not model.damage()]
    return min(whole, key=lambda model: model.size, default=None)


def _try_runtime(subject: Message, use: Message, model: InstalledModel | None, check: str, *given: object) -> Diagnosis:
    """Call a method of `RuntimeChecks`, and then translate with the model if it is one that translates."""
    try:
        with Worker(RuntimeChecks) as worker:
            report: RuntimeReport = worker.call(check, *given)
    except DragomanError as error:
        if isinstance(error, WorkerDiedError):
            summary = Message("installation.runtime-crashes")
        else:
            cause = error.message.values["cause"] if error.code == "engines.failed" else error
            summary = Message("installation.runtime-fails", cause=cause)
        return Diagnosis(subject, Health.FAULT, summary, Message("installation.reinstall-runtime"))
    notices: list[Message] = []
    device = "gpu" if report.on_gpu else "cpu"
    if not model:
        trial = Message("installation.untried")
    elif model.kind is ModelKind.ENCODER:
        trial = Message("installation.tried-encoder", model=model.id)
    else:
        trial = Message("installation.tried", model=model.id)
        try:
            with running(model, notices.append) as engine:
                list(engine.translate([Request(_SENTENCE, *trial_languages(model))]))
                device = engine.device()
        except DragomanError as error:
            summary = Message("installation.model-does-not-load", build=report.build, model=model.id, cause=error)
            return Diagnosis(subject, Health.FAULT, summary, model.remedy)
    summary = Message("installation.runtime", use=use, device=device.upper(), trial=trial, build=report.build)
    if device == "gpu" or not hardware.gpus():
        return Diagnosis(subject, Health.OK, summary, Message("installation.notices", notices=notices), device)
    if not report.lacks:
        remedy = Message("installation.notices", notices=[*notices, Message("installation.cuda-needs")])
    elif check == "llama":
        remedy = Message("installation.lacks-llama-build", parts=report.lacks, advice=Message("models.add-llama"))
    else:
        remedy = Message("installation.lacks-gpu-libraries", parts=report.lacks)
    return Diagnosis(subject, Health.NOTE, summary, remedy, device)
