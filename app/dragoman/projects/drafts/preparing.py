"""The models that a job needs, so that their download can be offered before it is made."""

from pathlib import Path

from dragoman.pipeline.job import EngineChoice, Job
from dragoman.pipeline.server import allowed_server
from dragoman_engines.trial import trial_translation
from dragoman_messages.errors import Cancelled
from dragoman_messages.progress import Notify, Progress
from dragoman_models.catalogue import ENCODER, CatalogueEntry, ModelKind
from dragoman_models.choice import choose_llm, downloads, kind_of, route
from dragoman_models.identifying import entry_for
from dragoman_models.installed import find_installed
from dragoman_models.installing import companions
from dragoman_models.languages import same_language


def missing_models(job: Job) -> list[CatalogueEntry]:
    """Return the models that a job lacks. Even the memory alone needs the encoder, to place a match's tags."""
    if job.engine.is_trial:
        return []
    named = job.models if job.uses_models else ()
    missing = [entry_for(name) for name in named if not (Path(name).exists() or find_installed(name))]
    if _leaves_nmt_open(job):
        missing += downloads(*job.languages)
    return list(dict.fromkeys(missing + companions()))


def install_offered(
    job: Job, offered: list[CatalogueEntry], progress: Progress, notify: Notify
) -> list[CatalogueEntry]:
    """Download only what was offered, and return what has to be offered next, as when one of those cannot be had."""
    unoffered: list[CatalogueEntry] = []

    def consent(entries: list[CatalogueEntry]) -> bool:
        unoffered.extend(entry for entry in entries if entry not in offered)
        return not unoffered

    if _leaves_nmt_open(job) and any(entry.id != ENCODER for entry in offered):
        try:
            route(*job.languages, (), trial_translation, progress, notify, consent)
        except Cancelled:
            if not unoffered:
                raise
    return unoffered or [entry for entry in missing_models(job) if entry not in offered]


def _leaves_nmt_open(job: Job) -> bool:
    """Tell whether the job may need an NMT model and names none."""
    if same_language(*job.languages):
        return False
    if job.engine is EngineChoice.NMT:
        return job.uses_models and ModelKind.NMT not in map(kind_of, job.models)
    if job.engine is EngineChoice.LLM or job.models or not job.uses_models:
        return False
    # With an LLM at hand, the pipeline does without an NMT model that is not installed.
    llm = allowed_server(job.policy) or choose_llm(*job.languages, (), trial_translation)
    return llm is None
