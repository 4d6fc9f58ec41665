"""Words that the memory or the job always translates otherwise: what the check of usage flags.

Each job is up to 300 professional translations, and then t5-base's greedy drafts of the same sources. The memory is the
set's train split; a job of labels takes its texts of up to three words out of that. A finding on a draft is right if
the professional translation has the usual word and lacks the draft's. The rules were chosen on the German sets.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import regex

from benchmarks.figures import Figure, show
from dragoman.alignment.aligner import Aligner
from dragoman.pipeline.references import references
from dragoman.quality.consistency import ComparedSegment
from dragoman.quality.usage.checker import UsageChecker
from dragoman_engines.contract import Request
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.trial import trial_translation
from dragoman_models.installing import ensure
from tests.support import MODELS, T5_BASE, shared_rows

SIZE = 300
JOBS = ("tm-gnome-help/en-{}", "tm-postgres/en-{}", "labels of tm-gnome-help/en-{}", "ntrex/en-{}")


def pairs_of(name):
    return [tuple(regex.sub("<[^>]+>", "", row[side]) for side in ("src", "ref")) for row in shared_rows(name)]


def job_and_memory(name):
    if name.startswith("ntrex"):
        return pairs_of(f"{name}.dev")[:SIZE], []
    memory = pairs_of(f"{name.removeprefix('labels of ')}.train")
    if not name.startswith("labels"):
        return pairs_of(f"{name}.dev")[:SIZE], memory
    labels = [pair for pair in memory if len(pair[0].split()) <= 3][:SIZE]
    return labels, [pair for pair in memory if pair not in labels]


def saved(memory, language):
    side = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = "".join(f"<tu>{side('en', escape(one))}{side(language, escape(other))}</tu>" for one, other in memory)
    path = Path(tempfile.mkdtemp(), "memory.tmx")
    path.write_text(f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>', encoding="utf-8")
    return str(path)


def is_right(finding, reference):
    usual, written = (finding.message.values[name].casefold() for name in ("usual", "written"))
    return usual[:-2] in reference.casefold() and written not in reference.casefold()


def measure(*languages) -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_HOME": tempfile.mkdtemp()}
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    model = ensure(T5_BASE, trial_translation)
    with Aligner() as aligner, nmt_worker([model]) as worker:
        for language, name in ((each, job.format(each)) for each in languages or ("de", "fr") for job in JOBS):
            job, memory = job_and_memory(name)
            answers = dict(NmtEngine(worker, model).translate([Request(source, "en", language) for source, _ in job]))
            drafts = [ComparedSegment(at, job[at][0], answers[at][0].text, is_draft=True) for at in range(len(job))]
            with references([saved(memory, language)] if memory else (), (), ("en", language)) as (memories, _):
                checker = UsageChecker(("en", language), aligner, memories)
                alarms = checker.findings([ComparedSegment(at, *pair) for at, pair in enumerate(job)])
                started = time.perf_counter()
                found = checker.findings(drafts)
            speed = sum(len(source.split()) for source, _ in job) / (time.perf_counter() - started)
            right = [is_right(finding, job[at][1]) for at, findings in found.items() for finding in findings]
            yield Figure(f"{name}: professional translations flagged, of {len(job)}", 100 * len(alarms) / len(job), "%")
            yield Figure("  drafts flagged", 100 * len(found) / len(job), "%")
            yield Figure(f"  right findings, of {len(right)}", sum(right))
            yield Figure("  speed on the drafts", speed, "words/s")


if __name__ == "__main__":
    show(measure())
