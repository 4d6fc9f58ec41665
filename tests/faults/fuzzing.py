"""Feed changed files to every reader: python -m tests.faults.fuzzing SECONDS FOLDER [PART OF A NAME]

A reader must take a file or refuse it in one line, in time that grows with its size. One file for each kind of failure
is kept in the folder. The test suite runs a few seeded rounds; make each new find a case of test_fuzzing.py.
"""

import gc
import itertools
import os
import random
import signal
import sys
import time
import traceback
from contextlib import closing, suppress
from pathlib import Path

from dragoman.formats.unfinished import scratch_folder
from dragoman.glossary.exporting import export_glossary
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.matching import Terminology
from dragoman.glossary.store import create_glossary
from dragoman.library.database import Library
from dragoman.memory.exporting import export_memory
from dragoman.memory.importing import import_memory
from dragoman.memory.search import Memories
from dragoman.memory.store import create_memory
from dragoman.pipeline.job import Engine, Job
from dragoman.projects.exporting import Kind, export_project
from dragoman.projects.pretranslation import pretranslate
from dragoman.projects.project import create_project, find_project
from dragoman.projects.reviewing import accept, read_returned
from dragoman.projects.starting import add_paths
from dragoman.text.splitting_rules import parse_rules
from dragoman.text.tagged import Text
from dragoman_models.errors import DragomanError
from tests.faults.mutations import mutated, pumped
from tests.formats.test_contract import FILES, SAMPLES
from tests.glossary.test_termbases import FILES as TERMBASES
from tests.support import SHARED

OWN = Path(__file__).with_name("samples")
_SENTENCES = 'See Dr. Ott, e.g. at 3 p.m. "Why?" No. 5 is 1.5 m.\nDone.'
_LARGEST_SAMPLE = 40_000
_numbers = itertools.count()


def as_document(library, path):
    project = create_project(library, f"job {next(_numbers)}", Job("en", "de", Engine.PSEUDO))
    _raise_any(add_paths(library, project, [path]))
    pretranslate(library, project)
    _raise_any(export_project(library, project, library.folder / "out", replace=True))


def as_memory(library, path):
    memory = create_memory(library, f"memory {next(_numbers)}")
    import_memory(library, memory.id, path)
    Memories(library, [(memory.id, 0)], "en", "de").search(Text("Open the valve."))
    export_memory(library, memory.id, library.folder / f"{memory.name}.tmx")


def as_glossary(library, path):
    glossary = create_glossary(library, f"glossary {next(_numbers)}")
    import_glossary(library, glossary.id, path)
    Terminology(library, [glossary.id], "en", "de").find("Open the screen.")
    for suffix in (".tbx", ".csv"):
        export_glossary(library, glossary.id, library.folder / f"{glossary.name}{suffix}")


def as_rules(library, path):
    parse_rules(path.read_bytes()).sentence_starts(_SENTENCES, "en")


def as_review(library, path):
    project = find_project(library, "sent")
    accept(library, project.id, read_returned(library, project, path).changes)


def samples(library, *, shared=False):
    """Each reader with a file that it reads. The files for review are sent out from this library."""
    project = create_project(library, "sent", Job("en", "de", Engine.COPY))
    add_paths(library, project, [SAMPLES[0]])
    pretranslate(library, project)
    sent = [export_project(library, project, library.folder, kind=kind)[0] for kind in (Kind.REVIEW, Kind.XLIFF)]
    theirs = {as_memory: "tmx sdltm wordfast-txt", as_glossary: "tbx multiterm glossary", as_rules: "srx"}
    found = [(as_document, path) for path in (FILES if shared else SAMPLES)] + [(as_review, path) for path in sent]
    for name, data in TERMBASES.items():
        (library.folder / name).write_bytes(data)
        found.append((as_glossary, library.folder / name))
    for reader, folders in theirs.items():
        found += [(reader, path) for path in sorted(OWN.glob(f"{reader.__name__.removeprefix('as_')}*"))]
        if shared:
            found += [(reader, path) for name in folders.split() for path in sorted(SHARED.glob(f"files/{name}/*"))]
    return [
        (reader, path) for reader, path in found if path.stat().st_size < _LARGEST_SAMPLE or SHARED not in path.parents
    ]


def feed(reader, library, name, data):
    """The refusal, if there is one."""
    path = library.folder / "in" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    try:
        reader(library, path)
    except DragomanError as error:
        refusal = str(error)
        assert "\n" not in refusal, refusal
        return refusal
    return None


def _raise_any(outcomes):
    for outcome in outcomes:
        if isinstance(outcome, DragomanError):
            raise outcome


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
        ours = [
            frame for frame in traceback.extract_tb(error.__traceback__) if "tests" not in Path(frame.filename).parts
        ]
        place = next((frame for frame in reversed(ours) if "dragoman" in frame.filename), None)
        return (f"{type(error).__name__} {Path(place.filename).stem} {place.lineno}" if place else ""), data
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
            for reader, path in samples(library, shared=True):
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
