"""The application's side of the multilingual encoder."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dragoman.alignment.links import Alignment, Floats
from dragoman_engines.contract import Priority
from dragoman_engines.worker import LazyWorker, Worker
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.closing import Closing
from dragoman_models.installed import InstalledModel
from dragoman_models.installing import ensure_encoder


class Aligner(Closing):
    """Installs and starts the encoder when it is first needed. Any thread may call it.

    The encoder remembers its latest texts, so aligning and scoring the same few hundred pairs reads each text once.
    """

    def __init__(
        self, progress: Progress = no_progress, notify: Notify = no_notice, *, similarity: InstalledModel | None = None
    ) -> None:
        """With `similarity`, LaBSE aligns and judges in the encoder's place."""

        def started() -> Worker:
            if similarity:
                return Worker(
                    "dragoman_engines.similarity:SimilarityRunner", similarity.checked().folder, notify=notify
                )
            return Worker("dragoman_engines.encoder:Encoder", ensure_encoder(progress), notify=notify)

        self._notify, self._worker = notify, LazyWorker(started)

    def start(self) -> Worker:
        """Start the encoder. Call it early to have it load beside other work."""
        return self._worker.start()

    def align(self, pairs: Sequence[tuple[str, str]], priority: Priority = Priority.BATCH) -> Iterator[Alignment]:
        """Yield the word alignment of each source and target, in order, as each is ready."""
        for pair, compared in zip(pairs, self.results("compare", pairs, priority), strict=True):
            yield Alignment.of(*pair, *compared)

    def meanings(self, texts: Sequence[str], priority: Priority = Priority.BATCH) -> Floats:
        """Return a unit vector for each text. The product of two is near 1 if they say the same, in any languages."""
        return np.array(list(self.results("meanings", texts, priority)), np.float32)

    def results(self, method: str, items: Sequence[object], priority: Priority) -> Iterator[Any]:
        """Yield what a method of dragoman_engines.encoder.Encoder gives for each item."""
        if items:
            yield from self.start().each(method, items, priority=priority)

    def close(self) -> None:
        self._worker.close()
