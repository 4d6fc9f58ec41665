"""Feeding the trainer until the time is up, or until nothing is left that is worth reading."""

import random
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence

from dragoman.learning.pairs import MemoryPair
from dragoman.learning.presenting import Presenter
from dragoman.learning.record import TrainingRecord
from dragoman.learning.selection import MOST_READINGS, planned
from dragoman_engines.contract import Request
from dragoman_engines.worker import Worker
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress

_WAITING = 48  # sentences, among which the trainer finds those that fill its batch
_SHARE_WITH_MATCH = 0.5  # the model must also do without one
_SECONDS_BETWEEN_CHECKPOINTS = 20
_FIRST_GUESS = 3000  # characters a second
_TOP_UP_PACE = 0.4  # of the full learning rate, which would first undo much of what was learnt
# A model that reads the same pairs again and again learns them by heart, and grows too sure of itself. So the more
# often it does, the more dropout it is trained with, and the less of what it has learnt is merged in.
_MOST_DROPOUT = 0.25
_LEAST_STRENGTH = 0.7
_READINGS_FOR_MOST = 5


class Training:
    """One run of training on these pairs, the most useful first. It keeps the record's readings up to date."""

    def __init__(
        self,
        presenter: Presenter,
        pairs: Sequence[MemoryPair],
        record: TrainingRecord,
        progress: Progress,
        tops_up: bool,
    ) -> None:
        self.presenter, self.pairs = presenter, pairs
        self._record, self._progress, self._tops_up = record, progress, tops_up
        self._readings = {pair.entry_id: record.readings.get(pair.key, 0) for pair in pairs}
        self._chance = random.Random(len(record.readings))
        self._plan: deque[MemoryPair] = deque()
        self._done = self._left = 0  # characters
        self._repetition = 0.0  # from 0 if each pair is read once, to 1

    @property
    def strength(self) -> float:
        """The share of the adapters that is to be merged into the model."""
        return 1 - (1 - _LEAST_STRENGTH) * self._repetition

    def has_work(self) -> bool:
        due = (pair for pair in self.pairs if self._readings[pair.entry_id] < MOST_READINGS)
        return any(self.presenter.lessons(pair, with_match=False) for pair in due)

    def run(self, trainer: Worker, deadline: float, checkpoint: Callable[[], None]) -> None:
        """Train with a learning rate that falls to nothing at the end, wherever that turns out to be."""
        if self._tops_up:
            self._revise_some()
        started = saved = time.monotonic()
        self._replan(_FIRST_GUESS * max(deadline - started, _SECONDS_BETWEEN_CHECKPOINTS))
        waiting, share, full_pace = 0, 0.0, _TOP_UP_PACE if self._tops_up else 1
        while (self._plan or waiting) and (now := time.monotonic()) < deadline:
            share = max(share, (now - started) / (deadline - started), self._done / (self._done + self._left))
            self._progress(Message("learning.training"), round(1000 * share), 1000)
            pace, dropout = full_pace * max(1 - share, 0.02), _MOST_DROPOUT * self._repetition
            waiting = trainer.call("train", self._next(_WAITING - waiting), pace, dropout)
            if now - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                checkpoint()
                saved = now
                self._replan(self._done / (now - started) * (deadline - now))
        checkpoint()

    def _revise_some(self) -> None:
        """Make as many readings of known pairs due as there are of others, so that the new do not crowd them out."""
        known = [entry_id for entry_id, times in self._readings.items() if times >= MOST_READINGS]
        others = self._readings.keys() - known - self.presenter.faulty
        due = sum(MOST_READINGS - self._readings[entry_id] for entry_id in others)
        self._readings |= dict.fromkeys(self._chance.sample(known, min(due, len(known))), MOST_READINGS - 1)

    def _replan(self, characters: float) -> None:
        sound = [pair for pair in self.pairs if pair.entry_id not in self.presenter.faulty]
        self._plan = deque(planned(sound, self._readings, characters, self._chance))
        self._left = sum(pair.size for pair in self._plan)
        readings = Counter(self._readings) + Counter(pair.entry_id for pair in self._plan)
        self._repetition = min((readings.total() / (len(readings) or 1) - 1) / (_READINGS_FOR_MOST - 1), 1)

    def _next(self, count: int) -> list[Request]:
        requests: list[Request] = []
        while self._plan and len(requests) < count:
            pair = self._plan.popleft()
            self._done, self._left = self._done + pair.size, self._left - pair.size
            if lessons := self.presenter.lessons(pair, with_match=self._chance.random() < _SHARE_WITH_MATCH):
                self._readings[pair.entry_id] += 1
                self._record.readings[pair.key] = self._readings[pair.entry_id]
                requests += [lesson.request for lesson in lessons]
        return requests
