"""Risks for drafts, which are worth having without them on a machine that cannot get or run the model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.pipeline.job import Job
from dragoman.pipeline.rounds import Service
from dragoman.quality.scoring import Scored, Scorer, scores_if_possible
from dragoman.quality.verdict import Score
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import installed_models

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner


@contextmanager
def risk_service(
    job: Job, aligner: "Aligner", priority: Priority, notify: Notify
) -> Iterator[Service[Scored, Score] | None]:
    """Start the scorer as a service, or give None if it cannot start. A failure is told once, and ends its use."""
    has_failed = False

    def failed(notice: Message) -> None:
        nonlocal has_failed
        has_failed = True
        notify(notice)

    def scores(items: Sequence[Scored]) -> Iterator[tuple[int, Score]]:
        return enumerate(scores_if_possible(None if has_failed else scorer, items, failed, priority))

    with Scorer((job.source_language, job.target_language), aligner, notify) as scorer:
        try:
            if not scorer.is_installed and _works_offline(job):
                failed(Message("pipeline.risk-needs-encoder", id=ENCODER))
            else:
                scorer.start()
        except DragomanError as error:
            failed(Message("pipeline.risk-failed", cause=error))
        yield None if has_failed else Service(scores)


def _works_offline(job: Job) -> bool:
    """Tell whether every model was brought here by hand, so that risks alone are no reason for a download."""
    named_by_path = any(Path(name).exists() for name in job.models)
    return not named_by_path and {bool(model.origin) for model in installed_models()} == {True}
