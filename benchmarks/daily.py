"""Filters and sorting at 50,000 segments, and the concordance with inflected forms on a million entries.

Times are processor time, of all of a process's threads. A filter is timed in the real window, from choosing it until
the grid is painted; the median of five counts. The project is that of benchmarks.window, with every segment given a
risk, a match, an author and a time. The memory and its phrases are those of benchmarks.memory.

A marked translation is judged on the terms of two public sets that occur once in their source: it is right if it
holds the set's own translation of the term or is part of it, and has at most one word more.

`python -m benchmarks.daily filters`, `concordance` or `marks` runs one part.
"""

import random
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.driving import pause, until, window_and_library
from benchmarks.figures import Figure, show
from benchmarks.memory import grown_tmx, milliseconds, queries
from benchmarks.projects import real_pairs
from benchmarks.window import drafted_project
from dragoman.alignment.aligner import Aligner
from dragoman.assistance.phrase_translation import FoundPhrase, translations_of_phrases
from dragoman.formats.units import Origin
from dragoman.glossary.concordance import find_phrase
from dragoman.library.database import Library
from dragoman.memory.importing import import_memory
from dragoman.memory.search import Memories
from dragoman.memory.store import create_memory
from dragoman.projects.criteria import Criteria, Repetitions, SortOrder
from tests.support import CACHE, shared_rows

CRITERIA = {
    "repeated sources": Criteria(Repetitions.REPEATED),
    "each source once": Criteria(Repetitions.ONCE),
    "match, origin, author and time": Criteria(Repetitions.ANY, (50, 99), (Origin.PSEUDO,), "Anna", "7d"),
    "longest first": Criteria(order=SortOrder.LONGEST),
    "most repeated first": Criteria(order=SortOrder.FREQUENT),
    "riskiest first": Criteria(order=SortOrder.RISKY),
    "all conditions, riskiest first": Criteria(
        Repetitions.ONCE, (50, 99), (Origin.PSEUDO,), "Anna", "7d", SortOrder.RISKY
    ),
}
_VARIED = """
    UPDATE segments SET risk = id * 7919 % 1000 / 1000.0, checked = digest, match = id % 102,
    author = iif(id % 3, 'Anna', 'Ben'), edited = ? - id * 20
"""


def filters():
    with window_and_library() as (window, library):
        project = drafted_project(library, real_pairs(), 50_000)
        with library.transaction() as connection:
            connection.execute(_VARIED, (time.time(),))
        bench = window.open_project(project.id)
        pause(3)

        def timed(criteria):
            bench.filter_bar.clear()
            pause(0.3)
            started = time.process_time()
            bench.filter_bar.use_criteria(criteria)
            until(lambda: bench.grid.segments.filter.criteria == criteria)
            bench.grid.viewport().repaint()
            return 1000 * (time.process_time() - started)

        for name, criteria in CRITERIA.items():
            yield Figure(
                f"50,000 segments: {name}", statistics.median(timed(criteria) for _ in range(5)), "ms", at_most=100
            )


def concordance():
    with tempfile.TemporaryDirectory(dir=CACHE) as home, Library(Path(home)) as library:
        memory_id = create_memory(library, "m").id
        import_memory(library, memory_id, grown_tmx(1_000_000))
        yield from searches(Memories(library, [(memory_id, 0)], "en", "de"))


def searches(memories):
    memories.prepare()
    search, chance = partial(find_phrase, memories, in_target=False, limit=50), random.Random(2)
    search("warming up")
    for length in (1, 2, 3):
        sentences = [[word for word in query.split() if word.isalpha()] for query in queries()]
        starts = ((words, chance.randint(0, len(words) - length)) for words in sentences if len(words) >= length)
        phrases = [" ".join(words[at : at + length]) for words, at in starts]
        times = milliseconds(search, phrases)
        yield Figure(f"A million entries, phrases of {length} in any form, mean", statistics.mean(times), "ms")
        yield Figure("  slowest", max(times), "ms")


def marks():
    for name in ("terms-dinu/iate414.en-de.dev", "terms-sap/en-fr.dev"):
        cases = [
            (FoundPhrase(row["src"], [(at, at + len(term["src"]))], row["ref"]), term["tgt"].lower())
            for row in shared_rows(name)[:150]
            for term in row["terms"][:1]
            if row["src"].count(term["src"]) == 1 and term["tgt"].lower() in row["ref"].lower()
            for at in [row["src"].index(term["src"])]
        ]
        with Aligner() as aligner:
            found = translations_of_phrases(aligner, [phrase for phrase, _ in cases])
        marked = [
            (phrase.other_side[slice(*places[0])].lower(), term)
            for (phrase, term), places in zip(cases, found, strict=True)
            if places
        ]
        right = [(term in mark or mark in term) and len(mark.split()) <= len(term.split()) + 1 for mark, term in marked]
        yield Figure(f"{name}, {len(cases)} terms: a translation is marked", 100 * len(marked) / len(cases), "%")
        yield Figure("  of those, right", 100 * statistics.mean(right), "%")


PARTS = {part.__name__: part for part in (filters, concordance, marks)}


def measure(*names):
    for name in names or PARTS:
        yield from PARTS[name]()


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
