"""The trial translation of an install, on whichever engine runs the model."""

from dragoman_engines.contract import Request
from dragoman_engines.llm.engine import LlmEngine
from dragoman_engines.nmt import engine as nmt
from dragoman_models.catalogue import Kind
from dragoman_models.installed import InstalledModel


def trial_translation(model: InstalledModel, sentence: str, source_language: str, target_language: str) -> str:
    if model.kind is not Kind.LLM:
        return nmt.trial_translation(model, sentence, source_language, target_language)
    with LlmEngine(model) as engine:
        ((_, candidates),) = engine.translate([Request(sentence, source_language, target_language)])
    return candidates[0].text
