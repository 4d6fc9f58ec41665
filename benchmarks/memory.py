"""Translation memory: import, search and start-up on a million segments, each beside its peer in the same run.

The memory is grown from the English sources of the tm-* training sets: each real pair once, then copies of real pairs
with a tenth to a half of their words replaced by other words of the same set, so that a segment has near relatives as
it has in a real memory. Queries are from the dev sets, and none is in the memory. The peers are RapidFuzz over every
segment, already turned into one character a word, and an lxml iterparse pass that reads each <seg> and clears its
unit. Searches are timed in CPU time, and processes by the clock. `python -m benchmarks.memory 100000` runs it smaller.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.figures import Figure, show
from dragoman.library.database import Library
from dragoman.memory.confirmations import Confirmation, remember
from dragoman.memory.entries import Context, LanguagePair
from dragoman.memory.score import ComparableSource
from dragoman.memory.search import Memories
from dragoman.memory.store import browse, get_memory, read_entries
from dragoman.text.markup import xml_safe
from dragoman.text.tagged import Text
from tests.support import CACHE, SHARED, shared_rows

QUERIES = 300
PEER_QUERIES = 100
_ITERPARSE = """
import sys
from lxml import etree
for _, unit in etree.iterparse(sys.argv[1], tag="tu"):
    texts = [segment.text for segment in unit.iter("seg")]
    unit.clear()
    while unit.getprevious() is not None:
        del unit.getparent()[0]
"""


def real_sets(split: str) -> list[list[tuple[str, str]]]:
    paths = sorted((SHARED / "data").glob(f"tm-*/*.{split}.jsonl*"))
    names = (f"{path.parent.name}/{path.name.partition('.jsonl')[0]}" for path in paths)
    return [[(row["src"], row["ref"]) for row in shared_rows(name)] for name in names]


def grown_pairs(size: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    seeds = []
    for pairs in real_sets("train"):
        vocabularies = [" ".join(side).split() for side in zip(*pairs, strict=True)]
        seeds += [(pair, vocabularies) for pair in pairs]
    chance.shuffle(seeds)

    def varied(text: str, vocabulary: list[str], share: float) -> str:
        words = text.split()
        for at in chance.sample(range(len(words)), round(len(words) * share) or min(1, len(words))):
            words[at] = chance.choice(vocabulary)
        return " ".join(words)

    seen = {source for pairs in real_sets("dev") for source, _ in pairs}
    wanted = len(seen) + size
    for turn in range(size * 10):
        pair, vocabularies = seeds[turn % len(seeds)]
        if turn >= len(seeds):
            share = chance.uniform(0.1, 0.5)
            pair = varied(pair[0], vocabularies[0], share), varied(pair[1], vocabularies[1], share)
        if pair[0] not in seen:
            seen.add(pair[0])
            yield pair
            if len(seen) == wanted:
                return


def grown_tmx(size: int) -> Path:
    path = CACHE / f"memory-{size}.tmx"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with path.with_suffix(".part").open("w", encoding="utf-8") as file:
            file.write('<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="en-US"/><body>\n')
            for number, (source, target) in enumerate(grown_pairs(size)):
                date = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(1_400_000_000 + 300 * number))
                file.write(
                    f'<tu creationdate="{date}" creationid="translator{number % 7}">\n'
                    f'  <tuv xml:lang="en-US"><seg>{escape(xml_safe(source))}</seg></tuv>\n'
                    f'  <tuv xml:lang="de-DE"><seg>{escape(xml_safe(target))}</seg></tuv>\n</tu>\n'
                )
            file.write("</body></tmx>\n")
        path.with_suffix(".part").replace(path)
    return path


def queries() -> list[str]:
    return random.Random(1).sample(sorted({source for pairs in real_sets("dev") for source, _ in pairs}), QUERIES)


def run(home: Path, *arguments: object) -> tuple[float, float]:
    """A Python process's seconds and peak megabytes, which GNU time reports."""
    command = ["/usr/bin/time", "-f", "%M", sys.executable, *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(command, env=os.environ | {"DRAGOMAN_HOME": str(home)}, capture_output=True, check=True)
    return time.perf_counter() - started, int(done.stderr.split()[-1]) * 1024 / 1e6


def milliseconds(work: Callable[[str], object], inputs: Sequence[str]) -> list[float]:
    times = []
    for each in inputs:
        started = time.process_time()
        work(each)
        times.append(1000 * (time.process_time() - started))
    return times


def measure(size: int = 1_000_000) -> Iterator[Figure]:
    asked = queries()
    with tempfile.TemporaryDirectory(dir=grown_tmx(size).parent) as folder:
        large, small = Path(folder, "large"), Path(folder, "small")
        floor, _ = run(large, "-c", _ITERPARSE, grown_tmx(size))
        seconds, peak = run(large, "-m", "dragoman", "tm", "import", "m", grown_tmx(size))
        yield Figure(f"Import of {size:,} units, searchable at the end", seconds, "s")
        yield Figure("  against a bare iterparse pass", seconds / floor, "times", at_most=6)
        yield Figure("  peak memory", peak, "MB", at_most=600)

        run(small, "-m", "dragoman", "tm", "import", "m", grown_tmx(1000))
        search = "-m", "dragoman", "tm", "search", "m", "--from", "en", "--to", "de", "--"
        starts = [(*run(large, *search, query), run(small, *search, query)[0]) for query in asked[:5]]
        seconds, peak, small_seconds = map(statistics.median, zip(*starts, strict=True))
        yield Figure("First search of a new process", seconds, "s")
        yield Figure("  against a memory of 1,000", seconds / small_seconds, "times", at_most=2)
        yield Figure("  peak memory", peak, "MB", at_most=500)

        with Library(large) as library:
            yield from searches(library, asked)


def searches(library: Library, asked: list[str]) -> Iterator[Figure]:
    memory_id = get_memory(library, "m").id
    memories = Memories(library, [(memory_id, 0)], "en", "de")
    memories.prepare()
    characters: dict[str, str] = {}

    def coded(source: str) -> str:
        words = ComparableSource(Text(source), "en").folded
        return "".join([characters.setdefault(word, chr(len(characters))) for word in words])

    ids = browse(library, memory_id)
    pages = (read_entries(library, ids[at : at + 10_000]) for at in range(0, len(ids), 10_000))
    everything = [coded(entry.plain_source) for page in pages for entry in page]
    for minimum, target in ((70, 50), (50, 30)):

        def ours(query: str, minimum: int = minimum) -> object:
            return memories.search(Text(query), minimum=minimum)

        def theirs(query: str, minimum: int = minimum) -> object:
            scorer = Levenshtein.normalized_similarity
            return process.extract(query, everything, scorer=scorer, score_cutoff=minimum / 100, limit=5)

        ours(asked[-1])
        times = milliseconds(ours, asked)
        peer = statistics.mean(milliseconds(theirs, list(map(coded, asked[:PEER_QUERIES]))))
        yield Figure(f"Top five at {minimum}%, mean", fuzzy := statistics.mean(times), "ms")
        yield Figure("  queries with a match", 100 * statistics.mean(bool(ours(query)) for query in asked), "%")
        yield Figure("  RapidFuzz over every segment", peer, "ms")
        yield Figure("  faster by", peer / fuzzy, "times", at_least=target)

    chance = random.Random(2)
    phrases = []
    for words in map(str.split, asked):
        length = chance.randint(2, 3)
        phrases.append(" ".join(words[(at := chance.randint(0, len(words) - length)) : at + length]).replace("*", ""))
    concordance = statistics.mean(milliseconds(memories.concordance, phrases))
    yield Figure("Concordance of two or three words, mean", concordance, "ms", at_most=round(fuzzy, 3))

    waits = []
    for confirmed, following in pairwise(asked):
        started = time.perf_counter()
        confirmation = Confirmation(Text(confirmed), Text(confirmed.upper()), Context(), "", None)
        remember(library, memory_id, LanguagePair("en-US", "de-DE"), None, [confirmation])
        for match in memories.search(Text(following)):
            match.target, match.labels, match.differences()
        waits.append(1000 * (time.perf_counter() - started))
    slow = statistics.quantiles(waits, n=20)[-1]
    yield Figure("Confirm, then the next segment's fitted matches, 95th percentile", slow, "ms", at_most=50)


if __name__ == "__main__":
    show(measure(*map(int, sys.argv[1:])))
