"""CTranslate2, inside the worker process."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import ctranslate2

from dragoman_engines.contract import Candidate, Pair, Request
from dragoman_engines.cuda import load_cublas
from dragoman_engines.nmt.completing import Continuer, Task
from dragoman_engines.nmt.letters import UNKNOWN, can_fill, with_letters_filled
from dragoman_engines.nmt.steps import Steps, Tokens
from dragoman_models import hardware
from dragoman_models.installed import InstalledModel
from dragoman_models.languages import is_unspaced
from dragoman_models.progress import Notify
from dragoman_models.tokenising import MAX_TOKENS, Tokeniser

# A batch's tokens times its beams. On a CPU, more is hardly faster and only takes memory.
_CPU_BUDGET = 3072
_GPU_BUDGET = 65536
_MODEL_BYTES_AT_FULL_BUDGET = 100 << 20
# Beams that end early win too easily, and what they leave out is the worst fault that a draft can have.
_LENGTH_PENALTY = 1.5
# Added to log-probabilities while completing: enough to settle a doubt, and too little to force a word in.
_FOR_A_WORD, _FOR_A_TERM = 2.0, 3.0
_TOKENS_OF_AN_ALTERNATIVE = 9

Answers = list[tuple[int, list[Candidate]]]


class _Item(NamedTuple):
    position: int
    request: Request
    source: list[str]
    prefix: list[str]

    @property
    def limit(self) -> int:
        """The most tokens that a sound output can have."""
        share = len(self.request.source) / len(_primed(self.request)[0] or " ")
        return len(self.prefix) + int(2.5 * share * len(self.source)) + 12

    @property
    def options(self) -> tuple[int, int, bool, bool, str]:
        """What the items of one batch must have in common."""
        request = self.request
        beam = max(request.beam, request.candidates)
        return (
            beam,
            request.candidates,
            request.avoid_repeats,
            bool(request.prefix or request.examples or request.terms),
            request.target_language,
        )


class NmtRunner:
    def __init__(self, models: Sequence[InstalledModel], notify: Notify) -> None:
        self._models = {model.id: _Model(model, notify) for model in models}

    def translate(self, model_id: str, requests: Sequence[Request], share: float) -> Iterator[Answers | None]:
        """`share` scales the size of the batches."""
        return self._models[model_id].translate(requests, share)

    def score(self, requests: Sequence[Request], model_id: str) -> Iterator[list[float]]:
        yield self._models[model_id].score(requests)

    def complete(
        self, model_id: str, request: Request, words: Sequence[str], terms: Sequence[str]
    ) -> Iterator[Candidate]:
        return self._models[model_id].complete(request, words, terms)

    def alternatives(self, model_id: str, request: Request) -> list[Candidate]:
        return self._models[model_id].alternatives(request)

    def device(self, model_id: str) -> str:
        return str(self._models[model_id].translator.device)


class _Model:
    def __init__(self, model: InstalledModel, notify: Notify) -> None:
        self._model, self._notify = model, notify
        self._tokeniser = Tokeniser(model)
        self.translator = self._on_gpu() or self._on_cpu()
        self._threads = ThreadPoolExecutor(2 * hardware.cores())

    def translate(self, requests: Sequence[Request], share: float) -> Iterator[Answers | None]:
        waiting = self._batches([self._item(*numbered) for numbered in enumerate(requests)], share)
        running: dict[Future[Answers], tuple[list[_Item], Any]] = {}
        while waiting or running:
            # No more are queued than there are replicas, so that an urgent call or a cancellation comes next.
            while waiting and len(running) < self.translator.num_translators:
                batch = waiting.pop()
                running[self._threads.submit(self._decode, self.translator, batch)] = batch, self.translator
            done, _ = wait(running, timeout=0.02, return_when=FIRST_COMPLETED)
            if not done:
                yield None
            for future in done:
                batch, translator = running.pop(future)
                if future.exception() and translator.device == "cuda":
                    self._leave_gpu(future.exception())
                    waiting += self._batches(batch, share)
                else:
                    yield future.result()

    def score(self, requests: Sequence[Request]) -> list[float]:
        items = [self._item(*numbered) for numbered in enumerate(requests)]
        sources, targets = [item.source for item in items], [item.prefix for item in items]
        results = self.translator.score_batch(sources, targets, max_batch_size=512, batch_type="tokens")
        # The last is that of the end of the sentence, which a prefix is not.
        return [sum(result.log_probs[:-1]) for result in results]

    def complete(self, request: Request, words: Sequence[str], terms: Sequence[str]) -> Iterator[Candidate]:
        def spelt(texts: Sequence[str], bonus: float) -> dict[Tokens, float]:
            spellings = (self._tokeniser.pieces(text) for text in texts)
            if is_unspaced(request.target_language):
                spellings = ([bare for token in tokens if (bare := token.lstrip("▁"))] for tokens in spellings)
            return {tuple(tokens): bonus for tokens in spellings if tokens}

        item = self._item(0, request)
        opens_word = not request.prefix[-1:].strip()
        task = Task(
            tuple(item.source),
            (*item.prefix, *"▁" * opens_word),
            min(item.limit, MAX_TOKENS - 1),
            spelt(words, _FOR_A_WORD),
            spelt(request.forbidden, -_FOR_A_TERM) | spelt(terms, _FOR_A_TERM),
            can_fill(request.target_language),
        )
        for overhang, tokens, finished in self._continuer.continued(task) if len(item.prefix) < task.limit else ():
            yield Candidate(self._joined(request, request.prefix + overhang, tokens), finished=finished)

    def alternatives(self, request: Request) -> list[Candidate]:
        item = self._item(0, request)
        (result,) = self.translator.translate_batch(
            [item.source],
            [item.prefix],
            beam_size=1,
            num_hypotheses=request.candidates,
            return_alternatives=True,
            disable_unk=not can_fill(request.target_language),
            max_input_length=MAX_TOKENS,
            max_decoding_length=min(MAX_TOKENS, len(item.prefix) + _TOKENS_OF_AN_ALTERNATIVE),
            return_end_token=True,
        )
        return [
            Candidate(self._joined(request, request.prefix.rstrip(), new), finished=new[-1:] == ["</s>"])
            for new in (tokens[len(item.prefix) :] for tokens in result.hypotheses)
            if new and (new[0].startswith("▁") or request.prefix[-1:].strip())
        ]

    @cached_property
    def _continuer(self) -> Continuer:
        steps = Steps(lambda: self.translator, self._tokeniser, self._threads, self._model.family in ("t5", "madlad"))
        return Continuer(steps, self._tokeniser)

    def _item(self, position: int, request: Request) -> _Item:
        text, forced = _primed(request)
        source = self._tokeniser.source(text, request.source_language, request.target_language)
        prefix = [*self._tokeniser.prefix(request.target_language), *self._tokeniser.pieces(forced)]
        return _Item(position, request, source, prefix)

    def _batches(self, items: list[_Item], share: float) -> list[list[_Item]]:
        """Of like length, so that little is padding. The longest come last, to be taken first."""
        budget: float = _GPU_BUDGET if self.translator.device == "cuda" else _CPU_BUDGET
        budget = budget * share * max(0.25, min(1, _MODEL_BYTES_AT_FULL_BUDGET / self._model.size))
        # A small job is still spread over all the replicas.
        budget = min(budget, 1.2 * sum(len(item.source) * item.options[0] for item in items) / self._replicas)
        batches: list[list[_Item]] = []
        ordered = sorted(items, key=lambda item: (item.options, -len(item.source)))
        for (beam, *_), alike in groupby(ordered, lambda item: item.options):
            batches.append([])
            for item in alike:
                if batches[-1] and (len(batches[-1]) + 1) * len(batches[-1][0].source) * beam > budget:
                    batches.append([])
                batches[-1].append(item)
        return sorted(batches, key=lambda batch: len(batch[0].source))

    @property
    def _replicas(self) -> int:
        return int(self.translator.num_translators)

    def _decode(self, translator: Any, batch: list[_Item]) -> Answers:
        beam, candidates, avoid_repeats, _, target_language = batch[0].options
        results = translator.translate_batch(
            [item.source for item in batch],
            [item.prefix for item in batch] if any(item.prefix for item in batch) else None,
            beam_size=beam,
            num_hypotheses=candidates,
            length_penalty=_LENGTH_PENALTY,
            repetition_penalty=1.2 if avoid_repeats else 1,
            no_repeat_ngram_size=4 if avoid_repeats else 0,
            disable_unk=not can_fill(target_language),
            max_input_length=MAX_TOKENS,
            max_decoding_length=min(MAX_TOKENS, max(item.limit for item in batch)),
            return_scores=True,
            return_end_token=True,
        )
        return [
            (item.position, [self._candidate(item, *one) for one in zip(result.hypotheses, result.scores, strict=True)])
            for item, result in zip(batch, results, strict=True)
        ]

    def _candidate(self, item: _Item, tokens: list[str], score: float) -> Candidate:
        new = tokens[len(item.prefix) :]
        text = self._joined(item.request, item.request.prefix.rstrip(), new)
        finished = tokens[-1:] == ["</s>"] and len(item.source) <= MAX_TOKENS
        return Candidate(text, score * len(tokens) ** _LENGTH_PENALTY / max(1, len(new)), finished)

    def _joined(self, request: Request, prefix: str, new: Sequence[str]) -> str:
        """The prefix is given back as it came, since its tokens may not hold all its characters."""
        text = self._tokeniser.decode([UNKNOWN if token == "<unk>" else token for token in new])
        gap = " " if prefix[-1:].strip() and text and new[0].startswith("▁") else ""
        return with_letters_filled(prefix + gap + text, request.target_language, self._tokeniser)

    def _on_cpu(self) -> Any:
        # Replicas with one thread each are fastest, but each has batches of its own in memory.
        cores = hardware.cores()
        replicas = max(1, min(cores, 8) if self._model.size < 1 << 30 else cores // 4)
        try:
            return self._load(
                device="cpu", compute_type="int8", inter_threads=replicas, intra_threads=cores // replicas
            )
        except (RuntimeError, ValueError) as error:
            raise self._model.damaged("model.bin cannot be read") from error

    def _on_gpu(self) -> Any:
        if not ctranslate2.get_cuda_device_count():
            return None
        try:
            load_cublas()
            # T5 overflows in float16.
            wanted = ["int8_bfloat16" if self._model.family in ("t5", "madlad") else "int8_float16", "int8_float32"]
            usable = ctranslate2.get_supported_compute_types("cuda")
            translator = self._load(device="cuda", compute_type=next((t for t in wanted if t in usable), "float32"))
            # A missing library shows only at the first multiplication.
            translator.translate_batch([["▁a", "</s>"]], max_decoding_length=2)
        except (RuntimeError, ValueError, OSError) as error:
            self._notify(_without_gpu(error))
            return None
        return translator

    def _leave_gpu(self, error: BaseException | None) -> None:
        if self.translator.device == "cuda":
            self._notify(_without_gpu(error))
            self.translator = self._on_cpu()

    def _load(self, **options: object) -> Any:
        return ctranslate2.Translator(os.fsencode(self._model.folder), **options)


def _primed(request: Request) -> tuple[str, str]:
    """The text to encode, and the output's forced beginning.

    Examples and terms come first in a numbered list, with their translations forced. The model then words the last
    item as they are worded, and the item's number keeps it from stopping short.
    """
    examples = list(reversed(request.examples))
    if request.terms:
        examples.append(Pair(*(", ".join(side) for side in zip(*request.terms, strict=True))))
    if not examples:
        return request.source, request.prefix

    def listed(texts: list[str]) -> str:
        stopped = [text if text.endswith(tuple(".!?:。！？")) else f"{text}." for text in texts[:-1]]
        return " ".join(f"({number}) {text}" for number, text in enumerate([*stopped, texts[-1]], 1)).strip()

    sources, targets = zip(*examples, strict=True)
    return listed([*sources, request.source]), listed([*targets, request.prefix])


def _without_gpu(error: BaseException | None) -> str:
    remedy = " Turn it on with: dragoman gpu install" if "cublas" in str(error).lower() else ""
    return f"Translating on the CPU, as the GPU failed: {str(error).splitlines()[0].rstrip('.')}.{remedy}"
