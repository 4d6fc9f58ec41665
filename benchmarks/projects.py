"""Project operations on 500 and on 50,000 segments, and analysis.

The documents are made of real sentences from ../shared/data/tm-*, one to a paragraph, with a number added where the
data runs out. Every tenth segment is the same short source. Times are medians of wall time, with the library on the
disk of the cache folder, so they include waiting for that disk. Edits "beside" other work are timed while a second
process does that work.
"""

import itertools
import os
import random
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, show
from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.memory.confirmations import Confirmation, remember
from dragoman.memory.entries import Context, LanguagePair
from dragoman.memory.store import create_memory
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects.changes import changes_since, revision_of
from dragoman.projects.delivery.problems import problems
from dragoman.projects.delivery.translations import translated
from dragoman.projects.documents import tally
from dragoman.projects.drafts.refreshing import drafts_with_better_match
from dragoman.projects.edits import editing
from dragoman.projects.edits.replacing import replace_all
from dragoman.projects.filtering import Filter, Search, segment_ids
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.project import create_project
from dragoman.projects.review.reviewing import review_table
from dragoman.projects.segments import row, rows
from dragoman.projects.steps import undo
from dragoman.text.sentences import sentence_starts
from dragoman.text.tagged import Text
from tests.support import CACHE, SHARED, shared_rows

COMMAND = [sys.executable, "-m", "dragoman"]


def real_pairs():
    names = sorted(path for path in (SHARED / "data").glob("tm-*/*en-de*.jsonl*"))
    found = (each for path in names for each in shared_rows(f"{path.parent.name}/{path.name.partition('.jsonl')[0]}"))
    pairs = {" ".join(each["src"].split()): each["ref"] for each in found}
    return [(source, target) for source, target in pairs.items() if source and not sentence_starts(source, "en")]


def write_document(path, pairs, size):
    numbered = (f"{f'{turn} ' * bool(turn)}{source}" for turn in itertools.count() for source, _ in pairs)
    lines = ["Not applicable" if at % 10 == 0 else next(numbered) for at in range(size)]
    path.write_text("\n\n".join(lines) + "\n", encoding="utf-8")
    return path


def milliseconds(action, times=1):
    taken = []
    for turn in range(times):
        start = time.perf_counter()
        action(turn)
        taken.append(1000 * (time.perf_counter() - start))
    return statistics.median(taken)


def run(home, *arguments):
    environment = os.environ | {"DRAGOMAN_HOME": str(home)}
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], env=environment, **silent)


def finish(process):
    _, notices = process.communicate()
    assert process.returncode in (0, 3), notices


def slowest_edit_beside(process, library, segment_id):
    taken = []
    while process.poll() is None:
        taken.append(milliseconds(lambda _: editing.save_target(library, segment_id, Text(f"Typed {len(taken)}"))))
        time.sleep(0.05)
    finish(process)
    return max(taken)


def operations(library, path, size):
    def figure(name, action, times=1, at_most=None):
        return Figure(f"{size:,} segments: {name}", milliseconds(action, times), "ms", at_most=at_most)

    def filtering(**wanted):
        return lambda _: segment_ids(library, project.id, Filter(**wanted))

    project = create_project(library, "job", Job("en", "de", EngineChoice.PSEUDO))
    added = []
    yield figure("import, with its trial delivery", lambda _: added.append(add_file(library, project, path)))
    ids = segment_ids(library, project.id)
    for name, arguments in (
        ("pre-translation", ["translate", "job"]),
        ("an import", ["new", "next", path, "--to", "de"]),
    ):
        slowest = slowest_edit_beside(run(library.folder, "project", *arguments), library, ids[1])
        yield Figure(f"{size:,} segments: slowest edit beside {name}", slowest, "ms", at_most=100)
    yield figure("open: all ids and a screen of rows", lambda _: list(rows(library, filtering()(0)[:60])), 5, 100)
    yield figure("filter by status", filtering(statuses=frozenset({Status.DRAFT})), 5, 100)
    yield figure("filter by a common word", filtering(search=Search("the")), 5, 100)
    yield figure("filter by a rare phrase", filtering(search=Search("shall apply")), 5, 100)
    yield figure("filter by a word with no ASCII letter", filtering(search=Search("ţĥé")), 5, 100)
    yield figure("filter by a regular expression", filtering(search=Search(r"\d{4}\b", is_pattern=True)), 3)
    yield figure("progress of the project", lambda _: tally(library, project.id), 5, 100)
    revision = revision_of(library, project.id)
    yield figure("poll for changes", lambda _: changes_since(library, project.id, revision), 50)
    yield figure("save typing", lambda turn: editing.save_target(library, ids[2], Text("x" * turn)), 40, 5)
    yield figure("confirm", lambda turn: editing.confirm(library, ids[10 * turn + 3], Text(f"Ziel {turn}")), 40, 5)
    repeated = f"confirm a new target for {size // 10:,} repeats"
    yield figure(repeated, lambda turn: editing.confirm(library, ids[10 * turn], Text(f"Nein {turn}")), 40, 5)
    yield figure("undo", lambda _: undo(library, project.id), 10)
    outdated = "find the drafts that a confirmation outdates"
    yield figure(outdated, lambda turn: drafts_with_better_match(library, project, row(library, ids[turn + 3])), 5)
    yield figure("check every target", lambda _: problems(library, project))
    yield figure("replace a common word", lambda _: replace_all(library, project.id, Search("ţĥé"), "die"))
    yield figure("confirm every segment", lambda _: editing.confirm_segments(library, project.id, ids))
    slowest = slowest_edit_beside(
        run(library.folder, "project", "confirm", "job", "--all", "--reviewed"), library, ids[1]
    )
    yield Figure(f"{size:,} segments: slowest edit beside confirming all", slowest, "ms")
    yield figure("export", lambda _: translated(library, project, added[0]))
    yield figure("write a review table", lambda _: review_table(library, project))
    yield figure("take a new version", lambda _: update_file(library, project, added[0], path))
    yield figure("project status, as a command", lambda _: finish(run(library.folder, "project", "status", "job")), 3)


def fill(library, name, pairs):
    confirmed = [Confirmation(Text(source), Text(target), Context(), "", None) for source, target in pairs]
    remember(library, create_memory(library, name).id, LanguagePair("en", "de"), None, confirmed)


def templated(pairs, size, chance):
    """Twelve real sentences in turn, each time with another number, and half of the time another word."""
    templates = [source.split() for source, _ in pairs if 12 < len(source.split()) < 25][:12]
    for words in itertools.islice(itertools.cycle(templates), size):
        name = "".join(chance.choices(string.ascii_lowercase, k=7)) if chance.random() < 0.5 else words[4]
        yield " ".join([*words[:4], name, str(chance.randrange(10**6)), *words[5:]])


def catalogue(library, pairs, size):
    chance, path = random.Random(size), library.folder / "catalogue.txt"
    fill(library, f"catalogue {size}", [(source, source.upper()) for source in templated(pairs, size, chance)])
    path.write_text("\n\n".join(templated(pairs, size, chance)) + "\n", encoding="utf-8")
    for name, options in (("no memory", ()), ("as many entries of the same kind", ("--tm", f"catalogue {size}"))):
        command = "analyze", path, "--from", "en", "--to", "de", *options
        taken = milliseconds(lambda _, command=command: finish(run(library.folder, *command)))
        yield Figure(f"analyze, {size:,} templated segments, {name}", taken / 1000, "s")


def analysis(library, pairs):
    fill(library, "client", pairs[::2])
    for size in (500, 10_000):
        path = write_document(library.folder / "quote.txt", pairs[1::2], size)
        words = len(path.read_text(encoding="utf-8").split())
        for name, options in (("no memory", ()), (f"a memory of {len(pairs[::2]):,}", ("--tm", "client"))):
            command = "analyze", path, "--from", "en", "--to", "de", *options
            taken = milliseconds(
                lambda _, command=command: finish(run(library.folder, *command)), 3 if size < 1000 else 1
            )
            yield Figure(f"analyze, {size:,} segments ({words:,} words), {name}", taken / 1000, "s")


def measure() -> Iterator[Figure]:
    pairs = real_pairs()
    CACHE.mkdir(parents=True, exist_ok=True)
    for size in (500, 50_000):
        with tempfile.TemporaryDirectory(dir=CACHE) as folder, Library(Path(folder)) as library:
            yield from operations(library, write_document(library.folder / "a.txt", pairs, size), size)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder, Library(Path(folder)) as library:
        yield from analysis(library, pairs)
        for size in (500, 5_000):
            yield from catalogue(library, pairs, size)


if __name__ == "__main__":
    show(measure())
