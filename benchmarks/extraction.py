"""Term extraction: how many proposed terms get the translation that people annotated, and how long it takes.

Each file of terms-sap is written as a table and given to `dragoman glossary extract`, whose list is compared with the
annotations. Those mark the terms that a post-editor changed, so they leave out most terms of the text, and they include
verbs and terms that occur once. A source term counts once, whatever its case. It is right if the first translation
proposed is, letter for letter but for case, one that is annotated for it anywhere in the file. An annotation may be a
rare sense, as tabulation for one use of tab beside 13 of onglet, so another figure takes only the terms with a usual
annotation: one that more than half of the term's segments have. Recall is the share of all annotated source terms that
are proposed. English-German was used in development, with the other sets that have terms. English-French holds the
target. Its misses have been read, but nothing was fitted to its annotations.

The document has 100,000 words of tm-python-docs. The memory is the million entries of the memory benchmark, read from
its TMX file.
"""

import csv
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.figures import Figure, show
from benchmarks.memory import grown_tmx
from benchmarks.processes import dragoman
from tests.support import json_lines, shared_rows


def agreement(folder: Path, language: str, target: float | None) -> Iterator[Figure]:
    rows, name = shared_rows(f"terms-sap/en-{language}.dev"), f"terms-sap en-{language}"
    annotated = defaultdict(set)
    for term in (term for row in rows for term in row["terms"]):
        annotated[term["src"].casefold()].add(term["tgt"].casefold())
    path = folder / f"{language}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("en", language), *((row["src"], row["ref"]) for row in rows)])
    usual = json_lines(dragoman("glossary", "extract", path, "--json").output)
    everything = json_lines(dragoman("glossary", "extract", path, "--json", "--min-count", 1, "--limit", 5000).output)
    lists = {f"the first {size}": usual[:size] for size in (50, 100)}
    lists |= {f"the default {len(usual)}": usual, f"all {len(everything):,} with --min-count 1": everything}
    for which, proposed in lists.items():
        known = [(each, annotated[term]) for each in proposed if (term := each["source"].casefold()) in annotated]
        first = sum(each["target"].casefold() in wanted for each, wanted in known)
        among = sum(any(one["target"].casefold() in wanted for one in each["translations"]) for each, wanted in known)
        title, goal = f"{name}, {which}", target if proposed is usual else None
        yield Figure(f"{title}: right of {len(known)} annotated", 100 * first / len(known), "%", at_least=goal)
        yield Figure(f"{title}: with the other translations shown", 100 * among / len(known), "%")
        fair = [
            each["target"].casefold() in wanted for each, wanted in known if _is_usual(each["source"], wanted, rows)
        ]
        yield Figure(f"{title}: right of {len(fair)} with a usual annotation", 100 * sum(fair) / len(fair), "%")
        yield Figure(f"{title}: recall of {len(annotated)}", 100 * len(known) / len(annotated), "%")


def _is_usual(term: str, translations: set[str], rows: list[dict[str, str]]) -> bool:
    references = [row["ref"].casefold() for row in rows if term.casefold() in row["src"].casefold()]
    return any(2 * sum(each in reference for reference in references) > len(references) for each in translations)


def speed(folder: Path) -> Iterator[Figure]:
    paragraphs = [row["src"] for row in shared_rows("tm-python-docs/en-fr.train")]
    kept = sum(words <= 100_000 for words in accumulate(len(each.split()) for each in paragraphs))
    (document := folder / "manual.txt").write_text("\n\n".join(paragraphs[:kept]), encoding="utf-8")
    for name, path in (("100,000 words", document), ("a TMX file of a million entries", grown_tmx(1_000_000))):
        done = dragoman("glossary", "extract", path)
        yield Figure(f"Terms of {name}", done.seconds, "s")
        yield Figure(f"Terms of {name}, peak memory", done.megabytes, "MB")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from agreement(Path(folder), "de", None)
        yield from agreement(Path(folder), "fr", 85)
        yield from speed(Path(folder))


if __name__ == "__main__":
    show(measure())
