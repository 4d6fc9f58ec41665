"""What examples by meaning do for drafts of segments with no fuzzy match, with the balanced preset.

The thresholds were chosen on tm-gnome-help en-de, tm-postgres en-fr and the medical set; the other six are measured.
Each train split is a memory with no index by meaning, and a seeded sample of the dev segments of up to 40 words with no
match of 40% is drafted with it and without: 30 a set by t5-small, and 3 a set by Gemma 3 270M with no NMT beside it.
A word is copied if it is in a sentence's best example, and in neither the source nor the human translation.
That is counted for the drafts made without the example too. Cost is the CPU time of all processes, after a warm-up.

The reference document has all the French of tm-gnome-help's train split, and the translations of every second segment
of the sample. Changes: sources whose translation is in it get a negation, antonym, number or name changed, as in the
adaptation benchmark, and the draft must carry that.

Arguments choose parts and scale the samples: python -m benchmarks.examples 3 nmt llm document
The parts llm and fallback, where t5-small replaces Gemma's drafts with errors, are slow and run only if they are named.
"""

import os
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.adaptation import MEMORIES, changed, chrf, memory_name
from benchmarks.figures import Figure, show
from dragoman.pipeline.drafts.examples import ExampleFinder
from dragoman.pipeline.job import EngineChoice, Job, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.text.tagged import Text
from tests import llms
from tests.support import CACHE, MODELS, T5_SMALL, shared_rows

TUNED_ON = {"tm-gnome-help/en-de", "tm-postgres/en-fr", "tm-emea-jrc/medical.en-de"}


def unmatched(name, count):
    rows = [row for row in shared_rows(f"{name}.dev") if 3 <= len(row["src"].split()) <= 40]
    random.Random(0).shuffle(rows)
    with references([memory_name(name)], [], ("en", name[-2:])) as (memories, _):
        return [row for row in rows if not memories.search(Text(row["src"]), minimum=40, limit=1)][:count]


def cpu_seconds():
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (me, *me.children(recursive=True)))


@contextmanager
def drafting(job, memories=(), documents=()):
    """Gives a function that fills one side of the rows, and says how long that took."""

    def draft(rows, side):
        started = cpu_seconds()
        for index, made in pipeline.draft([Segment(Text(row["src"])) for row in rows]):
            rows[index]["followed"] = "example" in made.reason
            rows[index][side] = made.target.plain if made.target else ""
        seconds = cpu_seconds() - started
        if found:
            plains = [ModelInput(Text(row["src"])).plain for row in rows]
            for index, examples in ExampleFinder(pipeline.models, found.by_meaning).service.answer(plains):
                near = examples.near.values()
                offered = [
                    *(pair.target for one in near for pair in one.pairs[:1]),
                    *(text for one in near for _, text in one.passages[:1]),
                ]
                rows[index]["shown"] = " ".join(offered)
        return seconds

    with (
        references(memories, [], ("en", job.target_language), documents=documents) as (found, _),
        Pipeline(job, found, alone=len(job.models) == 1) as pipeline,
    ):
        list(pipeline.draft([Segment(Text("The models are now loaded."))]))
        yield draft


def words(text):
    return re.findall(r"\w{4,}", text.lower())


def copied(rows, side):
    unsupported = [set(words(row["shown"])) - set(words(f"{row['src']} {row['ref']}")) for row in rows]
    counts = [word in others for row, others in zip(rows, unsupported, strict=True) for word in words(row[side])]
    return 100 * sum(counts) / len(counts)


def compared(title, rows, at_least):
    yield Figure(f"{title}, {len(rows)}: chrF gained", chrf(rows, "ours") - chrf(rows, "plain"), at_least=at_least)
    yield Figure("  drafts that follow an example", 100 * sum(row["followed"] for row in rows) / len(rows), "%")
    yield Figure("  words copied", copied(rows, "ours"), "%")
    yield Figure("  the same words in drafts made without it", copied(rows, "plain"), "%")


def from_memories(title, count, **options):
    everything, seconds = [], Counter()
    for language in ("de", "fr"):
        job = Job("en", language, **options)
        with drafting(job) as plainly:
            for name in (name for name in MEMORIES if name not in TUNED_ON and name.endswith(language)):
                everything += (rows := unmatched(name, count))
                seconds["plain"] += plainly(rows, "plain")
                with drafting(job, [name]) as draft:
                    seconds["ours"] += draft(rows, "ours")
                yield Figure(f"{title}, {name}: chrF gained", chrf(rows, "ours") - chrf(rows, "plain"))
    yield from compared(f"{title}, all segments", everything, 0)
    yield Figure("  speed as a share of plain", seconds["plain"] / seconds["ours"], at_least=0.5)


def from_a_document(count):
    name, job = "tm-gnome-help/en-fr", Job("en", "fr", models=(T5_SMALL,))
    rows, earlier = unmatched(name, count), shared_rows(f"{name}.train")
    short = [row for row in earlier if 6 <= len(row["src"].split()) <= 20]
    changes = [{"src": source, "sign": sign} for row in short for _, source, sign in changed(row)]
    changes = random.Random(0).sample(changes, count // 2)
    with TemporaryDirectory() as folder:
        document = Path(folder, "earlier.txt")
        texts = (re.sub(r"<[^>]*>", "", row["ref"]) for row in (*earlier, *rows[::2]))
        document.write_text("\n\n".join(texts), encoding="utf-8")
        for side, documents in (("plain", []), ("ours", [document])):
            with drafting(job, documents=documents) as draft:
                draft([*rows, *changes], side)
    yield from compared("A document that has their translations", rows[::2], 0)
    yield from compared("A document on the same subject", rows[1::2], -0.5)
    for side, title in (("ours", f"Changes carried, of {len(changes)}"), ("plain", "  without the document")):
        carried = [bool(re.search(row["sign"], row[side].lower())) for row in changes]
        yield Figure(title, 100 * sum(carried) / len(carried), "%")


def measure(scale: float = 1, parts=("nmt", "document")) -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_HOME": str(CACHE / "adaptation"), "DRAGOMAN_MODELS": str(MODELS)}
    if "nmt" in parts:
        yield from from_memories("t5-small", int(30 * scale), models=(T5_SMALL,))
    if "llm" in parts:
        yield from from_memories("Gemma", int(3 * scale), engine=EngineChoice.LLM, models=(str(llms.gemma()),))
    if "fallback" in parts:
        models = str(llms.gemma()), T5_SMALL
        yield from from_memories("Gemma, then t5-small", int(3 * scale), engine=EngineChoice.LLM, models=models)
    if "document" in parts:
        yield from from_a_document(int(80 * scale))


if __name__ == "__main__":
    show(measure(*map(float, sys.argv[1:2]), *filter(None, [sys.argv[2:]])))
