"""The trial translation of an install, on whichever engine runs the model."""

from dragoman_engines.contract import Request
from dragoman_engines.llm.engine import LlmEngine
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.nmt.probing import ensure_probed
from dragoman_models.catalogue import ModelKind
from dragoman_models.installed import InstalledModel


def trial_translation(model: InstalledModel, sentence: str, source_language: str, target_language: str) -> str:
    """Translate one sentence with a model that is being installed. An NMT model is probed too, while it is loaded."""
    requests = [Request(sentence, source_language, target_language)]
    if model.kind is ModelKind.LLM:
        with LlmEngine(model) as llm:
            return dict(llm.translate(requests))[0][0].text
    with nmt_worker([model]) as worker:
        engine = NmtEngine(worker, model)
        best = dict(engine.translate(requests))[0][0]
        if best.finished:
            ensure_probed(engine, source_language, target_language)
    return best.text
