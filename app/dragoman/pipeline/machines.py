"""The models of one job. Each is chosen, installed and started when it is first needed."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import TYPE_CHECKING

from dragoman.pipeline.attempts import Translator
from dragoman.pipeline.drafting import Drafter
from dragoman.pipeline.job import Job, Preset
from dragoman.pipeline.rounds import Service
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_models.progress import Notify, Progress

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner

_BEAMS = {Preset.FAST: 2, Preset.BALANCED: 4, Preset.BEST: 5}


class Machines:
    def __init__(
        self, job: Job, clause_numbers: Collection[str], priority: Priority, progress: Progress, notify: Notify
    ) -> None:
        self._job, self._clause_numbers, self._priority = job, clause_numbers, priority
        self._progress, self._notify = progress, notify
        self._running = ExitStack()
        self.place = Service(self._place)

    @cached_property
    def nmt(self) -> list[Drafter]:
        """One, or two through English."""
        from dragoman_engines.nmt import NmtEngine, nmt_worker, trial_translation
        from dragoman_models.choice import route
        from dragoman_models.tokenising import Tokeniser

        job = self._job
        languages = job.source_language, job.target_language
        legs = route(*languages, job.models, trial_translation, self._progress, self._notify)
        worker = self._running.enter_context(nmt_worker([leg.model for leg in legs], self._notify))
        drafters: list[Drafter] = []
        for cost, leg in enumerate(legs, 1):
            service = Service(partial(NmtEngine(worker, leg.model).translate, priority=self._priority), cost)
            options = _BEAMS[job.preset], Tokeniser(leg.model).missing, self._clause_numbers
            drafters.append(
                Drafter(Translator(service, leg.source_language, leg.target_language, *options), self.place)
            )
        return drafters

    @cached_property
    def aligner(self) -> "Aligner":
        from dragoman.alignment.aligner import Aligner

        return self._running.enter_context(Aligner(self._progress, self._notify))

    def close(self) -> None:
        self._running.close()

    def _place(self, pairs: Sequence[tuple[Text, Text]]) -> Iterator[tuple[int, tuple[Text, Sequence[int]]]]:
        from dragoman.alignment.tags import place_tags

        return enumerate(place_tags(pairs, self.aligner, self._priority))
