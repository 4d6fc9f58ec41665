"""Scoring files of outputs: the published scores of WMT23, and the speed beside the sacrebleu command.

Every system of every pair is scored whole by `dragoman evaluate`, with no language named, and compared with the
organisers' chrF and BLEU. They scored Hebrew against refA alone. Their chrF for AIRC, which they list twice, is 0.00006
below what sacreBLEU gives for these texts, in their version too.

Speed is that of whole commands that give chrF, BLEU and TER with 95% intervals and a paired test from 1,000 resamples.
sacrebleu runs with --paired-bs, its way to get them for several systems, and with all cores. The inputs are two
systems' outputs for the last 80 paragraphs of en-de and the last 1,500 sentences of en-he; the code was tuned on the
first rows of en-de and en-ru. One system on 50 sentences, with --confidence, shows the time to start. The short runs
take turns, and the best of three counts.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, show
from benchmarks.processes import dragoman, run
from tests.support import json_lines, shared_rows

# The pair, and the numbers of segments, of systems and of runs.
TIMED = {
    "80 paragraphs": ("en-de", 80, 2, 1),
    "1,500 sentences": ("en-he", 1500, 2, 3),
    "50 sentences": ("en-he", 50, 1, 3),
}


def written(folder: Path, rows: list[dict], systems: list[str]) -> list[Path]:
    """The reference, and then the outputs."""
    columns = {"reference": [row.get("ref2", row["ref"]) for row in rows]}
    columns |= {system: [row["systems"][system] for row in rows] for system in systems}
    for name, lines in columns.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return [folder / name for name in columns]


def ours(reference: Path, outputs: list[Path], *metrics: str) -> tuple[float, dict[str, dict]]:
    done = dragoman("evaluate", *outputs, "-r", reference, "--json", *(f"--metric={metric}" for metric in metrics))
    return done.seconds, {one["system"]: one for one in json_lines(done.output) if one["kind"] == "system"}


def published(folder: Path) -> Iterator[Figure]:
    scores, gaps = shared_rows("wmt23/published-scores"), []
    for pair in sorted({row["lp"] for row in scores}):
        rows = shared_rows(f"wmt23/{pair}")
        reference, *outputs = written(folder, rows, list(rows[0]["systems"]))
        _, found = ours(reference, outputs, "chrf", "bleu")
        gaps += [abs(found[row["system"]][row["metric"][:4]] - row["score"]) for row in scores if row["lp"] == pair]
    yield Figure("Published WMT23 scores reproduced to 0.0001", sum(gap < 1e-4 for gap in gaps), at_least=len(scores))
    yield Figure("Of those, to 0.000000001", sum(gap < 1e-9 for gap in gaps))
    yield Figure("The largest difference from one", max(gaps), "points")


def speed(folder: Path) -> Iterator[Figure]:
    for name, (pair, size, count, runs) in TIMED.items():
        systems = ["GPT4-5shot", "NLLB_Greedy"][:count]
        reference, *outputs = written(folder, shared_rows(f"wmt23/{pair}")[-size:], systems)
        intervals = ["--paired-bs", "--paired-jobs", 0] if count > 1 else ["--confidence"]
        options = "-m", "chrf", "bleu", "ter", "--format", "text", "--width", 4, *intervals
        command = [sys.executable, "-m", "sacrebleu", reference, "-i", *outputs, *options]
        turns = [(ours(reference, outputs, "chrf", "bleu", "ter"), run(command)) for _ in range(runs)]
        seconds, found = min((one for one, _ in turns), key=lambda one: one[0])
        peer = min(other for _, other in turns)
        same = sum(f"{found[system]['ter']:.4f}" in peer.output for system in systems)
        yield Figure(f"{name}: dragoman evaluate", seconds, "s")
        yield Figure(f"{name}: sacrebleu", peer.seconds, "s")
        yield Figure(f"{name}: speed over sacrebleu's", peer.seconds / seconds, "x", at_least=2)
        yield Figure(f"{name}: systems with sacrebleu's TER, to four places", same, at_least=count)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from published(Path(folder))
        yield from speed(Path(folder))


if __name__ == "__main__":
    show(measure())
