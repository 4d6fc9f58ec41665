"""Which LLM a job has: one that it names, the server where that is allowed, or the best that is installed."""

from typing import TYPE_CHECKING

from dragoman.pipeline.job import Job
from dragoman.pipeline.server import allowed_server, stored_server, with_key
from dragoman_engines.trial import trial_translation
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress
from dragoman_models.catalogue import ModelKind
from dragoman_models.choice import choose_llm, kind_of, suggested_llm
from dragoman_models.installed import InstalledModel

if TYPE_CHECKING:
    from dragoman_engines.llm.engine import LlmEngine
    from dragoman_engines.llm.server import Server, ServerEngine


def choose(job: Job, progress: Progress, notify: Notify) -> "InstalledModel | Server | None":
    """Return the job's LLM, or None if it has none. A model that the job names is installed if need be."""
    if server := server_for(job):
        return server
    return choose_llm(job.source_language, job.target_language, job.models, trial_translation, progress, notify)


def server_for(job: Job) -> "Server | None":
    """Return the server that is the job's LLM, if any."""
    return None if ModelKind.LLM in map(kind_of, job.models) else allowed_server(job.policy)


def start(llm: "InstalledModel | Server | None", job: Job, notify: Notify) -> "LlmEngine | ServerEngine":
    """Start the chosen LLM, or fail with the reason that there is none."""
    if llm is None:
        raise DragomanError(_why_none(job))
    if isinstance(llm, InstalledModel):
        from dragoman_engines.llm.engine import LlmEngine

        return LlmEngine(llm, notify)
    from dragoman_engines.llm.server import ServerEngine

    return ServerEngine(with_key(llm), notify)


def name_of(llm: "InstalledModel | Server | None") -> str:
    return llm.id if isinstance(llm, InstalledModel) else str(llm)


def _why_none(job: Job) -> Message:
    if server := stored_server():
        return Message("pipeline.no-llm-allowed", server=str(server))
    entry = suggested_llm(job.source_language, job.target_language)
    return Message("pipeline.no-llm", model=str(entry), id=entry.id)
