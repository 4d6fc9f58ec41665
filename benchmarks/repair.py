"""What retries and more candidates gain over a model's first draft, and what scoring costs: t5-base, balanced preset.

The first draft is the same model's, with the same beams, stand-ins and typography, but no second try. Both are
judged by the same rule checks. Each set gives a seeded sample of its dev rows. Scoring's cost is the CPU time of a
whole run on news, with scoring and without. In the balanced preset that takes in the further candidates which risky
drafts get. The fast preset makes none, and so shows the cost of the scoring alone.

Pass a factor to scale the samples: python -m benchmarks.repair 3
"""

import os
import random
import sys
import tempfile
from collections.abc import Iterator

import sacrebleu

from benchmarks.figures import Figure, show
from dragoman.pipeline import rounds
from dragoman.pipeline.job import Job, Preset, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.text.tagged import Text
from dragoman.text.typography import typeset
from tests.support import MODELS, T5_BASE, shared_rows

SETS = ["ntrex/en-de", "ntrex/en-fr", "tico19/en-fr", "tm-postgres/en-de", "tm-manpages/en-de", "tm-emea-jrc/law.en-de"]


def sample(name, size):
    rows = [row for row in shared_rows(f"{name}.dev") if len(row["src"].split()) <= 60]
    return random.Random(1).sample(rows, min(size, len(rows)))


def processor_seconds(rows, preset, scoring):
    before = sum(os.times()[:4])
    with Pipeline(Job("en", "de", preset=preset, models=(T5_BASE,)), scoring=scoring) as pipeline:
        list(pipeline.draft([Segment(Text(row["src"])) for row in rows]))
    return sum(os.times()[:4]) - before


def measure(scale: float = 1) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DRAGOMAN_HOME": home, "DRAGOMAN_MODELS": str(MODELS)}
        erring = [0, 0]
        for name in SETS:
            rows = sample(name, int(80 * scale))
            sources, references = [row["src"] for row in rows], [[row["ref"] for row in rows]]
            with Pipeline(Job("en", name[-2:], models=(T5_BASE,))) as pipeline:
                first = dict(rounds.run([pipeline.models.nmt[0].attempt(source) for source in sources]))
                final = dict(pipeline.draft([Segment(Text(source)) for source in sources]))
            before = [first[index][0] for index in range(len(rows))]
            after = [final[index] for index in range(len(rows))]
            erring[0] += sum(any(found.is_error for found in (*one.findings, *one.notes)) for one in before)
            erring[1] += sum(any(found.is_error for found in one.findings) for one in after)
            texts = (
                [typeset(one.source, one.text, name[-2:]) for one in before],
                [one.target.plain if one.target else "" for one in after],
            )
            old, new = (sacrebleu.corpus_chrf(side, references).score for side in texts)
            yield Figure(f"{name}: chrF gained", new - old, at_least=0)
            yield Figure("  flagged", 100 * sum(one.flagged for one in after) / len(after), "%")
        yield Figure(f"Drafts with errors: {erring[1]} for {erring[0]}", erring[1] / erring[0], at_most=0.5)
        rows = sample("ntrex/en-de", int(150 * scale))
        for preset, name in (Preset.BALANCED, "with the candidates that it causes"), (Preset.FAST, "by itself"):
            added = processor_seconds(rows, preset, scoring=True) / processor_seconds(rows, preset, scoring=False) - 1
            yield Figure(f"Time that scoring adds, {name} ({preset})", 100 * added, "%", at_most=15)


if __name__ == "__main__":
    show(measure(*map(float, sys.argv[1:])))
