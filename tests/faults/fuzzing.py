"""Feed changed files to every reader: python -m tests.faults.fuzzing SECONDS FOLDER [PART OF A NAME]

A reader must take a file or refuse it in one line, in time that grows with its size. One file for each kind of failure
is kept in the folder. The files in its subfolder 'documents' are fuzzed too. The test suite runs a few seeded rounds;
make each find a test of its reader.
"""

import gc
import os
import random
import signal
import sys
import time
import traceback
from contextlib import closing, suppress
from pathlib import Path

from dragoman.formats.unfinished import scratch_folder
from dragoman.library.database import Library
from tests.faults.mutations import mutated, pumped
from tests.faults.readers import as_document, feed, samples


def _seconds(reader, library, name, data):
    began = time.process_time()
    feed(reader, library, name, data)
    return time.process_time() - began


def _try(reader, library, path, seed):
    """A name for what went wrong, and the file."""
    data = path.read_bytes()
    try:
        signal.setitimer(signal.ITIMER_PROF, 15)
        if seed % 25:
            data = mutated(data, random.Random(seed))
            refusal = feed(reader, library, path.name, data) or ""
            return ("unproved export" if "read back" in refusal else ""), data
        small, data = (pumped(data, random.Random(seed), times) for times in (400, 2400))
        short, long = (_seconds(reader, library, path.name, each) for each in (small, data))
        return ("superlinear" if long > 0.5 and long > 13 * short else ""), data
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = next((frame for frame in reversed(frames) if "dragoman" in frame.filename), frames[-1])
        return f"{type(error).__name__} {Path(place.filename).stem} {place.lineno}", data
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _time_out(*_):
    raise RuntimeError("too slow")


def fuzz(seconds, finds, wanted=""):
    gc.set_threshold(100_000)  # as in the application
    signal.signal(signal.SIGPROF, _time_out)
    chance, rounds = random.Random(), 0
    finds.mkdir(parents=True, exist_ok=True)
    while time.process_time() < seconds:
        with scratch_folder() as home, closing(Library(home)) as library:
            os.environ["DRAGOMAN_HOME"] = str(home)
            library.connection.execute("PRAGMA synchronous=OFF")
            kinds = {}
            for reader, path in [
                *samples(library, shared=True),
                *((as_document, p) for p in finds.glob("documents/*")),
            ]:
                if wanted in f"{reader.__name__} {path.name}":
                    kinds.setdefault((reader, path.suffix), []).append((reader, path))
            for _ in range(500):
                reader, path = chance.choice(chance.choice(list(kinds.values())))
                failure, data = _try(reader, library, path, chance.getrandbits(32))
                rounds += 1
                if failure:
                    kept = finds / f"{reader.__name__} {failure}{path.suffix}"
                    with suppress(FileExistsError), kept.open("xb") as file:
                        file.write(data)
                        print(kept.name, flush=True)
    print(f"{rounds:,} files")


if __name__ == "__main__":
    fuzz(float(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
