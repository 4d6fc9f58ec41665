"""chrF, BLEU and TER by sacreBLEU, as counts for each segment, whose sums give the score of any sample."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue

from sacrebleu import BLEU, CHRF, TER

from dragoman.evaluation.results import Metric
from dragoman.evaluation.ter import count_edits
from dragoman_engines.worker import Worker
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.hardware import cores
from dragoman_models.languages import base_language, is_unspaced

Texts = tuple[Sequence[str], Sequence[str]]  # a segment's references, and each system's output
Counts = dict[Metric, list[list[float]]]  # of a segment, for each system

_BATCH = 16
_CHARACTERS_A_PROCESS = 80_000  # fewer are counted before one has started


class StringMetrics:
    """Counts and scores by the metrics that compare strings. It also serves as a worker's runner."""

    def __init__(self, language: str, wanted: Sequence[Metric], notify: Notify = no_notice) -> None:
        self._arguments = language, wanted
        # As at WMT. None of these tokenisers needs a dictionary or a download.
        self._is_unspaced = bool(language) and is_unspaced(language)
        tokeniser = "char" if self._is_unspaced else "13a"
        if base_language(language) == "zh":
            tokeniser = "zh"
        self._chrf, self._bleu, self._ter = CHRF(), BLEU(tokenize=tokeniser, force=True), TER()
        known = {Metric.CHRF: self._chrf, Metric.BLEU: self._bleu, Metric.TER: self._ter}
        self.metrics = {name: metric for name, metric in known.items() if name in wanted}

    def count_all(self, segments: Sequence[Texts]) -> Iterator[Counts]:
        """Yield each segment's counts in order, on as many cores as are worth starting."""
        batches = [segments[start : start + _BATCH] for start in range(0, len(segments), _BATCH)]
        characters = sum(len(output) for _, outputs in segments for output in outputs)
        helpers = min(cores() - 1, characters // _CHARACTERS_A_PROCESS) if self.metrics else 0
        free: SimpleQueue[Callable[[Sequence[Texts]], list[Counts]]] = SimpleQueue()

        def count_on_a_free_core(batch: Sequence[Texts]) -> list[Counts]:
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
                free.put(partial(stack.enter_context(Worker(StringMetrics, *self._arguments)).call, "count"))
            for batch in pool.map(count_on_a_free_core, batches):
                yield from batch

    def count(self, segments: Sequence[Texts]) -> list[Counts]:
        return [{name: self._counts(name, *texts) for name in self.metrics} for texts in segments]

    def score(self, name: Metric, sums: list[float]) -> float:
        """Return the score of a sample, from the sums of its segments' counts."""
        if name is Metric.TER:
            return 100 * sums[0] / sums[1] if sums[1] else 0
        whole = [int(value) for value in sums]
        if name is Metric.CHRF:
            return float(self._chrf._compute_score_from_stats(whole).score)
        return BLEU.compute_bleu(whole[2:6], whole[6:], whole[0], whole[1], smooth_method="exp").score

    def signatures(self, references: int) -> dict[Metric, str]:
        for metric in self.metrics.values():
            metric.num_refs = references
        return {name: str(metric.get_signature()) for name, metric in self.metrics.items()}

    def _counts(self, name: Metric, references: Sequence[str], outputs: Sequence[str]) -> list[list[float]]:
        count = {Metric.CHRF: self._chrf_counts, Metric.BLEU: self._bleu_counts, Metric.TER: self._ter_counts}[name]
        distinct = list(set(outputs))
        counts = dict(zip(distinct, count(references, distinct), strict=True))
        return [counts[output] for output in outputs]

    def _chrf_counts(self, references: Sequence[str], outputs: Sequence[str]) -> Iterator[list[float]]:
        # No public call gives chrF's counts. Without them each of the 1,000 resamples would be scored from its text,
        # at 0.3 ms a segment: ten minutes a system for 2,000 segments.
        known = self._chrf._extract_reference_info(references)
        return ([*self._chrf._compute_segment_statistics(output, known)] for output in outputs)

    def _bleu_counts(self, references: Sequence[str], outputs: Sequence[str]) -> Iterator[list[float]]:
        for output in outputs:
            score = self._bleu.corpus_score([output], [[reference] for reference in references])
            yield [score.sys_len, score.ref_len, *score.counts, *score.totals]

    def _ter_counts(self, references: Sequence[str], outputs: Sequence[str]) -> Iterator[list[float]]:
        def words(text: str) -> list[str]:
            # TER splits at spaces, and would take a Chinese sentence for one word.
            return str(self._ter.tokenizer(self._bleu.tokenizer(text) if self._is_unspaced else text)).split()

        wanted = [words(reference) for reference in references]
        for output in outputs:
            yield [min(count_edits(words(output), one) for one in wanted), sum(map(len, wanted)) / len(wanted)]
