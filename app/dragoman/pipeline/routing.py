"""Which engine drafts a job, and whether the other is asked about what turns out faulty or risky."""

from typing import NamedTuple

from dragoman.formats.units import Origin
from dragoman.library import preferences
from dragoman.pipeline.job import EngineChoice, Preset
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman_messages.message import Message
from dragoman_models import hardware
from dragoman_models.catalogue import ModelKind
from dragoman_models.choice import installed_route, kind_of
from dragoman_models.installed import InstalledModel

# Characters a second. At the first, an LLM does 10,000 words in five minutes; at the second, 1,000 in ten.
_QUICK = 200
_BEARABLE = 10


class Route(NamedTuple):
    """The engine that drafts, the one that gets its faulty drafts, and the reason for that order."""

    first: Origin
    second: Origin | None
    reason: Message | None
    second_for_risk: bool = True  # else only for errors


def route_of(models: LoadedModels) -> Route:
    """Choose the job's engines by what was asked for, what is installed, and how quick the LLM is here."""
    job = models.job
    named = set(map(kind_of, job.models))
    by_nmt = Route(Origin.NMT, None, None)
    if job.engine is EngineChoice.NMT or (job.engine is EngineChoice.AUTO and named == {ModelKind.NMT}):
        return by_nmt
    if job.engine is EngineChoice.AUTO and models.chosen_llm is None:
        return by_nmt
    # Falling back on NMT is no reason to download a model that nobody asked for.
    installed = installed_route(*job.languages)
    has_nmt = ModelKind.NMT in named or bool(installed)
    fallback = Origin.NMT if has_nmt and not models.alone else None
    if job.engine is EngineChoice.LLM or named == {ModelKind.LLM}:
        return Route(Origin.LLM, fallback, Message("pipeline.reason-as-asked"), second_for_risk=False)
    if not has_nmt:
        return Route(Origin.LLM, None, Message("pipeline.reason-no-nmt"))
    if job.preset is Preset.FAST:
        return by_nmt
    if job.preset is Preset.BEST:
        return Route(Origin.LLM, fallback, Message("pipeline.reason-best-preset"))
    llm, speeds = models.chosen_llm, preferences.MODEL_SPEEDS.get()
    speed = speeds.get(models.llm_name)
    likely_quick = not isinstance(llm, InstalledModel) or 1.2 * llm.size < hardware.graphics_memory(free=True)
    # Beside a large NMT model, an LLM on the CPU may cost little more.
    nmt_speed = speeds.get(installed[-1].id) if installed and ModelKind.NMT not in named else None
    keeps_up = speed is not None and nmt_speed is not None and speed >= nmt_speed / 2
    if keeps_up or (likely_quick and (speed is None or speed >= _QUICK)):
        return Route(Origin.LLM, fallback, Message("pipeline.reason-llm-quick"))
    return Route(Origin.NMT, Origin.LLM, None, second_for_risk=speed is None or speed >= _BEARABLE)
