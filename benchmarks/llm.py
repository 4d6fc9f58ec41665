"""The LLM engine on segments with fuzzy matches: its speed beside llama-cpp-python, and its chrF beside the match.

Each tm-* set's train split is the memory. Of its dev segments with a best match of 50-99%, a seeded sample is taken,
the same number from each set, markup included. Gemma 3 270M (base, Q4_K_M) translates them on all usable cores, with
loading and a warm-up left out of the times. The peer is llama_cpp.Llama on the same file and build, greedy, given the
three best matches, one prompt at a time. The engine is given the five best matches to choose from, in its worker
process, and a reply that it rejects is scored as empty. chrF is sacrebleu's corpus chrF.

The drafts are what `--engine llm` delivers for the same segments, after the pipeline's checks and retries. They are
measured with no NMT model installed, and with t5-base to replace those that keep an error or an unrepaired match.

An argument changes the number of segments from each set: python -m benchmarks.llm 40
"""

import os
import pickle
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from sacrebleu import corpus_chrf

from benchmarks.adaptation import BANDS, MEMORIES, memory_name
from benchmarks.figures import Figure, show
from dragoman.formats.units import Origin
from dragoman.pipeline.job import Draft, EngineChoice, Job, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text
from dragoman_engines.contract import Request, SentencePair
from dragoman_engines.llm.engine import LlmEngine
from dragoman_models import hardware
from dragoman_models.identifying import in_place
from dragoman_models.installing import ensure_encoder
from dragoman_models.languages import language_name
from tests import llms
from tests.support import CACHE, MODELS, T5_BASE, shared_rows


class Sample(NamedTuple):
    set_name: str
    score: int
    request: Request
    reference: str

    @property
    def match(self) -> str:
        return self.request.examples[0].target


def measure(each: int = 15) -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_HOME": str(CACHE / "adaptation"), "DRAGOMAN_MODELS": str(MODELS)}
    samples = [sample for name in MEMORIES for sample in matched(name)[:each]]
    yield from beside_the_peer(samples)
    yield from delivered(samples, "Gemma and t5-base", T5_BASE)
    with TemporaryDirectory() as models:
        encoder = ensure_encoder()
        Path(models, encoder.name).symlink_to(encoder)
        os.environ["DRAGOMAN_MODELS"] = models
        yield from delivered(samples, "Gemma alone")


def beside_the_peer(samples: list[Sample]) -> Iterator[Figure]:
    from llama_cpp import Llama

    cores = hardware.cores()
    peer = Llama(str(llms.gemma()), n_ctx=2048, n_threads=cores, n_threads_batch=cores, verbose=False)
    ours = [""] * len(samples)
    with LlmEngine(in_place(llms.gemma())) as engine:
        warm_up = Request("The weather is fine today, and we are going out.", "en", "fr")
        list(engine.translate([warm_up]))
        one_at_a_time(peer, warm_up)
        worker = psutil.Process(engine.worker.pid)
        started, worked = time.perf_counter(), sum(worker.cpu_times()[:2])
        for index, candidates in engine.translate([sample.request for sample in samples]):
            ours[index] = candidates[0].text
        our_seconds, our_work = time.perf_counter() - started, sum(worker.cpu_times()[:2]) - worked
    started, worked = time.perf_counter(), time.process_time()
    theirs = [one_at_a_time(peer, sample.request) for sample in samples]
    their_seconds, their_work = time.perf_counter() - started, time.process_time() - worked
    matches = [sample.match for sample in samples]
    yield Figure(f"LLM engine, {len(samples)} segments with fuzzy matches", len(samples) / our_seconds, "seg/s")
    yield Figure("llama-cpp-python, three matches, one prompt at a time", len(samples) / their_seconds, "seg/s")
    yield Figure("LLM engine's speed over llama-cpp-python's", their_seconds / our_seconds, "times", at_least=3)
    yield Figure("  the same, by processor time", their_work / our_work, "times")
    yield Figure("LLM engine's chrF", chrf(ours, samples), "chrF")
    yield Figure("  over llama-cpp-python's", chrf(ours, samples) - chrf(theirs, samples), "chrF", at_least=-0.5)
    yield Figure("  over the best match as it is", chrf(ours, samples) - chrf(matches, samples), "chrF")
    yield Figure("Replies that are the match unchanged", sum(map(str.__eq__, ours, matches)), "segments")
    yield Figure("Replies rejected", ours.count(""), "segments")


def delivered(samples: list[Sample], title: str, *nmt: str) -> Iterator[Figure]:
    drafts: dict[Sample, Draft] = {}
    for name in MEMORIES:
        own = [sample for sample in samples if sample.set_name == name]
        job = Job("en", name[-2:], EngineChoice.LLM, models=(str(llms.gemma()), *nmt))
        with references([memory_name(name)], [], ("en", name[-2:])) as found, Pipeline(job, *found) as pipeline:
            segments = [Segment(Text(sample.request.source)) for sample in own]
            drafts |= {own[index]: draft for index, draft in pipeline.draft(segments)}

    def gain(group: list[Sample]) -> float:
        texts = [drafts[sample].target.plain if drafts[sample].target else "" for sample in group]
        return chrf(texts, group) - chrf([sample.match for sample in group], group)

    yield Figure(f"Drafts of {title}: chrF over the best match as it is", gain(samples), "chrF", at_least=5)
    groups = {f"{low}-{high}%": [one for one in samples if low <= one.score <= high] for low, high in BANDS}
    groups |= {name: [sample for sample in samples if sample.set_name == name] for name in MEMORIES}
    groups |= {f"from {origin}": [one for one in samples if drafts[one].origin is origin] for origin in Origin}
    yield from (
        Figure(f"  {name}, {len(group)} segments", gain(group), "chrF") for name, group in groups.items() if group
    )


def chrf(texts: list[str], samples: list[Sample]) -> float:
    return corpus_chrf(texts, [[sample.reference for sample in samples]]).score


def one_at_a_time(peer, request: Request) -> str:
    target = language_name(request.target_language)
    shots = "".join(f"English: {pair.source}\n{target}: {pair.target}\n" for pair in request.examples[:3][::-1])
    limit = 2 * len(peer.tokenize(request.source.encode())) + 16
    reply = peer(f"{shots}English: {request.source}\n{target}:", max_tokens=limit, temperature=0, stop=["\n"])
    return reply["choices"][0]["text"].strip()


def matched(name: str) -> list[Sample]:
    """The set's dev segments with a best match of 50-99%, shuffled."""
    path = CACHE / f"llm-matches-{name.replace('/', '-')}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps([tuple(sample) for sample in _search(name)]))
    samples = [Sample(*fields) for fields in pickle.loads(path.read_bytes())]
    random.Random(0).shuffle(samples)
    return samples


def _search(name: str) -> Iterator[Sample]:
    languages = name[-5:].split("-")
    with references([memory_name(name)], [], tuple(languages)) as (memories, _):
        for row in shared_rows(f"{name}.dev"):
            if (best := memories.search(Text(row["src"]), minimum=50, limit=1)) and best[0].score < 100:
                found = memories.search(Text(row["src"]), minimum=1, limit=5)
                examples = tuple(SentencePair(match.source.plain, match.stored_target.plain) for match in found)
                yield Sample(name, best[0].score, Request(row["src"], *languages, examples), row["ref"])


if __name__ == "__main__":
    show(measure(*map(int, sys.argv[1:])))
