"""The LLM engine on segments with fuzzy matches: its speed beside llama-cpp-python, and its chrF beside the match.

Each tm-* set's train split is the memory. Of its dev segments with a best match of 50-99%, a seeded sample is taken,
the same number from each set, markup included. Gemma 3 270M (base, Q4_K_M) translates them on all usable cores, with
loading and a warm-up left out of the times. The peer is llama_cpp.Llama on the same file and build, greedy, given the
three best matches, one prompt at a time. The engine is given the five best matches to choose from, in its worker
process, and a reply that it rejects is scored as empty. chrF is sacrebleu's corpus chrF.

An argument changes the number of segments from each set: python -m benchmarks.llm 40
"""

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

from benchmarks.figures import Figure, show
from dragoman.library.database import Library
from dragoman.memory.search import Memories
from dragoman.memory.store import create_memory, remember
from dragoman.text.tagged import Text
from dragoman_engines.contract import Pair, Request
from dragoman_engines.llm.engine import LlmEngine
from dragoman_models import hardware
from dragoman_models.installing import in_place
from dragoman_models.languages import language_name
from tests import llms
from tests.support import CACHE, shared_rows

SETS = (
    "tm-emea-jrc/law.en-de", "tm-emea-jrc/medical.en-de", "tm-gnome-help/en-de", "tm-gnome-help/en-fr",
    "tm-manpages/en-de", "tm-manpages/en-fr", "tm-postgres/en-de", "tm-postgres/en-fr", "tm-python-docs/en-fr",
)  # fmt: skip
BANDS = (range(50, 70), range(70, 85), range(85, 100))


class Sample(NamedTuple):
    set_name: str
    score: int
    request: Request
    reference: str


def measure(each: int = 15) -> Iterator[Figure]:
    from llama_cpp import Llama

    samples = [sample for name in SETS for sample in matched(name)[:each]]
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
    matches = [sample.request.examples[0].target for sample in samples]

    def chrf(texts: list[str], kept: list[int] | None = None) -> float:
        kept = kept or list(range(len(samples)))
        return corpus_chrf([texts[at] for at in kept], [[samples[at].reference for at in kept]]).score

    yield Figure(f"LLM engine, {len(samples)} segments with fuzzy matches", len(samples) / our_seconds, "seg/s")
    yield Figure("llama-cpp-python, three matches, one prompt at a time", len(samples) / their_seconds, "seg/s")
    yield Figure("LLM engine's speed over llama-cpp-python's", their_seconds / our_seconds, "times", at_least=3)
    yield Figure("  the same, by processor time", their_work / our_work, "times")
    yield Figure("LLM engine's chrF", chrf(ours), "chrF")
    yield Figure("LLM engine's chrF over llama-cpp-python's", chrf(ours) - chrf(theirs), "chrF", at_least=-0.5)
    yield Figure("LLM engine's chrF over the best match as it is", chrf(ours) - chrf(matches), "chrF", at_least=5)
    mended = [text or match for text, match in zip(ours, matches, strict=True)]
    yield Figure("  the same, with the match in place of a rejected reply", chrf(mended) - chrf(matches), "chrF")
    groups = {f"{band[0]}-{band[-1]}%": [sample.score in band for sample in samples] for band in BANDS}
    groups |= {name: [sample.set_name == name for sample in samples] for name in SETS}
    for name, belongs in groups.items():
        if kept := [at for at, member in enumerate(belongs) if member]:
            yield Figure(f"  {name}, {len(kept)} segments", chrf(ours, kept) - chrf(matches, kept), "chrF")
    copies = sum(text == match for text, match in zip(ours, matches, strict=True))
    yield Figure("Replies that are the match unchanged", copies, "segments")
    yield Figure("Replies rejected", ours.count(""), "segments")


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
    with TemporaryDirectory() as folder, Library(Path(folder)) as library:
        memory = create_memory(library, "train")
        with library.transaction():
            for row in shared_rows(f"{name}.train"):
                remember(library, memory.id, Text(row["src"]), Text(row["ref"]), *languages)
        memories = Memories(library, [(memory.id, 0)], *languages)
        for row in shared_rows(f"{name}.dev"):
            if (best := memories.search(Text(row["src"]), minimum=50, limit=1)) and best[0].score < 100:
                found = memories.search(Text(row["src"]), minimum=1, limit=5)
                examples = tuple(Pair(match.source.plain, match.stored_target.plain) for match in found)
                yield Sample(name, best[0].score, Request(row["src"], *languages, examples), row["ref"])


if __name__ == "__main__":
    show(measure(*map(int, sys.argv[1:])))
