"""chrF, BLEU and TER by sacreBLEU, as counts for each segment, whose sums give the score of any sample."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from typing import Any

from sacrebleu import BLEU, CHRF, TER

from dragoman.evaluation.edits import count_edits
from dragoman.evaluation.results import Metric
from dragoman_engines.worker import Worker
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.hardware import cores
from dragoman_models.languages import base_language, is_unspaced

Texts = tuple[Sequence[str], Sequence[str]]  # a segment's references, and each system's output
Counts = dict[Metric, list[list[float]]]  # of a segment, for each system

_BATCH = 16
_CHARACTERS_A_PROCESS = 80_000  # fewer are counted before one has started


class _Ter(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[float]:
        references = ref_kwargs["ref_words"]
        edits = min(count_edits(hypothesis.split(), reference) for reference in references)
        return [edits, sum(map(len, references)) / len(references)]


class Overlap:
    """Also a runner for a worker process."""

    def __init__(self, language: str, wanted: Sequence[Metric], notify: Notify = no_notice) -> None:
        self._arguments = language, wanted
        # As at WMT. None of these tokenisers needs a dictionary or a download.
        self._is_unspaced = bool(language) and is_unspaced(language)
        tokeniser = "zh" if base_language(language) == "zh" else "char" if self._is_unspaced else "13a"
        self._bleu = BLEU(tokenize=tokeniser, force=True)
        known = {Metric.CHRF: CHRF(), Metric.BLEU: self._bleu, Metric.TER: _Ter()}
        self.metrics = {name: metric for name, metric in known.items() if name in wanted}

    def count_all(self, segments: Sequence[Texts]) -> Iterator[Counts]:
        """In order, on as many cores as pay."""
        batches = [segments[start : start + _BATCH] for start in range(0, len(segments), _BATCH)]
        characters = sum(len(output) for _, outputs in segments for output in outputs)
        helpers = min(cores() - 1, characters // _CHARACTERS_A_PROCESS) if self.metrics else 0
        free: SimpleQueue[Callable[[Sequence[Texts]], list[Counts]]] = SimpleQueue()

        def by_a_free_one(batch: Sequence[Texts]) -> list[Counts]:
            count = free.get()
            try:
                return count(batch)
            finally:
                free.put(count)

        with ExitStack() as stack:
            pool = ThreadPoolExecutor(1 + helpers)
            stack.callback(pool.shutdown, cancel_futures=True)
            free.put(self.count)
            for _ in range(helpers):
                free.put(partial(stack.enter_context(Worker(f"{__name__}:Overlap", *self._arguments)).call, "count"))
            for batch in pool.map(by_a_free_one, batches):
                yield from batch

    def count(self, segments: Sequence[Texts]) -> list[Counts]:
        return [{name: self._counts(name, *texts) for name in self.metrics} for texts in segments]

    def score(self, name: Metric, sums: list[float]) -> float:
        return float(self.metrics[name]._compute_score_from_stats(sums).score)

    def signatures(self, references: int) -> dict[Metric, str]:
        for metric in self.metrics.values():
            metric.num_refs = references
        return {name: str(metric.get_signature()) for name, metric in self.metrics.items()}

    def _counts(self, name: Metric, references: Sequence[str], outputs: Sequence[str]) -> list[list[float]]:
        metric = self.metrics[name]

        def prepared(text: str) -> str:
            # TER splits at spaces, and would take a Chinese sentence for one word.
            words = self._bleu.tokenizer(text) if name is Metric.TER and self._is_unspaced else text
            return metric._preprocess_segment(words)

        known = metric._extract_reference_info(list(map(prepared, references)))
        counts = {output: metric._compute_segment_statistics(prepared(output), known) for output in set(outputs)}
        return [counts[output] for output in outputs]
