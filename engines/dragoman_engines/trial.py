"""The trial translation of an install, on whichever engine runs the model."""

from dragoman_engines.contract import Request
from dragoman_engines.llm.engine import LlmEngine
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.nmt.probed import probed
from dragoman_models.catalogue import Kind
from dragoman_models.installed import InstalledModel


def trial_translation(model: InstalledModel, sentence: str, source_language: str, target_language: str) -> str:
    """An NMT model is probed too, while it is loaded."""
    with LlmEngine(model) if model.kind is Kind.LLM else nmt_worker([model]) as started:
        engine = started if isinstance(started, LlmEngine) else NmtEngine(started, model)
        ((_, candidates),) = engine.translate([Request(sentence, source_language, target_language)])
        if isinstance(engine, NmtEngine) and candidates[0].finished:
            probed(engine, source_language, target_language)
    return candidates[0].text
