"""Term lookup with 100 and with 100,000 terms, importing, and how many annotated terms are found.

The small glossary is 100 annotated terms of the English sentences in terms-*. The large ones add phrases of one to
three words, without function words, drawn from other text (tm-*). In one, phrases that the sentences contain in any
form are left out, so that size alone differs; in the other they stay, so that there is also far more to return.
Each lookup figure comes from a new process that looks up every sentence once: CPU time, the best of three.

Recall takes each sentence with a glossary of all the terms annotated in its set. A source term counts if a hit covers
it, and a target term if it is found in the reference. False finds look for each target term in the reference of
another sentence, whose source does not have the term; some of those are real uses all the same.
"""

import csv
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import Stemmer

from benchmarks.figures import Figure, show
from dragoman.glossary.concepts import Term
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.matching import Terminology
from dragoman.glossary.occurrences import find_term
from dragoman.glossary.store import create_glossary
from dragoman.library.database import Library
from tests.support import ROOT, SHARED, shared_rows

SMALL, LARGE = 100, 100_000
SETS = (
    "terms-dinu/iate581.en-de.dev", "terms-dinu/wikt975.en-de.dev", "terms-sap/en-de.dev", "terms-sap/en-fr.dev",
    "terms-wmt21/en-fr.dev", "terms-wmt23/de-en.dev",
)  # fmt: skip

LOOKUPS = """
import json, sys, time
from pathlib import Path
from dragoman.glossary.matching import Terminology
from dragoman.library.database import Library

first, *sentences = json.load(sys.stdin)
terminology = Terminology(Library(Path(sys.argv[1])), [1], *sys.argv[2:])
terminology.find(first)
ready = time.process_time()
hits = sum(len(terminology.find(sentence)) for sentence in sentences)
print(json.dumps([ready, (time.process_time() - ready) / len(sentences), hits / len(sentences)]))
"""


class TimedLibrary(Library):
    """Notes how long each transaction holds the write lock."""

    def __init__(self, folder: Path) -> None:
        self.holds: list[float] = []
        super().__init__(folder)

    @contextmanager
    def transaction(self, **options):
        with super().transaction(**options) as connection:
            started = time.perf_counter()
            yield connection
        self.holds.append(time.perf_counter() - started)


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        yield from speed(Path(name))
        yield from recall(Path(name))


def speed(folder: Path) -> Iterator[Figure]:
    rows = [row for name in SETS[:3] for row in shared_rows(name)]
    sentences = list(dict.fromkeys(row["src"] for row in rows))
    chance = random.Random(1)
    small = chance.sample(sorted({(term["src"], term["tgt"]) for row in rows for term in row["terms"]}), SMALL)
    others = other_phrases(chance)
    stems = Stemmer.Stemmer("en").stemWords
    present = {tuple(stems(phrase.split())) for phrase in phrases(each.replace("-", " ") for each in sentences)}
    absent = [pair for pair in others if tuple(stems(pair[0].split())) not in present]

    filled(folder / "small", small, "en-de")
    first, each, hits = lookups(folder / "small", sentences, "en", "de")
    yield Figure(f"Lookup, {SMALL} terms ({hits:.1f} hits a sentence)", each * 1e3, "ms")
    yield Figure(f"New process to its first lookup, {SMALL} terms", first, "s")
    for name, added in (("absent from the text", absent), ("as they come", others)):
        started = time.process_time()
        library = filled(folder / name, [*small, *added[: LARGE - SMALL]], "en-de")
        importing = time.process_time() - started
        large_first, large_each, hits = lookups(folder / name, sentences, "en", "de")
        yield Figure(f"Lookup, {LARGE:,} terms, {name} ({hits:.1f} hits a sentence)", large_each * 1e3, "ms")
        yield Figure(f"  against {SMALL} terms", large_each / each, "times", at_most=2)
    yield Figure(f"New process to its first lookup, {LARGE:,} terms", large_first, "s")
    first, each, _ = lookups(folder / name, [row["ref"] for row in rows[:500]], "de", "en")
    yield Figure("  from German", first, "s")
    yield Figure(f"Lookup from German, with compounds, {LARGE:,} terms", each * 1e3, "ms")
    yield Figure(f"Import of {LARGE:,} entries from CSV", importing, "s")
    holds = sorted(library.holds)
    yield Figure("  write lock held at a time, median", holds[len(holds) // 2] * 1e3, "ms")
    yield Figure("  write lock held at a time, 99th percentile", holds[len(holds) * 99 // 100] * 1e3, "ms")


def recall(folder: Path) -> Iterator[Figure]:
    for name in SETS:
        rows = shared_rows(name)
        source, target = rows[0]["lp"].split("-")
        annotated = [(row, term) for row in rows for term in row["terms"]]
        library = filled(folder / name, {(term["src"], term["tgt"]) for _, term in annotated}, rows[0]["lp"])
        terminology = Terminology(library, [1], source, target)
        counts = Counter()
        for (row, term), other in zip(annotated, random.Random(1).choices(rows, k=len(annotated)), strict=True):
            spans = [hit.span for hit in terminology.find(row["src"])]
            places = [found.span for found in find_term(Term(term["src"], source), row["src"])]
            counts["source"] += any(s.start < p.end and p.start < s.end for s in spans for p in places)
            counts["target"] += bool(find_term(Term(term["tgt"], target), row["ref"]))
            if term["src"].casefold() not in other["src"].casefold():
                counts["others"] += 1
                counts["false"] += bool(find_term(Term(term["tgt"], target), other["ref"]))
        yield Figure(f"{name}: source terms found, of {len(annotated):,}", 100 * counts["source"] / len(annotated), "%")
        yield Figure("  target terms found in the reference", 100 * counts["target"] / len(annotated), "%")
        yield Figure("  false finds", 100 * counts["false"] / counts["others"], "%")


def phrases(texts: Iterable[str], without: Iterable[str] = ()) -> Iterator[str]:
    left_out = set(without)
    for text in texts:
        words = re.findall(r"\w+|\S", text.lower())
        for size in (1, 2, 3):
            for at in range(len(words) - size + 1):
                if all(word.isalpha() and word not in left_out for word in words[at : at + size]):
                    yield " ".join(words[at : at + size])


def other_phrases(chance: random.Random) -> list[tuple[str, str]]:
    files = sorted((SHARED / "data").glob("tm-*/en-*.train.jsonl*"))
    rows = [row for path in files for row in shared_rows(f"{path.parent.name}/{path.name.partition('.jsonl')[0]}")]
    sides = []
    for texts in ({row["src"] for row in rows}, {row["ref"] for row in rows if row["lp"] == "en-de"}):
        common = Counter(word for text in sorted(texts) for word in text.lower().split()).most_common(100)
        found = sorted(set(phrases(texts, (word for word, _ in common))))
        sides.append(chance.sample(found, len(found)))
    english, german = sides
    if len(english) < LARGE * 1.1:
        sys.exit(f"The text gives only {len(english):,} phrases.")
    return [(phrase, german[at % len(german)]) for at, phrase in enumerate(english)]


def filled(folder: Path, pairs: Iterable[tuple[str, str]], languages: str) -> TimedLibrary:
    library = TimedLibrary(folder)
    with (folder / "terms.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([languages.split("-"), *pairs])
    import_glossary(library, create_glossary(library, "terms").id, folder / "terms.csv")
    return library


def lookups(folder: Path, sentences: list[str], *languages: str) -> tuple[float, float, float]:
    command = [sys.executable, "-c", LOOKUPS, str(folder), *languages]
    runs = [subprocess.check_output(command, input=json.dumps(sentences), text=True, cwd=ROOT) for _ in range(3)]
    first, each, hits = map(min, zip(*map(json.loads, runs), strict=True))
    return first, each, hits


if __name__ == "__main__":
    show(measure())
