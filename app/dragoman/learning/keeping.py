"""A learnt model's folder while it is trained: what to go on from, checkpoints, and putting a new version in use."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout

from dragoman.learning.pairs import MemoryPair
from dragoman.learning.record import ADAPTERS, TrainingRecord
from dragoman.memory.learnt import LearntModel, read_learnt
from dragoman.memory.likeness import Likeness
from dragoman.memory.search import Memories
from dragoman_engines.worker import Worker
from dragoman_messages.errors import DragomanError


class TrainingFolder:
    """Holds one learnt model's files. `learnt` describes the version in use, if there is one."""

    def __init__(self, wanted: LearntModel, memories: Memories) -> None:
        """Take up what the folder has. What may not be built on is erased."""
        self._wanted, self._memories = wanted, memories
        self._epochs = self._epochs_now()
        self.learnt, self.record = replace(wanted, version="", checksums=(), projects=(), entries=0), TrainingRecord()
        self.start: Path | None = None  # the folder of the adapters to go on from
        stored = read_learnt(wanted.folder)
        client = wanted.client or (stored.client if stored else "")
        if stored and stored.is_allowed(memories.library, client) and not stored.is_damaged():
            for folder in (stored.checkpoint, stored.weights):
                if record := TrainingRecord.read(folder):
                    self.learnt, self.record, self.start = replace(stored, client=client), record, folder
                    return
        wanted.erase()

    @property
    def is_resumed(self) -> bool:
        return self.start == self.learnt.checkpoint

    def claim(self, pairs: Sequence[MemoryPair]) -> None:
        """Record whose text the folder will hold before it holds any, so that a purge finds it."""
        projects = {*self.learnt.projects, *(pair.project_uid for pair in pairs if pair.project_uid)}
        self.learnt = replace(self.learnt, projects=tuple(sorted(projects)))
        self.learnt.folder.mkdir(exist_ok=True)
        self.learnt.save()

    def save_checkpoint(self, trainer: Worker) -> None:
        self._check_not_withdrawn()
        self.learnt.checkpoint.mkdir(exist_ok=True)
        trainer.call("save_adapters", self.learnt.checkpoint / ADAPTERS)
        self.record.save(self.learnt.checkpoint)

    def save_candidate(self, trainer: Worker, strength: float) -> LearntModel:
        """Write the trained model beside the one in use."""
        candidate = replace(self.learnt, version=os.urandom(4).hex())
        (folder := candidate.weights).mkdir()
        trainer.call("save_model", folder, strength)
        return candidate

    def publish(self, candidate: LearntModel, pairs: Sequence[MemoryPair]) -> None:
        self._check_not_withdrawn()
        folder = candidate.weights
        Likeness.of([pair.source.spaced() for pair in pairs], candidate.source_language).save(folder)
        shutil.copyfile(candidate.checkpoint / ADAPTERS, folder / ADAPTERS)
        self.record.save(folder)
        self.learnt = replace(candidate.with_checksums(), date=date.today().isoformat())

    def finish(self) -> None:
        """Note that the memory has been learnt as far as it goes, and delete all but the version in use."""
        if not self.learnt.version:
            self.learnt.erase()
            return
        replace(self.learnt, entries=self._wanted.entries).save()
        for folder in self.learnt.folder.glob("*/"):
            if folder.name != self.learnt.version:
                shutil.rmtree(folder, ignore_errors=True)

    def _check_not_withdrawn(self) -> None:
        """Give up if, since the pairs were read, some were purged or closed to models, or the user said to forget."""
        is_allowed = self.learnt.is_allowed(self._memories.library, None)
        if not (is_allowed and self._epochs <= self._epochs_now() and read_learnt(self.learnt.folder)):
            self.learnt.erase()
            raise DragomanError("learning.erased")

    def _epochs_now(self) -> set[tuple[int, int]]:
        return {(searched.pair_id, head.epoch) for searched, head in self._memories.searched_pairs()}


@contextmanager
def training_folder(wanted: LearntModel, memories: Memories) -> Iterator[TrainingFolder]:
    """Open a learnt model's folder. One learning runs at a time, as each takes the whole processor."""
    wanted.folder.parent.mkdir(exist_ok=True)
    lock = FileLock(wanted.folder.parent / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise DragomanError("learning.busy") from error
    try:
        yield TrainingFolder(wanted, memories)
    finally:
        lock.release()
