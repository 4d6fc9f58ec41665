"""The grammar around forced terms: t5-base, default settings, English into German and French.

A term is forced if the plain draft lacks it. The sentences are seeded samples of the terms-* sets, of up to 25 words,
and those of rare_terms.tsv, which a language model wrote. Each source is translated with a glossary of bare terms: no
genders, no parts of speech and no memory. The method was tuned on the written sentences that are marked so, on the
sets' odd rows, and on a first sample of their even rows. The figures are of a second sample, and the other sentences.

Grammar takes a reader, so the drafts are written to forced-terms.txt in the tests' cache folder. A term is wrong if
its own form, or a word that agrees with it, is wrong, or if it stands where its part of speech cannot.
"""

import csv
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.adaptation import Drafting, chrf, drafted, is_used, table, used
from benchmarks.figures import Figure, show
from tests.support import CACHE, MODELS, shared_rows

# How many rows are drawn from each set. A plain draft already has most terms of the last two.
SETS = {"terms-sap/en-de": 30, "terms-sap/en-fr": 30, "terms-dinu/wikt975.en-de": 30, "terms-wmt21/en-fr": 20}


def sampled(language, part):
    rows = []
    for name, count in SETS.items():
        if name.endswith(language):
            half = shared_rows(f"{name}.dev")[part == "tuning" :: 2]
            short = [row for row in half if row["terms"] and len(row["src"].split()) <= 25]
            first = random.Random(1).sample(short, count)
            rest = [row for row in short if row not in first]
            rows += first if part == "tuning" else random.Random(2).sample(rest, count)
    return rows


def written(language, part):
    with Path(__file__).with_name("rare_terms.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["part"] == part]
    return [{"src": row["sentence"], "terms": [{"src": row["en"], "tgt": row[language]}]} for row in rows]


def with_glossary(rows, language, seconds):
    """Draft the rows plainly, and with their terms. A source term keeps the first of its translations."""
    glossary = {term["src"].lower(): term["tgt"] for row in reversed(rows) for term in row["terms"]}
    seconds["plain"] += drafted(rows, "plain", Drafting(language))
    with tempfile.TemporaryDirectory() as scratch:
        drafting = Drafting(language, [], [table(Path(scratch, "terms.csv"), language, glossary.items())])
        drafts, taken = drafting.draft([row["src"] for row in rows])
    seconds["ours"] += taken
    for row, draft in zip(rows, drafts, strict=True):
        row["ours"] = draft.target.plain
        row["findings"] = [finding.code for finding in draft.findings]
        row["wanted"] = list(dict.fromkeys(t["tgt"] for t in row["terms"] if glossary[t["src"].lower()] == t["tgt"]))
        row["forced"] = [term for term in row["wanted"] if not is_used(term, row["plain"])]
    return rows


def measure(part: str = "held") -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_HOME": str(CACHE / "adaptation"), "DRAGOMAN_MODELS": str(MODELS)}
    rows, seconds = [], Counter()
    for language in ("de", "fr"):
        for sentences in (sampled, written):
            rows += with_glossary(sentences(language, part), language, seconds)
    forced, referenced = [row for row in rows if row["forced"]], [row for row in rows if "ref" in row]
    lines = (f"{row['forced']} {row['findings']}\n{row['src']}\n{row['ours']}\n" for row in forced)
    (CACHE / "forced-terms.txt").write_text("\n".join(lines), encoding="utf-8")
    yield Figure("Forced terms", sum(len(row["forced"]) for row in forced))
    doubted = ["agreement.doubtful" in row["findings"] for row in rows]
    yield Figure(f"Drafts flagged for their agreement, of {len(rows)}", sum(doubted))
    yield Figure(f"Terms used, of {sum(len(row['wanted']) for row in rows)}", used(rows, "ours"), "%", at_least=98)
    yield Figure(f"chrF of the {len(referenced)} drafts with a reference", chrf(referenced, "ours"))
    yield Figure("  over plain", chrf(referenced, "ours") - chrf(referenced, "plain"), at_least=0)
    yield Figure("Speed as a share of plain", seconds["plain"] / seconds["ours"])


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
