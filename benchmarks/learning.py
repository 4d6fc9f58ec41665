"""Learning from a memory: t5-small, default settings, whole dev sets, through the real commands.

Each set's train split is the memory, and all of its dev split is the job, which the learning is not shown. The job is
translated before and after `dragoman learn`. The news are NTREX's first 200 sentences, translated with the same memory.
"Before" can be another checkout's, such as the last release: --against FOLDER.

    python -m benchmarks.learning [--minutes N] [--model ID] [--against FOLDER] [--news] [SET...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import psutil
import sacrebleu
from lxml import etree
from lxml.builder import ElementMaker

from benchmarks.adaptation import table
from benchmarks.figures import Figure, show
from tests.support import MODELS, T5_SMALL, shared_rows

SETS = {
    "postgres": "tm-postgres/en-de", "gnome": "tm-gnome-help/en-de", "manpages": "tm-manpages/en-de",
    "python": "tm-python-docs/en-fr", "medical": "tm-emea-jrc/medical.en-de", "law": "tm-emea-jrc/law.en-de",
}  # fmt: skip
TARGETS = {15: dict.fromkeys(SETS, 2), 5: {"postgres": 7, "gnome": 2}}
E = ElementMaker(
    namespace="urn:oasis:names:tc:xliff:document:1.2", nsmap={None: "urn:oasis:names:tc:xliff:document:1.2"}
)
SPACES_KEPT = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


class Installation:
    """A checkout with a library of its own, which has one memory."""

    def __init__(self, name, home, checkout=None):
        self.language, self.home = SETS[name][-2:], Path(home)
        self.environment = os.environ | {"DRAGOMAN_HOME": str(home), "DRAGOMAN_MODELS": str(MODELS)}
        if checkout:
            self.environment["PYTHONPATH"] = os.pathsep.join(
                f"{checkout}/{part}" for part in ("app", "engines", "models")
            )
        pairs = [(row["src"], row["ref"]) for row in shared_rows(f"{SETS[name]}.train")]
        self.dragoman("tm", "import", "client", table(Path(home, "memory.csv"), self.language, pairs))

    def dragoman(self, *arguments):
        done = subprocess.run(
            [sys.executable, "-Pm", "dragoman", *arguments], capture_output=True, env=self.environment
        )
        assert done.returncode in (0, 3), done.stderr  # 3 says that some drafts have errors

    def chrf(self, rows, model):
        units = [E("trans-unit", E.source(row["src"]), SPACES_KEPT, id=str(at)) for at, row in enumerate(rows)]
        file = E.file(E.body(*units), {"source-language": "en", "target-language": self.language}, original="job")
        job, done = self.home / "job.xlf", self.home / "done.xlf"
        job.write_bytes(etree.tostring(E.xliff(file, version="1.2"), encoding="utf-8"))
        done.unlink(missing_ok=True)
        self.dragoman("translate", job, "-o", done, "--tm", "client", "--model", model)
        drafts = [unit.xpath("string(*[local-name() = 'target'])") for unit in etree.parse(done).iter("{*}trans-unit")]
        return sacrebleu.corpus_chrf(drafts, [[row["ref"] for row in rows]]).score

    def learn(self, model, minutes):
        """Return the report, the minutes that it took, and the most gigabytes that its processes held together."""
        command = [sys.executable, "-m", "dragoman", "learn", "client", f"--model={model}", f"--minutes={minutes}"]
        started, peak = time.monotonic(), 0
        with psutil.Popen([*command, "--json"], stdout=subprocess.PIPE, env=self.environment) as process:
            while process.poll() is None:
                members = psutil.process_iter(["ppid", "memory_info"])
                own = [each.info["memory_info"].rss for each in members if process.pid in (each.pid, each.info["ppid"])]
                peak = max(peak, sum(own))
                time.sleep(1)
            return json.load(process.stdout), (time.monotonic() - started) / 60, peak / 1e9


def measure(names=tuple(SETS), minutes=15, model=T5_SMALL, against=None, news=True) -> Iterator[Figure]:
    gains = defaultdict(list)  # medicine and law are one domain
    for name in names:
        with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as other_home:
            ours, rows = Installation(name, home), shared_rows(f"{SETS[name]}.dev")
            theirs = Installation(name, other_home, against) if against else ours
            articles = shared_rows(f"ntrex/en-{ours.language}.dev")[:200]
            before, news_before = theirs.chrf(rows, model), theirs.chrf(articles, model) if news else 0
            yield Figure(f"{name}, {len(rows)} segments: chrF before", before)
            report, taken, peak = ours.learn(model, minutes)
            yield Figure(
                f"  minutes taken, reading {report['pairs']:,} of {report['usable']:,} pairs", taken, at_most=minutes
            )
            yield Figure("  memory", peak, "GB", at_most=4)
            yield Figure(f"  gain on its own {report['held']} held-back sentences", report["after"] - report["before"])
            gains[SETS[name].partition("/")[0]].append(gain := ours.chrf(rows, model) - before)
            yield Figure("  gain on the job", gain, "chrF", at_least=TARGETS.get(minutes, {}).get(name))
            if news:
                yield Figure("  gain on news", ours.chrf(articles, model) - news_before, "chrF", at_least=-0.5)
    mean = fmean(map(fmean, gains.values()))
    yield Figure("Mean gain of the domains", mean, "chrF", at_least=5 if minutes == 15 else None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=list(SETS))
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--model", default=T5_SMALL)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--news", action=argparse.BooleanOptionalAction, default=True)
    show(measure(**vars(parser.parse_args())))
