"""Learning from a memory, from its pairs to a model that jobs use."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from dragoman.learning.judging import HeldBackResult, examples_of, tried
from dragoman.learning.keeping import TrainingFolder, training_folder
from dragoman.learning.pairs import MemoryPair, PairReader
from dragoman.learning.presenting import Lesson, Presenter
from dragoman.learning.record import ADAPTERS
from dragoman.learning.report import LearningOutcome, LearningReport
from dragoman.learning.selection import most_useful_first
from dragoman.learning.training import Training
from dragoman.memory.learnt import LEAST_PAIRS, LearntModel
from dragoman.memory.search import Memories
from dragoman.pipeline.drafts.attempts import Translator
from dragoman_engines.nmt.engine import NmtEngine
from dragoman_engines.nmt.items import TokenisedRequest
from dragoman_engines.training.starting import training_worker
from dragoman_engines.worker import Worker
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress
from dragoman_models import hardware, training_libraries
from dragoman_models.tokenising import Tokeniser

_JUDGING_SHARE = 0.03  # of the time, for each of the two models that are compared
_SECONDS_TO_FINISH = 7  # and as many again for each 100 MB of the model
_MOST_DISAGREEMENT = 0.5  # with CTranslate2, in a token's mean log-probability; rounding to int8 explains about 0.1
_BYTES_A_WEIGHT, _BYTES_BESIDES = 6, 2e9  # of memory


@dataclass
class Learning:
    """One learning from one memory. It goes on from a checkpoint, or from the model in use, if there is one."""

    wanted: LearntModel
    memories: Memories
    translator: Translator
    engine: NmtEngine  # of the model as it came
    progress: Progress
    notify: Notify

    def run(self, job: Sequence[str], seconds: float) -> LearningReport:
        """Learn for so long, downloads apart, and most from the pairs that are nearest to these sources."""
        began = time.monotonic()
        self._check_size()
        with training_folder(self.wanted, self.memories) as folder:
            reader = PairReader(self.memories, folder.learnt.client, self.progress)
            pairs = reader.read({word for source in job for word in source.casefold().split()})
            if len(pairs) < LEAST_PAIRS:
                raise DragomanError("learning.too-few", count=len(pairs), least=LEAST_PAIRS, why=reader.reasons())
            training, lessons = self._prepared(folder, pairs, job)
            report = LearningReport(LearningOutcome.NOTHING_NEW, self.wanted.base, folder.learnt.client)
            if not (folder.is_resumed or training.has_work()):
                folder.finish()
                return report
            if folder.start:
                self.notify(Message("learning.resuming" if folder.is_resumed else "learning.topping-up"))
            folder.claim(pairs)
            before, after = self._train(folder, training, lessons, seconds - (time.monotonic() - began))
            folder.finish()
        reader.left_out["learning.left-out-faulty"] += len(training.presenter.faulty)
        return replace(
            report,
            outcome=LearningOutcome.KEPT if after.chrf > before.chrf else LearningOutcome.NO_BETTER,
            pairs=sum(pair.key in folder.record.readings for pair in training.pairs),
            usable=len(pairs),
            left_out=reader.reasons(),
            held=len(before.drafts),
            before=before.chrf,
            after=after.chrf,
            examples=examples_of(lessons, before, after),
        )

    def _prepared(
        self, folder: TrainingFolder, pairs: Sequence[MemoryPair], job: Sequence[str]
    ) -> tuple[Training, list[Lesson]]:
        """Return the training to be done, and the lessons that are held back from it."""
        known_up_to = folder.record.newest_entry
        held, others = folder.record.hold_back(pairs)
        # What was confirmed since the last learning is what the translator wants to see next.
        ordered = sorted(most_useful_first(others, job), key=lambda pair: pair.entry_id <= known_up_to)
        self.memories.prepare(self.progress)
        presenter = Presenter(self.translator, self.memories, {pair.source_key: pair for pair in others})
        if not (lessons := [lesson for pair in held for lesson in presenter.lessons(pair, with_match=True)]):
            raise DragomanError("learning.all-faulty")
        return Training(presenter, ordered, folder.record, self.progress, bool(folder.learnt.version)), lessons

    def _train(
        self, folder: TrainingFolder, training: Training, lessons: Sequence[Lesson], seconds: float
    ) -> tuple[HeldBackResult, HeldBackResult]:
        """Train, and put the result in use if it is better. Return how the model in use and the new one did."""
        libraries, model = training_libraries.ensure(self.progress, self.notify), self.engine.model
        began, adapters = time.monotonic(), folder.start and folder.start / ADAPTERS
        with training_worker(libraries, model, adapters, self._source_share(lessons)) as trainer:
            before = tried(self._engine_of(folder.learnt), lessons, self.progress, _JUDGING_SHARE * seconds)
            # The new model has to be saved and tried within the time too.
            deadline = began + seconds - 1.2 * (time.monotonic() - began) - _SECONDS_TO_FINISH * (1 + model.size / 1e8)
            self._check_agreement(trainer, lessons)
            if time.monotonic() > deadline:
                raise DragomanError("learning.too-little-time", model=model.id)
            training.run(trainer, deadline, lambda: folder.save_checkpoint(trainer))
            self.progress(Message("learning.saving"), 0, 0)
            candidate = folder.save_candidate(trainer, training.strength)
        after = tried(self._engine_of(candidate), lessons[: len(before.drafts)], self.progress)
        if after.chrf > before.chrf:
            folder.publish(candidate, training.pairs)
        return before, after

    def _check_size(self) -> None:
        model, present = self.engine.model, hardware.memory()
        if (needed := _BYTES_A_WEIGHT * model.size + _BYTES_BESIDES) > present:
            raise DragomanError("learning.too-large", model=model.id, needed=needed / 1e9, present=present / 1e9)

    def _source_share(self, lessons: Sequence[Lesson]) -> float:
        """Return how many tokens these sources have for each of their targets'."""
        tokeniser = Tokeniser(self.engine.model)
        items = [TokenisedRequest.of(lesson.request, tokeniser) for lesson in lessons]
        return min(max(sum(len(item.source) for item in items) / sum(len(item.prefix) + 1 for item in items), 0.6), 2)

    def _check_agreement(self, trainer: Worker, lessons: Sequence[Lesson]) -> None:
        """Refuse a model that the trainer computes otherwise than CTranslate2 does."""
        self.progress(Message("learning.starting"), 0, 0)
        short = min((lesson.request for lesson in lessons), key=lambda request: abs(len(request.source) - 60))
        request = replace(short, examples=(), terms=(), prefix="")
        # The model's own draft is scored, as the scores of unlikely words are not exact on either side.
        ((_, (draft, *_)),) = self.engine.translate([request])
        (expected,) = self.engine.read([replace(request, expected=draft.text)])
        found = trainer.call("log_probabilities", replace(request, prefix=draft.text))
        found = found[-len(expected.log_probabilities) :]  # without the token that asks for the language
        # A token that the model cannot write is given no score there.
        gaps = [abs(own - other) for own, other in zip(found, expected.log_probabilities, strict=False) if other]
        if gaps and fmean(gaps) > _MOST_DISAGREEMENT:
            raise DragomanError("learning.model-unsupported", model=self.engine.model.id)

    def _engine_of(self, learnt: LearntModel) -> NmtEngine:
        return replace(self.engine, model=learnt.as_installed(self.engine.model)) if learnt.version else self.engine
