"""NMT models inside the worker process: requests into batches, and batches through CTranslate2."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cached_property
from itertools import groupby
from typing import Any

import ctranslate2

from dragoman_engines.contract import Answer, Candidate, Request, TokenScores
from dragoman_engines.cuda import load_cublas
from dragoman_engines.nmt.completing import TokenSearch
from dragoman_engines.nmt.items import TokenisedRequest, piece_spans
from dragoman_engines.nmt.restoring import GAP
from dragoman_engines.nmt.steps import StepDecoder
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models import hardware
from dragoman_models.families import END, UNKNOWN, family_of
from dragoman_models.installed import InstalledModel
from dragoman_models.tokenising import MAX_TOKENS, Tokeniser

# A batch's tokens times its beams. On a CPU, more is hardly faster and only takes memory.
_CPU_BUDGET = 3072
_GPU_BUDGET = 65536
_MODEL_BYTES_AT_FULL_BUDGET = 100 << 20
_TOKENS_OF_AN_ALTERNATIVE = 9
_READINGS_A_REPLICA = 16
_TOKENS_READ_AT_ONCE = 224


class NmtRunner:
    """Runs NMT models. Those that it starts with load at once, and others when they are first asked for."""

    def __init__(self, models: Sequence[InstalledModel], notify: Notify) -> None:
        self._notify = notify
        self._models = {model.folder: _Model(model, notify) for model in models}

    def translate(
        self, model: InstalledModel, requests: Sequence[Request], share: float
    ) -> Iterator[list[Answer] | None]:
        """Yield answers batch by batch. `share` scales the size of the batches."""
        return self._loaded(model).translate(requests, share)

    def score(self, requests: Sequence[Request], model: InstalledModel) -> Iterator[list[float]]:
        yield self._loaded(model).score(requests)

    def read(self, requests: Sequence[Request], model: InstalledModel) -> Iterator[list[TokenScores]]:
        """Yield how likely each request's `expected` is, in steps short enough for an urgent call to come between."""
        loaded = self._loaded(model)
        step = _READINGS_A_REPLICA * loaded.translator.num_translators
        for start in range(0, len(requests), step):
            yield loaded.read(requests[start : start + step])

    def complete(
        self, model: InstalledModel, request: Request, words: Sequence[str], terms: Sequence[str]
    ) -> Iterator[Candidate]:
        return self._loaded(model).search.complete(request, words, terms)

    def alternatives(self, model: InstalledModel, request: Request) -> list[Candidate]:
        return self._loaded(model).alternatives(request)

    def device(self, model: InstalledModel) -> str:
        return str(self._loaded(model).translator.device)

    def _loaded(self, model: InstalledModel) -> "_Model":
        if model.folder not in self._models:
            # A learnt model's folder goes when a better one takes its place.
            self._models = {folder: loaded for folder, loaded in self._models.items() if folder.exists()}
            self._models[model.folder] = _Model(model, self._notify)
        return self._models[model.folder]


class _Model:
    def __init__(self, model: InstalledModel, notify: Notify) -> None:
        self._model, self._notify = model, notify
        self._tokeniser = Tokeniser(model)
        self._length_penalty = self._tokeniser.family.length_penalty
        self.translator = _load_on_gpu(model, notify) or _load_on_cpu(model)
        self._threads = ThreadPoolExecutor(2 * hardware.cores())

    def translate(self, requests: Sequence[Request], share: float) -> Iterator[list[Answer] | None]:
        waiting = self._batches(self._items(requests), share)
        running: dict[Future[list[Answer]], tuple[list[TokenisedRequest], Any]] = {}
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
                    if self.translator is translator:
                        self._notify(_gpu_failure(future.exception()))
                        self.translator = _load_on_cpu(self._model)
                    waiting += self._batches(batch, share)
                else:
                    yield future.result()

    def score(self, requests: Sequence[Request]) -> list[float]:
        items = self._items(requests)
        sources, targets = [item.source for item in items], [item.prefix for item in items]
        results = self.translator.score_batch(sources, targets, max_batch_size=512, batch_type="tokens")
        # The last is that of the end of the sentence, which a prefix is not.
        return [sum(result.log_probs[:-1]) for result in results]

    def read(self, requests: Sequence[Request]) -> list[TokenScores]:
        items = self._items(requests)
        pieces = [self._tokeniser.pieces(request.expected) for request in requests]
        results = self.translator.score_batch(
            [item.source for item in items],
            [[*item.prefix, *own] for item, own in zip(items, pieces, strict=True)],
            max_batch_size=_TOKENS_READ_AT_ONCE,
            batch_type="tokens",
            max_input_length=MAX_TOKENS,
        )
        readings = []
        for item, own, result in zip(items, pieces, results, strict=True):
            # A character that the model cannot write says nothing about the translation.
            scores = zip([*own, END], result.log_probs[len(item.prefix) :], strict=False)
            known = [0.0 if piece == UNKNOWN else score for piece, score in scores]
            readings.append(TokenScores(piece_spans(own, item.request.expected)[: len(known)], known))
        return readings

    def alternatives(self, request: Request) -> list[Candidate]:
        item = TokenisedRequest.of(request, self._tokeniser)
        (result,) = self.translator.translate_batch(
            [item.source],
            [item.prefix],
            beam_size=1,
            num_hypotheses=request.candidates,
            return_alternatives=True,
            max_input_length=MAX_TOKENS,
            max_decoding_length=min(MAX_TOKENS, len(item.prefix) + _TOKENS_OF_AN_ALTERNATIVE),
            return_end_token=True,
        )
        typed, found = request.prefix.rstrip(), []
        for new in (tokens[len(item.prefix) :] for tokens in result.hypotheses):
            # After a space, only a new word will do.
            if new and (new[0].startswith("▁") or request.prefix[-1:].strip()):
                text, gap, _ = item.joined(typed, new).partition(GAP)
                found.append(Candidate(text, finished=new[-1] == END and not gap))
        return [one for one in found if len(one.text.rstrip()) > len(typed) or one.finished]

    @cached_property
    def search(self) -> TokenSearch:
        blurs = self._tokeniser.family.has_relative_positions
        steps = StepDecoder(lambda: self.translator, self._tokeniser, self._threads, blurs)
        return TokenSearch(steps, self._tokeniser)

    def _items(self, requests: Sequence[Request]) -> list[TokenisedRequest]:
        return [TokenisedRequest.of(request, self._tokeniser, position) for position, request in enumerate(requests)]

    def _batches(self, items: list[TokenisedRequest], share: float) -> list[list[TokenisedRequest]]:
        """Batch items of like length, so that little is padding. The longest come last, to be taken first."""
        budget: float = _GPU_BUDGET if self.translator.device == "cuda" else _CPU_BUDGET
        budget = budget * share * max(0.25, min(1, _MODEL_BYTES_AT_FULL_BUDGET / self._model.size))
        replicas = self.translator.num_translators
        # A small job is still spread over all the replicas.
        budget = min(budget, 1.2 * sum(len(item.source) * item.options[0] for item in items) / replicas)
        batches: list[list[TokenisedRequest]] = []
        ordered = sorted(items, key=lambda item: (item.options, -len(item.source)))
        for (beam, *_), alike in groupby(ordered, lambda item: item.options):
            batches.append([])
            for item in alike:
                if batches[-1] and (len(batches[-1]) + 1) * len(batches[-1][0].source) * beam > budget:
                    batches.append([])
                batches[-1].append(item)
        return sorted(batches, key=lambda batch: len(batch[0].source))

    def _decode(self, translator: Any, batch: list[TokenisedRequest]) -> list[Answer]:
        beam, candidates, avoid_repeats, _ = batch[0].options
        results = translator.translate_batch(
            [item.source for item in batch],
            [item.prefix for item in batch] if any(item.prefix for item in batch) else None,
            beam_size=beam,
            num_hypotheses=candidates,
            length_penalty=self._length_penalty,
            repetition_penalty=1.2 if avoid_repeats else 1,
            no_repeat_ngram_size=4 if avoid_repeats else 0,
            max_input_length=MAX_TOKENS,
            max_decoding_length=min(MAX_TOKENS, max(item.limit for item in batch)),
            return_scores=True,
            return_end_token=True,
        )
        return [
            (item.position, [self._candidate(item, *one) for one in zip(result.hypotheses, result.scores, strict=True)])
            for item, result in zip(batch, results, strict=True)
        ]

    def _candidate(self, item: TokenisedRequest, tokens: list[str], score: float) -> Candidate:
        new = tokens[len(item.prefix) :]
        text = item.joined(item.request.prefix.rstrip(), new)
        finished = tokens[-1:] == [END] and len(item.source) <= MAX_TOKENS
        return Candidate(text, score * len(tokens) ** self._length_penalty / max(1, len(new)), finished)


def _load_on_cpu(model: InstalledModel) -> Any:
    # Replicas with one thread each are fastest, but each has batches of its own in memory.
    cores = hardware.cores()
    replicas = max(1, min(cores, 8) if model.size < 1 << 30 else cores // 4)
    try:
        return _load(model, device="cpu", compute_type="int8", inter_threads=replicas, intra_threads=cores // replicas)
    except (RuntimeError, ValueError) as error:
        raise model.damaged(Message("models.file-unreadable", name="model.bin")) from error


def _load_on_gpu(model: InstalledModel, notify: Notify) -> Any:
    """Load the model onto the GPU. Return None if there is none, or if it fails."""
    if not ctranslate2.get_cuda_device_count():
        return None
    try:
        load_cublas()
        wanted = ["int8_bfloat16" if family_of(model.family).overflows_float16 else "int8_float16", "int8_float32"]
        usable = ctranslate2.get_supported_compute_types("cuda")
        translator = _load(model, device="cuda", compute_type=next((t for t in wanted if t in usable), "float32"))
        # A missing library shows only at the first multiplication.
        translator.translate_batch([["▁a", END]], max_decoding_length=2)
    except (RuntimeError, ValueError, OSError) as error:
        notify(_gpu_failure(error))
        return None
    return translator


def _gpu_failure(error: BaseException | None) -> Message:
    """Tell why translation goes on without the GPU."""
    cause = str(error).partition("\n")[0].rstrip(".")
    return Message("engines.gpu-lacks-cublas" if "cublas" in str(error).lower() else "engines.gpu-failed", cause=cause)


def _load(model: InstalledModel, **options: object) -> Any:
    return ctranslate2.Translator(os.fsencode(model.folder), **options)
