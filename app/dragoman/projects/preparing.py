"""The models that a job needs, so that their download can be offered before it is made."""

from dragoman.pipeline.job import Engine, Job, Policy
from dragoman_models.catalogue import ENCODER, Entry
from dragoman_models.choice import downloads, route
from dragoman_models.installed import find_installed
from dragoman_models.installing import entry_for
from dragoman_models.progress import Notify, Progress


def uses_models(job: Job) -> bool:
    return job.engine in (Engine.AUTO, Engine.NMT, Engine.LLM) and job.policy is not Policy.NO_MACHINE


def missing_models(job: Job) -> list[Entry]:
    """The encoder is among them even for the memory alone, as it places the tags of matches."""
    if job.engine in (Engine.COPY, Engine.PSEUDO):
        return []
    missing = downloads(job.source_language, job.target_language) if uses_models(job) and not job.models else []
    return missing + ([] if find_installed(ENCODER) else [entry_for(ENCODER)])


def install_offered(job: Job, offered: list[Entry], progress: Progress, notify: Notify) -> None:
    """Only what was offered is downloaded, even if one turns out to be unusable. The encoder comes at first use."""
    from dragoman_engines.trial import trial_translation

    def consent(entries: list[Entry]) -> bool:
        if others := [str(entry) for entry in entries if entry not in offered]:
            notify(f"The next best is {' and '.join(others)}, which you can install among the models.")
        return not others

    if any(entry.id != ENCODER for entry in offered):
        route(job.source_language, job.target_language, (), trial_translation, progress, notify, consent)
