"""Search by meaning: its exactness on real vectors, and its time and size at a million entries.

Exactness: the sources of tm-gnome-help en-fr's train split are indexed with the encoder, and each dev source whose
nearest entry has a cosine of 0.6 or more must find an entry within 0.005 of that.

Size: a million short entries are imported, and indexed with made-up vectors, each a real one with noise of its own
length added. The real vectors are among them, so exactness is measured again there. Times leave the encoder out, and
the memory is what a search allocates: the index itself is mapped.
"""

import time
import tracemalloc
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pytest

from benchmarks.figures import Figure, show
from dragoman.alignment.aligner import Aligner
from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.memory.entries import LanguagePair, row_of
from dragoman.memory.importing import import_rows
from dragoman.memory.meaning import LEAST_SIMILAR, MeaningSearch, vectors_of
from dragoman.memory.search import Memories
from dragoman.text.tagged import Text
from tests.support import MODELS, shared_rows

SIZE = 1_000_000


def measure() -> Iterator[Figure]:
    sources, queries = ([row["src"] for row in shared_rows(f"tm-gnome-help/en-fr.{part}")] for part in ("train", "dev"))
    with pytest.MonkeyPatch.context() as patch, Aligner() as encoder:
        patch.setenv("DRAGOMAN_MODELS", str(MODELS))
        asked = vectors_of(queries, encoder.meanings)
        started = time.perf_counter()
        real = vectors_of(sources, encoder.meanings)
        yield Figure("Entries read by the encoder", len(real) / (time.perf_counter() - started), "a second")
    best = (asked @ real.T).max(axis=1)
    asked, best = asked[best >= LEAST_SIMILAR], best[best >= LEAST_SIMILAR]
    noises = np.random.default_rng(0).standard_normal((4099, real.shape[1]), np.float32) / real.shape[1] ** 0.5

    def made_up(texts):
        numbers = np.array([int(text.removeprefix("entry")) for text in texts])
        vectors = real[numbers % len(real)] + noises[numbers % len(noises)] * (numbers >= len(real))[:, None]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    with TemporaryDirectory() as folder, Library(Path(folder)) as library:
        memory = store.create_memory(library, "large")
        entries = ((LanguagePair("en", "fr"), row_of(Text(f"entry{n}"), Text(f"entrée {n}"))) for n in count())
        for size, added in ((len(real), len(real)), (SIZE, SIZE - len(real))):
            import_rows(library, memory.id, islice(entries, added))
            memories = Memories(library, [(memory.id, 0)], "en", "fr")
            MeaningSearch(memories.by_meaning(), made_up).index_all()
            (index,) = Memories(library, [(memory.id, 0)], "en", "fr").by_meaning()
            times, exact = [], []
            for vector, wanted in zip(asked, best, strict=True):
                started = time.perf_counter()
                found = index.near("", vector, made_up, 0, 3)
                times.append(1000 * (time.perf_counter() - started))
                exact.append(found[0].similarity > wanted - 0.005)
            yield Figure(f"{size:,} entries: nearest found, of {len(exact)}", 100 * np.mean(exact), "%", at_least=98)
            yield Figure("  first search", times[0], "ms")
            yield Figure("  later searches, median", median(times), "ms", at_most=100)
        tracemalloc.start()
        index.near("", asked[0], made_up, 0, 3)
        yield Figure("  memory for a search", tracemalloc.get_traced_memory()[1] / 1e6, "MB")
        for part, title in (("a", "mapped and scanned"), ("b", "on disk, and read only for the best")):
            (path,) = library.index_folder.glob(f"*meaning*-{part}.index")
            yield Figure(f"  {title}", path.stat().st_size / 1e6, "MB")


if __name__ == "__main__":
    show(measure())
