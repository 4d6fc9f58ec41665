"""Starting one model on whichever engine runs it, to try it."""

from collections.abc import Iterator
from contextlib import contextmanager

from dragoman_engines.contract import Request
from dragoman_engines.llm.engine import LlmEngine
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.nmt.probing import ensure_probed
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.catalogue import ModelKind
from dragoman_models.installed import InstalledModel


@contextmanager
def running(model: InstalledModel, notify: Notify = no_notice) -> Iterator[NmtEngine | LlmEngine]:
    """Run an NMT model or an LLM in a worker of its own."""
    if model.kind is ModelKind.LLM:
        with LlmEngine(model, notify) as engine:
            yield engine
    else:
        with nmt_worker([model], notify) as worker:
            yield NmtEngine(worker, model)


def trial_translation(model: InstalledModel, sentence: str, source_language: str, target_language: str) -> str:
    """Translate one sentence with a model that is being installed. An NMT model is probed too, while it is loaded."""
    with running(model) as engine:
        best = dict(engine.translate([Request(sentence, source_language, target_language)]))[0][0]
        if isinstance(engine, NmtEngine) and best.finished:
            ensure_probed(engine, source_language, target_language)
    return best.text
